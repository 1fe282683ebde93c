import CofferMessages
import CofferStore

/// A stored file as it leaves: its cleaned copy, or else the original.
struct OutgoingFile: Sendable {
    let blob: Blob
    let locations: [BlobLocation]?
    let storage: Storage
    var copy: CleanCopy?
    /// Why it leaves as it is although files are being stripped, as a clause. The user must be told.
    var whyNotCleaned: String?
    /// What leaves in its place, with a watermark.
    var replacement: [UInt8]?

    var size: Int { replacement?.count ?? copy?.size ?? blob.length }

    func readOriginal(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        try storage.stream(blob, at: locations, range: range, body)
    }

    /// Hands over part of its bytes.
    func read(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        var start = 0
        for piece in replacement.map({ [.bytes($0)] }) ?? copy?.pieces ?? [.original(0..<blob.length)] {
            func wanted(of count: Int) -> Range<Int> {
                defer { start += count }
                let shared = range.clamped(to: start..<start + count)
                return shared.lowerBound - start..<shared.upperBound - start
            }
            switch piece {
            case .original(let source):
                let part = wanted(of: source.count)
                if !part.isEmpty {
                    try readOriginal(source.lowerBound + part.lowerBound..<source.lowerBound + part.upperBound, body)
                }
            case .bytes(let bytes): try bytes[wanted(of: bytes.count)].withUnsafeBytes(body)
            case .zeros(let count): try [UInt8](repeating: 0, count: wanted(of: count).count).withUnsafeBytes(body)
            }
        }
    }

    /// Hands over its bytes in order, in one pass over the original.
    ///
    /// - Parameter progress: Told how many more of the original's bytes have been read.
    func write(to append: (UnsafeRawBufferPointer) throws -> Void, progress: (Int) throws -> Void) throws {
        if let replacement { return try replacement.withUnsafeBytes(append) }
        var (pieces, position) = ((copy?.pieces ?? [.original(0..<blob.length)])[...], 0)
        func advance(through part: UnsafeRawBufferPointer) throws {
            let held = position..<position + part.count
            position = held.upperBound
            while let piece = pieces.first {
                switch piece {
                case .original(let range):
                    let shared = range.clamped(to: held)
                    let start = shared.lowerBound - held.lowerBound
                    if !shared.isEmpty { try append(.init(rebasing: part[start..<start + shared.count])) }
                    guard range.upperBound <= position else { return }
                case .bytes(let bytes): try bytes.withUnsafeBytes(append)
                case .zeros(let count):
                    let zeros = [UInt8](repeating: 0, count: min(count, 1 << 20))
                    for done in stride(from: 0, to: count, by: 1 << 20) {
                        try zeros.prefix(count - done).withUnsafeBytes(append)
                    }
                }
                pieces.removeFirst()
            }
        }
        try readOriginal(0..<Int.max) { part in
            try advance(through: part)
            try progress(part.count)
        }
    }
}
