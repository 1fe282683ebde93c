import CUchardet
import Glibc

/// A text encoding, by the name that iconv knows it under.
struct Charset: Equatable {
    let name: String

    static let utf8 = Charset(name: "UTF-8")
    static let western = Charset(name: "CP1252")

    /// Converts to UTF-8, with U+FFFD for bytes that are invalid. It may stop once it has `enough` bytes.
    func utf8(from bytes: UnsafeRawBufferPointer, enough: Int = .max) -> [UInt8] {
        guard self != .utf8, let converter = iconv_open("UTF-8", name), Int(bitPattern: converter) != -1 else {
            return Array(bytes.prefix(enough))
        }
        defer { iconv_close(converter) }
        let unit = name.hasPrefix("UTF-32") ? 4 : name.hasPrefix("UTF-16") ? 2 : 1
        var input = UnsafeMutableRawPointer(mutating: bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
        var remaining = bytes.count
        var result: [UInt8] = []
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 1 << 16) { buffer in
            /// Returns false at an invalid byte. With no input, it flushes a letter held back for its accent.
            func convert(_ input: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Bool {
                var (output, room) = (buffer.baseAddress, buffer.count)
                let isValid = iconv(converter, input, &remaining, &output, &room) != -1 || errno == E2BIG
                result += UnsafeRawBufferPointer(start: buffer.baseAddress, count: buffer.count - room)
                return isValid
            }
            while remaining > 0, result.count < enough {
                if convert(&input) { continue }
                result += "\u{FFFD}".utf8
                let skipped = min(unit, remaining)
                input = input?.advanced(by: skipped)
                remaining -= skipped
            }
            _ = convert(nil)
        }
        return result
    }

    func scalars(from bytes: [UInt8]) -> [Unicode.Scalar] {
        bytes.withUnsafeBytes { Array(String(decoding: utf8(from: $0), as: UTF8.self).unicodeScalars) }
    }
}
