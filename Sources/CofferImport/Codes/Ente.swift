import CofferCrypto
import CofferKit
import CofferOTP

/// Ente Auth's export: a list of URIs, plain or sealed, with the filing of each in a `codeDisplay` parameter.
enum Ente: JSONCodeFormat {
    static let name = "Ente Auth"
    static let marks = ["kdfParams", "encryptedData"]

    static func recognises(_ json: JSONValue) -> Bool { json["kdfParams"].exists && json["encryptedData"].exists }

    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try CofferError.check(version: json["version"].int, upTo: 1, of: name)
        guard let message = json["encryptedData"].base64, message.count >= SecretStream.overhead,
            let header = json["encryptionNonce"].base64, header.count == SecretStream.headerSize
        else { throw CofferError.damagedExport(of: name) }
        let cost = json["kdfParams"]
        let function = try ForeignKDF.argon2id(
            kibibytes: (cost["memLimit"].int ?? 0) / 1024, passes: cost["opsLimit"].int ?? 0, lanes: 1,
            salt: cost["salt"].base64 ?? [])
        guard let plain = try password().open(with: function, { SecretStream.open(message, header: header, under: $0) })
        else { throw CofferError.wrongPasswordOrDamage }
        let text = String(decoding: plain, as: UTF8.self)
        if let list = try LinkList.read(text) { return list.records }
        guard text.trimmed.isEmpty else { throw CofferError.damagedBehindPassword }
        return []
    }

    static func wrote(_ uri: LooseURI) -> Bool { uri.has("codedisplay") }

    static func entry(_ plain: CodeEntry, filedAs uri: LooseURI) -> CodeEntry {
        guard let display = uri["codedisplay"].flatMap({ JSONValue(parsing: $0) }) else { return plain }
        var entry = plain
        entry.groups = display["tags"].elements.map(\.text)
        entry.note = display["note"].text
        entry.isPinned = display["pinned"].bool == true
        entry.isTrashed = display["trashed"].bool == true
        return entry
    }

    /// An entry's URI, with its filing if it has any. Other apps pass over the parameter.
    static func uri(for entry: CodeEntry) -> String {
        guard entry.isPinned || entry.isTrashed || !entry.groups.isEmpty || !entry.note.isEmpty else {
            return entry.uri
        }
        let display = JSONValue.object([
            "pinned": .bool(entry.isPinned), "trashed": .bool(entry.isTrashed), "note": .string(entry.note),
            "tags": .array(entry.groups.map(JSONValue.string)),
        ])
        return entry.uri + "&codeDisplay=" + LooseURI.encode(display.serialised)
    }
}
