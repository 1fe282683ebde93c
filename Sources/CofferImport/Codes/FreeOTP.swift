import CofferOTP

/// FreeOTP+'s JSON backup, which is never encrypted.
enum FreeOTP: JSONCodeFormat {
    static let name = "FreeOTP+"
    static let marks = ["tokenOrder", "issuerExt"]

    static func recognises(_ json: JSONValue) -> Bool {
        json["tokenOrder"].exists || json["tokens"].elements.contains { $0["secret"].array != nil }
    }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try json["tokens"].entries(of: name).map { item in
            // The `Alt` names are the user's own.
            let issuer = item["issuerAlt"].filledText ?? item["issuerExt"].filledText ?? item["issuerInt"].text
            return CodeRecord(issuer: issuer, account: item["labelAlt"].filledText ?? item["label"].text) {
                let bytes = try item["secret"].elements.map { byte in
                    guard let value = byte.int, (-128...255).contains(value) else {
                        throw CodeError("the secret is not a list of bytes.")
                    }
                    return UInt8(truncatingIfNeeded: value)
                }
                // The app has no Steam type, and goes by the issuer. It stores the counter before the next code's.
                let isSteam = item["issuerExt"].text == "Steam" && item["type"].text.uppercased() != "HOTP"
                let next = item["counter"].int.map { JSONValue(whole: $0 == .max ? $0 : $0 + 1) }
                return try CodeEntry(
                    secret: CodeSecret(bytes: bytes), kind: isSteam ? .string("steam") : item["type"],
                    algorithm: item["algo"], digits: item["digits"], period: item["period"],
                    counter: next ?? item["counter"])
            }
        }
    }
}
