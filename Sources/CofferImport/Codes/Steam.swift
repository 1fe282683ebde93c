import CofferKit
import CofferOTP

/// The Steam app's Steam Guard file, and the `.maFile` of Steam Desktop Authenticator and its kin.
enum Steam: JSONCodeFormat {
    static let name = "Steam"
    static let marks = ["shared_secret"]

    static func recognises(_ json: JSONValue) -> Bool {
        json["shared_secret"].exists || json["accounts"].object?.values.contains { $0["shared_secret"].exists } == true
    }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        let accounts = json["accounts"].object?.sorted { $0.key < $1.key }.map(\.value) ?? [json]
        try CodeFile.check(count: accounts.count)
        return accounts.map { item in
            CodeRecord(issuer: name, account: item["account_name"].text) {
                guard let key = item["shared_secret"].base64 else {
                    throw CodeError("the secret is missing, or is not Base64.")
                }
                return try CodeEntry(
                    issuer: "", account: "", secret: CodeSecret(bytes: key), settings: CodeSettings(kind: .steam))
            }
        }
    }
}
