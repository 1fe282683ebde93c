import CofferCrypto
import CofferKit
import CofferOTP

/// andOTP's backup: a JSON array, plain or in one of two sealed forms that have no signature.
enum AndOTP: JSONCodeFormat {
    static let name = "andOTP"
    static let marks = ["thumbnail", "last_used", "secret"]
    /// Files that are given by mistake, and whose compressed content looks as random as a backup.
    private static let otherSignatures: [[UInt8]] = [
        [0x89, 0x50, 0x4e, 0x47], [0xff, 0xd8, 0xff], [0x50, 0x4b, 0x03, 0x04], [0x1f, 0x8b, 0x08], Array("%PDF".utf8),
        Array("GIF8".utf8), Array("RIFF".utf8), Array("age-".utf8), [0x03, 0xd9, 0xa2, 0x9a],
    ]

    static func recognises(_ json: JSONValue) -> Bool {
        json.array?.isEmpty == true || json.elements.contains { $0["secret"].exists && $0["label"].exists }
    }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try json.entries(of: name).map { item in
            var (issuer, account) = (item["issuer"].text, item["label"].text)
            if !item["issuer"].exists, let dash = account.firstRange(of: " - ") {
                (issuer, account) = (String(account[..<dash.lowerBound]), String(account[dash.upperBound...]))
            }
            return CodeRecord(issuer: issuer, account: account) {
                var entry = try CodeEntry(
                    secret: item["secret"], kind: item["type"], algorithm: item["algorithm"], numbers: item)
                entry.groups = item["tags"].elements.map(\.text)
                return entry
            }
        }
    }

    /// Whether the bytes look like ciphertext, so that no password is asked for a file that is plainly something else.
    static func mayBeEncrypted(_ bytes: [UInt8]) -> Bool {
        guard bytes.count >= 30, !otherSignatures.contains(where: { bytes.starts(with: $0) }) else { return false }
        let start = bytes.prefix(4096)
        var counts = [Int](repeating: 0, count: 256)
        for byte in start { counts[Int(byte)] += 1 }
        return counts.allSatisfy { $0 <= 10 + start.count / 32 } && counts[128...].reduce(0, +) >= start.count / 5
            && String(validating: bytes, as: UTF8.self) == nil
    }

    static func records(inEncrypted bytes: [UInt8], password ask: AskPassword) throws -> [CodeRecord] {
        let password = try ask()
        guard let plain = try openLegacy(bytes, password) ?? open(bytes, password) else {
            throw CofferError(
                .locked, "wrong password or damaged file, if it is an andOTP backup. This format cannot tell which.")
        }
        return try records(in: JSONValue(opened: plain), password: ask)
    }

    private static func openLegacy(_ bytes: [UInt8], _ password: CodePassword) -> [UInt8]? {
        let message = GCMMessage(combined: bytes)
        for spelling in password.spellings {
            var hash = SHA256()
            spelling.withBytes { hash.update($0) }
            var digest = hash.finish()
            defer { digest.wipe() }
            if let key = SecretKey(copying: digest), let plain = message?.open(under: key) { return plain }
        }
        return nil
    }

    private static func open(_ bytes: [UInt8], _ password: CodePassword) throws -> [UInt8]? {
        // A count past the ceiling is no error: it is what a legacy file's random nonce nearly always spells.
        let iterations = bytes.prefix(4).reduce(0) { $0 << 8 | Int($1) }
        guard let message = GCMMessage(combined: bytes.dropFirst(16)),
            let function = try? ForeignKDF.pbkdf2(.sha1, iterations: iterations, salt: Array(bytes[4..<16]))
        else { return nil }
        return try password.open(with: function) { message.open(under: $0) }
    }
}
