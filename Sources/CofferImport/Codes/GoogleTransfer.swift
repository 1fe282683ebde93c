import CofferCrypto
import CofferKit
import CofferOTP

/// Google Authenticator's `otpauth-migration://` links, one for each QR code of an export.
enum GoogleTransfer {
    static let name = "Google Authenticator"
    private static let algorithms = [0: "SHA1", 1: "SHA1", 2: "SHA256", 3: "SHA512", 4: "MD5"]

    static func read(_ data: [UInt8]) throws -> (records: [CodeRecord], part: TransferParts.Part) {
        guard !data.isEmpty, let message = try? Protobuf.Message(data[...]),
            case let count = max(message.number(3), 1), (0..<count).contains(message.number(4))
        else { throw CofferError.damagedExport(of: name) }
        let accounts = message.repeated[1] ?? []
        try CodeFile.check(count: accounts.count)
        let part = TransferParts.Part(
            export: .init(id: message.number(5), count: count), index: message.number(4), digest: SHA256.hash(data))
        return (accounts.map(record), part)
    }

    private static func record(_ bytes: ArraySlice<UInt8>) -> CodeRecord {
        guard let item = try? Protobuf.Message(bytes) else {
            return .unusable(issuer: "", account: "", reason: "the entry is damaged.")
        }
        return CodeRecord(issuer: item.text(3), account: item.text(2)) {
            guard let digits = [0: 6, 1: 6, 2: 8][item.number(5)] else {
                throw CodeError("the number of digits is not one that Coffer knows.")
            }
            return try CodeEntry(
                secret: CodeSecret(bytes: item.bytes(1)),
                kind: .string([0: "totp", 1: "hotp", 2: "totp"][item.number(6)] ?? "unknown"),
                algorithm: .string(algorithms[item.number(4)] ?? "unknown"), digits: JSONValue(whole: digits),
                period: .null, counter: JSONValue(whole: item.number(7)))
        }
    }
}

extension GoogleTransfer {
    /// Fits a QR code of 89 modules a side at the medium level of error correction.
    private static let easyLength = 560
    /// For an entry that has a link to itself. The largest QR code holds 2,331 bytes at that level.
    private static let mostLength = 2_300
    /// As many as the app itself puts in one code.
    private static let mostPerLink = 10

    /// An entry's field of the outer message. Throws if that would not make the same codes under the same names.
    static func field(for entry: CodeEntry) throws -> [UInt8] {
        let settings = entry.settings
        guard settings.kind != .steam else { throw CodeError("\(name) has no Steam codes") }
        guard [6, 8].contains(settings.digits) else { throw CodeError("\(name) has only codes of 6 or 8 digits") }
        guard settings.period ?? 30 == 30 else { throw CodeError("\(name) has only a period of 30 seconds") }
        guard !entry.isTrashed else { throw CodeError("it is in the trash, and \(name) has none") }
        // A reader takes one `issuer:` off the name.
        let repeatsIssuer = !entry.issuer.isEmpty && entry.account.utf8.starts(with: "\(entry.issuer):".utf8)
        let algorithm =
            switch settings.algorithm {
            case .sha1: 1
            case .sha256: 2
            case .sha512: 3
            }
        let fields = [
            Protobuf.field(1, bytes: entry.secret.bytes),
            Protobuf.field(2, bytes: ((repeatsIssuer ? "\(entry.issuer):" : "") + entry.account).utf8),
            Protobuf.field(3, bytes: entry.issuer.utf8), Protobuf.field(4, number: algorithm),
            Protobuf.field(5, number: settings.digits == 6 ? 1 : 2),
            Protobuf.field(6, number: settings.kind == .hotp ? 1 : 2),
            settings.kind == .hotp ? Protobuf.field(7, number: entry.counter) : [],
        ]
        let field = Protobuf.field(1, bytes: Array(fields.joined()))
        guard length(of: [field]) <= mostLength else { throw CodeError("it is too long for a QR code") }
        return field
    }

    /// The links of one export, under a random id.
    static func links(for fields: [[UInt8]]) -> [String] {
        var batches: [[[UInt8]]] = []
        for field in fields {
            if let last = batches.last, last.count < mostPerLink, length(of: last + [field]) <= easyLength {
                batches[batches.count - 1].append(field)
            } else {
                batches.append([field])
            }
        }
        let id = Int.random(in: 1...Int(Int32.max))
        return batches.enumerated().map { index, batch in
            let numbers = zip(2..., [1, batches.count, index, id]).flatMap { Protobuf.field($0, number: $1) }
            return link(Array(batch.joined()) + numbers)
        }
    }

    /// At most, whatever the numbers that follow the entries: their 16 bytes could all need escaping.
    private static func length(of fields: [[UInt8]]) -> Int {
        link(Array(fields.joined())).utf8.count + 72
    }

    private static func link(_ message: [UInt8]) -> String {
        "otpauth-migration://offline?data=" + LooseURI.encode(LooseBase64.encode(message))
    }
}
