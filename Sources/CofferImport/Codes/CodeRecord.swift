import CofferOTP

/// One entry of an export. Whatever is wrong with it stays in here, so that it cannot stop the others.
enum CodeRecord {
    case usable(CodeEntry)
    case unusable(issuer: String, account: String, reason: String)

    private static let longestName = 4096
    private static let longestNote = 100_000
    private static let mostGroups = 256

    /// Gives these names to what `make` returns. An account that starts with `issuer:` loses that, unless the names
    /// are `exact`.
    init(issuer: String, account: String, exact: Bool = false, making make: () throws -> CodeEntry) {
        let (issuer, account) = (issuer.withoutMargins, account.withoutMargins)
        let repeatsIssuer = !exact && !issuer.isEmpty && account.utf8.starts(with: "\(issuer):".utf8)
        let name = String(decoding: account.utf8.dropFirst(repeatsIssuer ? issuer.utf8.count + 1 : 0), as: UTF8.self)
        do {
            var entry = try make()
            (entry.issuer, entry.account) = (issuer, name)
            try Self.checkSizes(of: entry)
            var seen: Set<String> = []
            entry.groups = entry.groups.map(\.withoutMargins).filter { !$0.isEmpty && seen.insert($0).inserted }
            self = .usable(entry)
        } catch {
            self = .unusable(issuer: Self.shown(issuer), account: Self.shown(name.withoutMargins), reason: "\(error)")
        }
    }

    /// Takes each name from a URI, or where that has none, from the app's own field.
    init(uri: String, issuer: String, account: String, making make: () throws -> CodeEntry) {
        let names = LooseURI(uri).flatMap { $0["secret"] == nil ? nil : $0.names } ?? (issuer: "", account: "")
        self.init(
            issuer: names.issuer.withoutMargins.isEmpty ? issuer : names.issuer,
            account: names.account.withoutMargins.isEmpty ? account : names.account, making: make)
    }

    /// Throws for an entry that an import would not take.
    static func checkSizes(of entry: CodeEntry) throws {
        guard entry.groups.count <= mostGroups else { throw CodeError("it is in more than \(mostGroups) groups.") }
        guard ([entry.issuer, entry.account] + entry.groups).allSatisfy({ $0.utf8.count <= longestName }) else {
            throw CodeError("a name is longer than \(longestName) bytes.")
        }
        guard entry.note.utf8.count <= longestNote else {
            throw CodeError("the note is longer than \(longestNote) bytes.")
        }
    }

    /// As in "entry 3 (Mill: ada)".
    static func title(at index: Int, issuer: String, account: String) -> String {
        let names = [shown(issuer), shown(account)].filter { !$0.isEmpty }.joined(separator: ": ")
        return "entry \(index + 1)" + (names.isEmpty ? "" : " (\(names))")
    }

    /// A name for a message. In a mangled URI, a name can run on into the secret.
    private static func shown(_ name: String) -> String {
        let start = String(decoding: name.utf8.prefix(200), as: UTF8.self)
        return ["secret=", "secret%3d", "steam://"].contains { start.lowercased().contains($0) } ? "" : start
    }
}
