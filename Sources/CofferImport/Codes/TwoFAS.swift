import CofferCrypto
import CofferKit
import CofferOTP

/// 2FAS's backup, of which only the services are ever sealed.
enum TwoFAS: JSONCodeFormat {
    static let name = "2FAS"
    static let marks = ["schemaVersion", "services", "servicesEncrypted"]

    static func recognises(_ json: JSONValue) -> Bool {
        json["servicesEncrypted"].exists || (json["services"].array != nil && json["schemaVersion"].exists)
    }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try CofferError.check(version: json["schemaVersion"].int, upTo: 4, of: name)
        let services = json["servicesEncrypted"].filledText == nil ? json["services"] : try open(json, password)
        let groups = json["groups"].names(by: "id")
        return try services.entries(of: name).map { item in
            let otp = item["otp"]
            return CodeRecord(issuer: item["name"].filledText ?? otp["issuer"].text, account: otp["account"].text) {
                var entry = try CodeEntry(
                    secret: item["secret"], kind: otp["tokenType"], algorithm: otp["algorithm"], numbers: otp)
                entry.groups = [groups[item["groupId"].text.lowercased()] ?? ""]
                return entry
            }
        }
    }

    private static func open(_ json: JSONValue, _ ask: AskPassword) throws -> JSONValue {
        guard let services = sealed(json["servicesEncrypted"]) else { throw CofferError.damagedExport(of: name) }
        let password = try ask()
        func open(_ part: (message: GCMMessage, function: ForeignKDF)) throws -> [UInt8]? {
            try password.open(with: part.function) { part.message.open(under: $0) }
        }
        if let plain = try open(services) { return try JSONValue(opened: plain) }
        // The reference is a constant, sealed under the same password.
        guard let reference = sealed(json["reference"]) else { throw CofferError.wrongPasswordOrDamage }
        throw try open(reference) == nil ? CofferError.wrongCodePassword : CofferError.damagedBehindPassword
    }

    private static func sealed(_ json: JSONValue) -> (message: GCMMessage, function: ForeignKDF)? {
        let parts = json.text.utf8.split(separator: UInt8(ascii: ":"), maxSplits: 3).prefix(3)
            .compactMap { LooseBase64.decode(String(decoding: $0, as: UTF8.self)) }
        guard parts.count == 3, let message = GCMMessage(nonce: parts[2], sealed: parts[0]),
            let function = try? ForeignKDF.pbkdf2(.sha256, iterations: 10_000, salt: parts[1])
        else { return nil }
        return (message, function)
    }
}
