import CofferKit

/// Asks for a file's password. A format calls it once, after all the checks that need none.
typealias AskPassword = () throws -> CodePassword

/// An app whose export is JSON.
protocol JSONCodeFormat {
    static var name: String { get }
    /// Keys by which a file that no longer parses is known.
    static var marks: [String] { get }
    static func recognises(_ json: JSONValue) -> Bool
    static func records(in json: JSONValue, password: AskPassword) throws -> [CodeRecord]
}

/// What one source holds.
struct CodeFile {
    var formats: [String] = []
    var records: [CodeRecord] = []
    var parts: [TransferParts.Part] = []

    static func check(count: Int) throws {
        guard count > CodeImport.mostEntries else { return }
        throw CofferError(.invalid, "an import takes at most \(CodeImport.mostEntries) entries.")
    }
}

extension CodeFile {
    private static var jsonFormats: [any JSONCodeFormat.Type] {
        [
            Aegis.self, TwoFAS.self, Bitwarden.self, Ente.self, FreeOTP.self, Stratum.self, Steam.self, Proton.self,
            Autheris.self, AndOTP.self,
        ]
    }

    private init(_ format: String, _ records: [CodeRecord]) { self.init(formats: [format], records: records) }

    /// Tells the format from the content. Formats without a signature come last.
    init(_ bytes: [UInt8], manifest: SteamManifest, password: AskPassword) throws {
        guard bytes.count <= CodeImport.largestSource else {
            throw CofferError(.invalid, "it is larger than \(CodeImport.largestSource >> 20) MiB.")
        }
        guard !bytes.isEmpty else { throw CofferError(.invalid, "it is empty. Export it again.") }
        if let records = try Stratum.records(inEncrypted: bytes, password: password) {
            self.init(Stratum.name, records)
        } else if let text = TextFile.decode(bytes), let file = try Self.read(text, manifest, password) {
            self = file
        } else if AndOTP.mayBeEncrypted(bytes) {
            self.init(AndOTP.name, try AndOTP.records(inEncrypted: bytes, password: password))
        } else {
            throw CofferError(.invalid, "it is not an export of any authenticator that Coffer knows.")
        }
    }

    private static func read(_ text: String, _ manifest: SteamManifest, _ password: AskPassword) throws -> CodeFile? {
        if let json = JSONValue(parsing: text) {
            if try manifest.isManifest(json) { return CodeFile() }
            guard let format = jsonFormats.first(where: { $0.recognises(json) }) else { return nil }
            return CodeFile(format.name, try format.records(in: json, password: password))
        }
        if let records = try Bitwarden.records(inCSV: text) { return CodeFile(Bitwarden.name, records) }
        if let list = try LinkList.read(text) { return list }
        if let records = try manifest.records(inEncrypted: text, password: password) {
            return CodeFile(Steam.name, records)
        }
        let start = String(decoding: text.utf8.prefix(65_536), as: UTF8.self).trimmed
        guard start.hasPrefix("{") || start.hasPrefix("["),
            let format = jsonFormats.first(where: { $0.marks.contains { start.contains("\"\($0)\"") } })
        else { return nil }
        throw CofferError.damagedExport(of: format.name, atLine: JSONParser.faultyLine(in: text))
    }
}
