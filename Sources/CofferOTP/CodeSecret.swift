import CofferCrypto

/// The key that a service and its user share. It is locked in memory, and cannot be printed or dumped.
public struct CodeSecret: Sendable, Equatable {
    private static let allowedSizes = 1...1024
    private static let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".utf8)

    /// In key-sized parts, which share locked pages. Anything longer gets memory mappings of its own, and an import of
    /// many thousands would use up all that a process may have.
    private let parts: [SecretBytes]

    /// Takes 1 to 1,024 bytes.
    public init(bytes: [UInt8]) throws {
        guard !bytes.isEmpty else { throw CodeError("the secret is missing or too short.") }
        guard Self.allowedSizes.contains(bytes.count) else {
            throw CodeError("the secret is longer than \(Self.allowedSizes.upperBound) bytes.")
        }
        parts = stride(from: 0, to: bytes.count, by: SecretKey.size).map {
            SecretBytes(copying: bytes[$0...].prefix(SecretKey.size))
        }
    }

    /// Takes Base32 as people type it: in any case and of any length, with white space, `-` and `=` anywhere.
    /// Bits that do not fill a byte are dropped.
    public init(base32 text: String) throws {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(min(text.utf8.count, Self.allowedSizes.upperBound + 1))  // Growing would leave copies.
        defer { bytes.wipe() }
        var (pending, bits) = (UInt32(0), 0)
        for scalar in text.unicodeScalars where bytes.count <= Self.allowedSizes.upperBound {
            switch scalar {
            case "A"..."Z": pending = pending << 5 | (scalar.value - 65)
            case "a"..."z": pending = pending << 5 | (scalar.value - 97)
            case "2"..."7": pending = pending << 5 | (scalar.value - 24)
            case "-", "=": continue
            case _ where scalar.properties.isWhitespace: continue
            default:
                throw CodeError("the secret is not Base32, which has only the letters A to Z and the digits 2 to 7.")
            }
            bits += 5
            guard bits >= 8 else { continue }
            bits -= 8
            bytes.append(UInt8(truncatingIfNeeded: pending >> bits))
        }
        try self.init(bytes: bytes)
    }

    /// Upper-case Base32 without padding. This is the secret itself, in ordinary memory.
    public var base32: String {
        var bytes = bytes
        defer { bytes.wipe() }
        let length = (bytes.count * 8 + 4) / 5
        return String(unsafeUninitializedCapacity: length) { text in
            for position in 0..<length {
                let (index, offset) = (position * 5).quotientAndRemainder(dividingBy: 8)
                let pair = Int(bytes[index]) << 8 | (index + 1 < bytes.count ? Int(bytes[index + 1]) : 0)
                text[position] = Self.alphabet[pair >> (11 - offset) & 31]
            }
            return length
        }
    }

    /// A copy in ordinary memory, which the caller should wipe.
    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(parts.count * SecretKey.size)
        for part in parts { part.withBytes { bytes += $0 } }
        return bytes
    }
}

extension CodeSecret: CustomStringConvertible, CustomReflectable {
    /// A placeholder.
    public var description: String { "<secret>" }
    /// Shows nothing.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
