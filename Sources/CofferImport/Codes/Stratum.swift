import CofferCrypto
import CofferKit
import CofferOTP

/// The backup of Stratum, once called Authenticator Pro: JSON, plain or behind one of two signatures.
enum Stratum: JSONCodeFormat {
    static let name = "Stratum"
    static let marks = ["Authenticators"]
    private static let kinds = [1: "hotp", 2: "totp", 3: "motp", 4: "steam", 5: "yandex"]
    private static let algorithms = [0: "SHA1", 1: "SHA256", 2: "SHA512"]

    static func recognises(_ json: JSONValue) -> Bool { json["Authenticators"].exists }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        let names = json["Categories"].names("Name", by: "Id")
        var groups: [String: [String]] = [:]
        for link in json["AuthenticatorCategories"].elements {
            guard let name = names[link["CategoryId"].text.lowercased()] else { continue }
            groups[link["AuthenticatorSecret"].text, default: []].append(name)
        }
        return try json["Authenticators"].entries(of: name).map { item in
            CodeRecord(issuer: item["Issuer"].text, account: item["Username"].text) {
                var entry = try CodeEntry(
                    secret: item["Secret"], kind: word(for: item["Type"], in: kinds),
                    algorithm: word(for: item["Algorithm"], in: algorithms),
                    numbers: .object(["digits": item["Digits"], "period": item["Period"], "counter": item["Counter"]]))
                entry.groups = groups[item["Secret"].text] ?? []
                return entry
            }
        }
    }

    /// A number that is not in the table stays one, and so is refused.
    private static func word(for number: JSONValue, in table: [Int: String]) -> JSONValue {
        number.int.flatMap { table[$0] }.map(JSONValue.string) ?? number
    }

    /// Nil unless the bytes start with a signature.
    static func records(inEncrypted bytes: [UInt8], password: AskPassword) throws -> [CodeRecord]? {
        if bytes.starts(with: "AUTHENTICATORPRO".utf8) {
            return try records(in: open(bytes.dropFirst(16), password), password: password)
        }
        guard bytes.starts(with: "AuthenticatorPro".utf8) else { return nil }
        return try records(in: openLegacy(bytes.dropFirst(16), password), password: password)
    }

    private static func open(_ body: ArraySlice<UInt8>, _ password: AskPassword) throws -> JSONValue {
        guard let message = GCMMessage(combined: body.dropFirst(16)) else { throw CofferError.damagedExport(of: name) }
        let function = try ForeignKDF.argon2id(kibibytes: 65_536, passes: 3, lanes: 4, salt: Array(body.prefix(16)))
        return try JSONValue(opened: password().open(message, with: function))
    }

    /// A salt of 20 bytes, an IV, and AES-CBC. Nothing authenticates it, so only JSON coming out shows the key is
    /// right.
    private static func openLegacy(_ body: ArraySlice<UInt8>, _ password: AskPassword) throws -> JSONValue {
        let (iv, ciphertext) = (Array(body.dropFirst(20).prefix(16)), Array(body.dropFirst(36)))
        guard !ciphertext.isEmpty, ciphertext.count % AESCBC.blockSize == 0 else {
            throw CofferError.damagedExport(of: name)
        }
        let json = try password().open(with: .pbkdf2(.sha1, iterations: 64_000, salt: Array(body.prefix(20)))) { key in
            AESCBC.decrypt(ciphertext, iv: iv, under: key).flatMap(JSONValue.init(unauthenticated:))
        }
        guard let json else { throw CofferError.wrongPasswordOrDamage }
        return json
    }
}
