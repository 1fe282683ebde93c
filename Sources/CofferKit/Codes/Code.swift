import CofferCrypto
@_exported import CofferOTP
import CofferStore

/// A source of sign-in codes, as it stands at one moment. It does not hold the secret.
public struct Code: Sendable {
    /// Its details. Its groups are its tags, and its note is the field `note`.
    public let item: Item
    /// The service.
    public let issuer: String
    /// The account at that service.
    public let account: String
    /// How its codes are made.
    public let settings: CodeSettings
    /// Nil unless it is counter-based.
    public let counter: Int?
    /// The code to type.
    public let value: String
    /// How long that is good for. Nil if it is counter-based.
    public let secondsLeft: Int?

    /// What stands in for a logo: the first letter or digit of its name.
    package var letter: String { (issuer + account).first { $0.isLetter || $0.isNumber }?.uppercased() ?? "?" }

    static let noteField = "note"
}

extension ItemRecord {
    var codeNames: [String] { [entry.text(.issuer), entry.text(.account), entry.text(.title)].compactMap { $0 } }

    var codeTitle: String? {
        let names = [entry.text(.issuer), entry.text(.account)].compactMap { $0 }
        return names.count == 2 ? "\(names[0]) (\(names[1]))" : names.first
    }

    /// Nil if it has no secret that this build can use.
    ///
    /// Copies of one counter-based code, in the trash or made on two devices at once, count on from the highest.
    func codeEntry(in index: Index) throws -> CodeEntry? {
        guard var code = try? entry[.code].map({ try CodeEntry(stored: $0.value) }) else { return nil }
        (code.issuer, code.account) = (entry.text(.issuer) ?? "", entry.text(.account) ?? "")
        if code.settings.kind == .hotp {
            code.counter = try index.highestCounter(of: code, or: entry.number(.counter) ?? 0)
        }
        (code.groups, code.isPinned, code.isTrashed) = (tags, isFavourite, trashing != nil)
        code.note = entry.text(Field.secrets[Code.noteField]) ?? fields[Code.noteField]?.text ?? ""
        return code
    }

    /// - Parameter isListed: Whether it is one of a list, which is audited as a whole.
    func code(at time: Int, in state: State, isListed: Bool = false) throws -> Code {
        try Code(
            isListed ? state.rules.release(self, by: .code) : state.open(self, by: .code), at: time, in: state.index)
    }
}

extension Code {
    init(_ release: Release, at time: Int, in index: Index) throws {
        guard let code = try release.content?.codeEntry(in: index) else {
            throw CofferError(
                .failed,
                "\(release.item.mention) is not a code that this release of Coffer can make."
            )
        }
        self.init(
            item: release.item, issuer: code.issuer, account: code.account, settings: code.settings,
            counter: code.settings.kind == .hotp ? code.counter : nil, value: code.code(at: time),
            secondsLeft: code.secondsLeft(at: time))
    }
}

extension Index {
    func highestCounter(of code: CodeEntry, or least: Int) throws -> Int {
        try records(withFingerprint: code.fingerprint).compactMap { $0.entry.number(.counter) }.reduce(least, max)
    }
}

extension CodeEntry {
    /// The secret and the settings, which together make two codes the same.
    var stored: [UInt8] {
        ByteWriter.encode { writer in
            writer.text(settings.kind.rawValue)
            writer.text(settings.algorithm.rawValue)
            writer.number(settings.digits)
            writer.int64(settings.period ?? 0)
            writer.counted(secret.bytes)
        }
    }

    var fingerprint: [UInt8] { Array(SHA256.hash(Array("code".utf8) + stored).prefix(16)) }

    fileprivate init(stored: [UInt8]) throws {
        self = try ByteReader.decode(stored) { reader in
            guard let kind = CodeSettings.Kind(rawValue: try reader.text()),
                let algorithm = CodeSettings.Algorithm(rawValue: try reader.text())
            else { throw MalformedData() }
            let (digits, period) = (try reader.number(), try reader.int64())
            return CodeEntry(
                issuer: "", account: "", secret: try CodeSecret(bytes: reader.counted()),
                settings: try CodeSettings(
                    kind: kind, algorithm: algorithm, digits: digits, period: kind == .hotp ? 30 : period))
        }
    }

    /// Its secret, settings, names and counter.
    func assignments() throws -> [Assignment] {
        [
            Assignment(.kind, Item.Kind.code.rawValue), Assignment(.code, bytes: stored),
            Assignment(.fingerprint, bytes: fingerprint).automatic,
            Assignment(.issuer, try Label.text(issuer, of: "issuer")),
            Assignment(.account, try Label.text(account, of: "account")),
        ].filter { !$0.value.isEmpty } + (settings.kind == .hotp ? [Assignment(.counter, counter)] : [])
    }

    /// A note is searched like any field, unless it repeats the secret or is too long for one.
    var noteAssignments: [Assignment] {
        let text = note.trimmed.composed
        let compact = text.uppercased().filter { $0.isLetter || $0.isNumber }
        let isSecret = compact.contains(secret.base32.dropLast()) || text.unicodeScalars.count > Label.longestText
        return [
            Assignment(
                Field.custom[Code.noteField], isSecret || text.isEmpty ? "" : "\(FieldType.text.rawValue):\(text)"),
            Assignment(Field.secrets[Code.noteField], isSecret ? text : ""),
        ]
    }
}
