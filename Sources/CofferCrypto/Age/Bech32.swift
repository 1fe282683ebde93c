/// Bech32 (BIP 173) without its limit on length, which is how age spells keys.
enum Bech32 {
    private static let alphabet = Array("qpzry9x8gf2tvdw0s3jn54khce6mua7l".utf8)
    private static let generator: [UInt32] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3]
    private static let checksumLength = 6

    /// Nil unless the text has this prefix, is all in the prefix's case, and has a right checksum.
    static func decode(_ text: ArraySlice<UInt8>, prefix: String) -> SecretBytes? {
        guard text.starts(with: "\(prefix)1".utf8) else { return nil }
        let letters = prefix == prefix.lowercased() ? alphabet : alphabet.map { $0 >= 0x61 ? $0 - 0x20 : $0 }
        let spelled = text.dropFirst(prefix.utf8.count + 1)
        var groups: [UInt8] = []
        groups.reserveCapacity(spelled.count)  // So that growing leaves no copies.
        defer { groups.wipe() }
        for letter in spelled {
            guard let value = letters.firstIndex(of: letter) else { return nil }
            groups.append(UInt8(value))
        }
        guard groups.count > checksumLength, groups.reduce(checksum(of: prefix), mix) == 1 else { return nil }

        var (bits, bitCount, filled): (UInt32, Int, Int) = (0, 0, 0)
        let bytes = SecretBytes(count: (groups.count - checksumLength) * 5 / 8) { output in
            for group in groups.dropLast(checksumLength) {
                (bits, bitCount) = (bits << 5 | UInt32(group), bitCount + 5)
                guard bitCount >= 8 else { continue }
                bitCount -= 8
                output[filled] = UInt8(truncatingIfNeeded: bits >> bitCount)
                filled += 1
            }
        }
        return bitCount < 5 && bits & (1 << bitCount - 1) == 0 ? bytes : nil
    }

    /// For public values: the text is not wiped.
    static func encode(_ bytes: [UInt8], prefix: String) -> String {
        let bits = bytes.flatMap { byte in (0..<8).map { byte >> (7 - $0) & 1 } }
        let groups = stride(from: 0, to: bits.count, by: 5).map {
            (bits[$0...].prefix(5) + [0, 0, 0, 0]).prefix(5).reduce(0) { $0 << 1 | $1 }
        }
        let sum = (groups + repeatElement(0, count: checksumLength)).reduce(checksum(of: prefix), mix) ^ 1
        let ending = (0..<checksumLength).map { UInt8(sum >> (5 * (checksumLength - 1 - $0)) & 31) }
        return prefix + "1" + String(decoding: (groups + ending).map { alphabet[Int($0)] }, as: UTF8.self)
    }

    private static func checksum(of prefix: String) -> UInt32 {
        let lower = Array(prefix.lowercased().utf8)
        return (lower.map { $0 >> 5 } + [0] + lower.map { $0 & 31 }).reduce(1, mix)
    }

    private static func mix(_ checksum: UInt32, _ group: UInt8) -> UInt32 {
        generator.enumerated().reduce((checksum & 0x1ff_ffff) << 5 ^ UInt32(group)) { sum, term in
            checksum >> (25 + term.offset) & 1 == 1 ? sum ^ term.element : sum
        }
    }
}
