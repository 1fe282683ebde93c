import CofferCrypto
import CofferKit
import CofferOTP
import CofferStore

/// Autheris's backups, plain or sealed, and both versions of its transfer link.
enum Autheris: JSONCodeFormat {
    static let name = "Autheris"
    static let marks = ["combined", "isPinned", "modifiedAt"]
    private static let largestInflated = 1_000_000

    /// An array of andOTP's differs in having no `account`.
    static func recognises(_ json: JSONValue) -> Bool {
        (json["combined"].exists && json["salt"].exists)
            || tokens(in: json).elements.contains { $0["secret"].exists && $0["label"].exists && $0["account"].exists }
    }

    static func records(in file: JSONValue, password: AskPassword) throws -> [CodeRecord] {
        try records(in: file["combined"].exists ? open(file, password) : file)
    }

    static func records(inLink data: [UInt8], version: String?) throws -> [CodeRecord] {
        try CofferError.check(version: version.flatMap { Int($0) }, upTo: 2, of: name)
        guard version == "2" else { return try records(in: JSONValue(parsing: data) ?? .null) }
        do {
            var reader = Protobuf.Reader(try Inflate.raw(data, limit: largestInflated)[...])
            guard try reader.byte() == 2, case let count = try reader.varint(), count >= 0 else {
                throw MalformedData()
            }
            try CodeFile.check(count: count)
            let records = try (0..<count).map { _ in try record(from: &reader) }
            guard reader.rest.isEmpty else { throw MalformedData() }
            return records
        } catch Inflate.Failure.tooLarge {
            throw CofferError(.invalid, "the link unpacks to more than \(largestInflated) bytes.")
        } catch let error where error is MalformedData || error is Inflate.Failure {
            throw CofferError.damagedExport(of: name)
        }
    }

    private static func tokens(in json: JSONValue) -> JSONValue { json.array == nil ? json["tokens"] : json }

    private static func records(in json: JSONValue) throws -> [CodeRecord] {
        try tokens(in: json).entries(of: name).map { item in
            CodeRecord(issuer: item["label"].text, account: item["account"].text) {
                var entry = try CodeEntry(
                    secret: item["secret"], kind: item["kind"], algorithm: item["algorithm"], numbers: item)
                entry.isPinned = item["isPinned"].bool == true
                return entry
            }
        }
    }

    private static func record(from reader: inout Protobuf.Reader) throws -> CodeRecord {
        let flags = try reader.byte()
        let (issuer, account, secret) = (try reader.text(), try reader.text(), try reader.counted())
        let algorithm = flags & 0x01 == 0 ? 0 : try reader.byte()
        let digits = flags & 0x02 == 0 ? 6 : Int(try reader.byte())
        let period = flags & 0x04 == 0 ? 30 : try reader.varint()
        let counter = flags & 0x10 == 0 ? 0 : try reader.varint()
        if flags & 0x80 != 0 { _ = try reader.counted() }  // The colour of the ring.
        let (isCounted, isPinned, isText) = (flags & 0x08 != 0, flags & 0x20 != 0, flags & 0x40 != 0)
        return CodeRecord(issuer: issuer, account: account) {
            var entry = try CodeEntry(
                secret: isText
                    ? CodeSecret(base32: String(decoding: secret, as: UTF8.self)) : CodeSecret(bytes: Array(secret)),
                kind: .string(isCounted ? "hotp" : "totp"),
                algorithm: .string([0: "SHA1", 1: "SHA256", 2: "SHA512"][algorithm] ?? "unknown"),
                digits: JSONValue(whole: digits), period: JSONValue(whole: period), counter: JSONValue(whole: counter))
            entry.isPinned = isPinned
            return entry
        }
    }

    private static func open(_ json: JSONValue, _ password: AskPassword) throws -> JSONValue {
        try CofferError.check(version: json["version"].int, upTo: 2, of: name)
        guard let combined = json["combined"].base64, let message = GCMMessage(combined: combined) else {
            throw CofferError.damagedExport(of: name)
        }
        let iterations = json["version"].int == 2 ? json["iterations"].int ?? 0 : 120_000
        let function = try ForeignKDF.pbkdf2(.sha256, iterations: iterations, salt: json["salt"].base64 ?? [])
        return try JSONValue(opened: password().open(message, with: function))
    }
}
