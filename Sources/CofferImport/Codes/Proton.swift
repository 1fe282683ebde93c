import CofferCrypto
import CofferKit
import CofferOTP

/// Proton Authenticator's export, plain or sealed.
enum Proton: JSONCodeFormat {
    static let name = "Proton Authenticator"
    static let marks = ["entry_type", "content"]

    static func recognises(_ json: JSONValue) -> Bool {
        json["version"].exists
            && (json["entries"].array?.isEmpty == true || json["entries"].elements.contains { $0["content"].exists }
                || (json["salt"].exists && json["content"].exists))
    }

    static func records(in file: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try CofferError.check(version: file["version"].int, upTo: 1, of: name)
        let json = file["entries"].exists ? file : try open(file, password)
        return try json["entries"].entries(of: name).map { item in
            let content = item["content"]
            return CodeRecord(uri: content["uri"].text, issuer: "", account: content["name"].text) {
                var entry = try CodeEntry(uri: content["uri"].text)
                if content["entry_type"].text.lowercased() == "steam" {
                    entry.settings = try CodeSettings(kind: .steam)
                }
                entry.note = item["note"].text
                return entry
            }
        }
    }

    private static func open(_ json: JSONValue, _ password: AskPassword) throws -> JSONValue {
        guard let content = json["content"].base64, let message = GCMMessage(combined: content) else {
            throw CofferError.damagedExport(of: name)
        }
        let function = try ForeignKDF.argon2id(kibibytes: 19_456, passes: 2, lanes: 1, salt: json["salt"].base64 ?? [])
        return try JSONValue(
            opened: password().open(message, with: function, associated: Array("proton.authenticator.export.v1".utf8)))
    }
}
