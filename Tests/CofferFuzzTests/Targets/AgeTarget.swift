@testable import CofferCrypto

/// An age file. The first byte chooses: a whole file, a header that is given a right MAC, changes to a file of several
/// chunks, or a key.
enum AgeTarget: FuzzTarget {
    static let name = "age"
    static let sources = ["CofferCrypto/Age"]
    static let longest = 2048

    private enum Form: UInt8, CaseIterable { case file, header, changes, key }

    private static let identity = AgeIdentity(.fixed("age"))
    private static let password = AgePassword(Array("password".utf8))
    private static let nonce = [UInt8].fixed(AgePayload.nonceSize)
    /// Every payload that is ever sealed here is the start of this, and has one of these sizes.
    private static let plain = [UInt8].fixed(2 * AgePayload.chunkSize + 9)
    private static let sizes = [0, 100, plain.count]
    private static let long = Result { try file(ofSize: plain.count) }
    /// The file chooses what scrypt costs, so only a cheap one is opened.
    private static let mostWork = 2

    private static func fileKey() throws -> AgeFileKey {
        let (key, zeros) = (SecretKey.fixed("wrapping"), [UInt8](repeating: 0, count: 12))
        guard let fileKey = AgeFileKey(unwrapping: ChaChaPoly.seal(.fixed(16), key: key, nonce: zeros), under: key)
        else {
            throw AgeError.wrongKey
        }
        return fileKey
    }

    private static func file(ofSize size: Int) throws -> [UInt8] {
        var file: [UInt8] = []
        let writer = try AgeWriter(to: .recipients([identity.recipient])) { file += $0 }
        try plain.prefix(size).withUnsafeBytes(writer.append)
        try writer.finish()
        return file
    }

    static func madeSeeds() throws -> [[UInt8]] {
        func armoured(_ file: [UInt8], lineEnd: String) -> [UInt8] {
            let text = CanonicalBase64.encode(file).string + String(repeating: "=", count: (3 - file.count % 3) % 3)
            let lines = stride(from: 0, to: text.count, by: 64).map { String(text.dropFirst($0).prefix(64)) }
            let all = ["-----BEGIN AGE ENCRYPTED FILE-----"] + lines + ["-----END AGE ENCRYPTED FILE-----", ""]
            return Array(all.joined(separator: lineEnd).utf8)
        }
        let (fileKey, salt) = (try fileKey(), Array("age-encryption.org/v1/scrypt".utf8) + nonce)
        let stretched = try Scrypt.stretch(SecretBytes(copying: "password".utf8), salt: salt, workFactor: 1)
        let stanzas: [[AgeHeader.Stanza]] = [
            [.init(arguments: ["other", "kind"], body: .fixed(48)), try identity.recipient.wrap(fileKey)],
            [.init(type: "scrypt", value: nonce, others: ["1"], body: fileKey.wrapped(under: stretched))],
        ]
        let (empty, short) = (try file(ofSize: 0), try file(ofSize: 100))
        let files = [empty, short, armoured(empty, lineEnd: "\n"), armoured(short, lineEnd: "\r\n")]
        let keys = [identity.recipient.text, Bech32.encode(.fixed(32), prefix: "age-secret-key-").uppercased()]
        return files.map { [Form.file.rawValue] + $0 } + keys.map { [Form.key.rawValue] + $0.utf8 }
            + stanzas.map { [Form.header.rawValue] + AgeHeader($0, fileKey: fileKey).bytes.dropLast(45) }
            + [[Form.changes.rawValue, 0, 1, 0, 0, 0]]
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        switch input.choice(among: Form.allCases) {
        case .file: return try opens(input.rest)
        case .header:
            let fileKey = try fileKey()
            let mac = HMAC.tag(for: input.rest, under: fileKey.derived(salt: [], for: "header"))
            let payload = AgePayload(fileKey: fileKey, nonce: nonce).seal([], at: 0, isLast: true)
            return try opens(Array([input.rest, [0x20], CanonicalBase64.encode(mac), [0x0a], nonce, payload].joined()))
        case .changes:
            let file = try long.get()
            let changed = input.tampering(with: file, chunksAt: file.count - plain.count - 3 * AgePayload.tagSize)
            let opens = try opens(changed)
            try check(opens == (changed == file), "a file opens exactly when it is unchanged")
            return opens
        case .key:
            guard let recipient = AgeRecipient(input.rest.string) else {
                return AgeIdentity(parsing: input.rest[...]) != nil
            }
            try check(recipient.text == input.rest.string, "a recipient has one spelling")
            return true
        }
    }

    private static func opens(_ bytes: [UInt8]) throws -> Bool {
        _ = AgeFile.begins(bytes)
        let source = AgeSource(size: bytes.count) { Array(bytes[$1..<$1 + $0]) }
        var (released, opens) = ([UInt8](), false)
        do {
            let file = try AgeFile(source)
            if file.takesPassword {
                let start = try (AgeArmour(source)?.decoded ?? source).read(AgeHeader.largestSize, at: 0)
                guard try AgePassword.parameters(of: AgeHeader(parsing: start).stanzas[0]).workFactor <= mostWork else {
                    return false
                }
            }
            let reader = try file.open(with: file.takesPassword ? .password(password) : .identities([identity]))
            try reader.read(0..<reader.size) { released += $0 }
            try check(sizes.contains(released.count) && released.count == reader.size, "a cut file does not open")
            opens = true
        } catch is AgeError {}
        try check(released == Array(plain.prefix(released.count)), "no altered byte is released")
        return opens
    }
}
