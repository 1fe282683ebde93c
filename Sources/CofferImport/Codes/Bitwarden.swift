import CofferCrypto
import CofferKit
import CofferOTP

/// The exports of Bitwarden's password manager and of its authenticator. Only items with a code are read, and their
/// passwords never are.
enum Bitwarden: JSONCodeFormat {
    static let name = "Bitwarden"
    static let marks = ["encrypted", "passwordProtected"]
    private static let mostRowsAboveHeader = 20

    static func recognises(_ json: JSONValue) -> Bool {
        json["passwordProtected"].exists || json["items"].elements.contains { $0["login"].exists }
            || (json["encrypted"].bool != nil && json["items"].array != nil)
    }

    static func records(in file: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        let json = file["encrypted"].bool == true ? try open(file, password) : file
        let (folders, collections) = (json["folders"].names(by: "id"), json["collections"].names(by: "id"))
        return try json["items"].entries(of: name).compactMap { item in
            guard let code = item["login"]["totp"].filledText else { return nil }
            return record(code, name: item["name"].text, username: item["login"]["username"].text) { entry in
                entry.groups = [folders[item["folderId"].text.lowercased()] ?? ""]
                entry.groups += item["collectionIds"].elements.compactMap { collections[$0.text.lowercased()] }
                entry.note = item["notes"].text
                entry.isPinned = item["favorite"].bool == true
                entry.isTrashed = item["deletedDate"].exists
            }
        }
    }

    /// Nil unless Bitwarden's header is among the first rows, under any separator that a spreadsheet saves.
    static func records(inCSV text: String) throws -> [CodeRecord]? {
        let bytes = Array(text.utf8)
        for separator in ",;\t|".unicodeScalars {
            var rows = CSVRows(bytes, separator: separator)
            var header: [String] = []
            for _ in 0...mostRowsAboveHeader where !header.contains("login_totp") {
                header = (rows.next() ?? []).map { $0.trimmed.lowercased().replacing(" ", with: "_") }
            }
            guard header.contains("login_totp") else { continue }
            var records: [CodeRecord] = []
            for row in rows {
                if let record = record(Dictionary(zip(header, row)) { first, _ in first }) { records.append(record) }
                try CodeFile.check(count: records.count)
            }
            return records
        }
        return nil
    }

    private static func record(_ row: [String: String]) -> CodeRecord? {
        guard let code = row["login_totp"] else {
            // No name is given, since the fields of a broken row may be another column's, such as the password.
            return .unusable(issuer: "", account: "", reason: "the row has fewer columns than the header.")
        }
        guard !code.trimmed.isEmpty else { return nil }
        return record(code, name: row["name"] ?? "", username: row["login_username"] ?? "") { entry in
            entry.groups =
                [row["folder"] ?? ""]
                + (row["collections"] ?? "").split(separator: ",", maxSplits: 1000).map(String.init)
            entry.note = row["notes"] ?? ""
            entry.isPinned = ["1", "true"].contains(row["favorite"]?.trimmed.lowercased())
        }
    }

    /// `code` is an otpauth URI, a steam one, or a bare secret.
    private static func record(_ code: String, name: String, username: String, filing: (inout CodeEntry) -> Void)
        -> CodeRecord
    {
        CodeRecord(uri: code, issuer: name, account: username) {
            var entry =
                LooseURI(code) != nil
                ? try CodeEntry(uri: code)
                : try CodeEntry(issuer: "", account: "", secret: CodeSecret(base32: code), settings: CodeSettings())
            filing(&entry)
            return entry
        }
    }

    private static func open(_ json: JSONValue, _ password: AskPassword) throws -> JSONValue {
        guard json["passwordProtected"].bool == true else {
            throw CofferError(
                .invalid, "only its own Bitwarden account can open it. Export again, and choose \"Password protected\"."
            )
        }
        guard let data = Sealed(json["data"]) else { throw CofferError.damagedExport(of: name) }
        let (function, check) = (try function(of: json), Sealed(json["encKeyValidation_DO_NOT_EDIT"]))
        guard let key = try password().open(with: function, { data.fits($0) || check?.fits($0) == true ? $0 : nil })
        else {
            throw check == nil ? CofferError.wrongPasswordOrDamage : CofferError.wrongCodePassword
        }
        guard let plain = data.open(under: key) else { throw CofferError.damagedBehindPassword }
        return try JSONValue(opened: plain)
    }

    private static func function(of json: JSONValue) throws -> ForeignKDF {
        let (salt, iterations) = (Array(json["salt"].text.utf8), json["kdfIterations"].int ?? 0)
        switch json["kdfType"].int ?? 0 {
        case 0: return try .pbkdf2(.sha256, iterations: iterations, salt: salt)
        case 1:
            return try .argon2id(
                kibibytes: Int(Int32(clamping: json["kdfMemory"].int ?? 0)) * 1024, passes: iterations,
                lanes: json["kdfParallelism"].int ?? 0, salt: SHA256.hash(salt))
        default: throw CofferError(.newerFormat, "it derives its key in a way that this Coffer does not know.")
        }
    }

    /// `2.iv|ciphertext|tag`: AES-CBC, and then HMAC, each under a key that is expanded from the password's.
    private struct Sealed {
        private let iv: [UInt8]
        private let ciphertext: [UInt8]
        private let tag: [UInt8]

        init?(_ json: JSONValue) {
            let parts = json.text.utf8.dropFirst(2).split(separator: UInt8(ascii: "|"), maxSplits: 2)
                .compactMap { LooseBase64.decode(String(decoding: $0, as: UTF8.self)) }
            guard json.text.hasPrefix("2."), parts.count == 3 else { return nil }
            (iv, ciphertext, tag) = (parts[0], parts[1], parts[2])
        }

        /// The comparison need not take constant time, since whoever made the file cannot watch it being read.
        func fits(_ key: SecretKey) -> Bool { HMAC.tag(for: iv + ciphertext, under: expand(key, "mac")) == tag }

        func open(under key: SecretKey) -> [UInt8]? {
            fits(key) ? AESCBC.decrypt(ciphertext, iv: iv, under: expand(key, "enc")) : nil
        }

        private func expand(_ key: SecretKey, _ purpose: String) -> SecretKey {
            HMAC.key(for: purpose.utf8 + [1], under: key.bytes)
        }
    }
}
