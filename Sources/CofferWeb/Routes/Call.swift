import CofferHTTP
import CofferKit
import CofferRemotes
import CofferStore
import Glibc

/// One request to one route.
struct Call {
    let request: Request
    /// What stood for `ID` and `N` in its path.
    let words: [String]
    let desk: Desk
    /// As the request began, so that its body never lands in a space that was opened since.
    let current: OpenSpace?
    let token: Token
    var given: Parameters

    var vault: Vault { desk.vault }

    func open() throws -> OpenSpace {
        guard let current, !current.hasEnded else { throw Failure.shut }
        return current
    }

    func space() throws -> Space { try open().space }
    func monitor() throws -> Monitor { try open().monitor }
    func items() throws -> [Item.ID] { try given.required("items", given.ids("items")) }
    func password(_ name: String = "password") throws -> [UInt8]? { try given.text(name).map { Array($0.utf8) } }
    func phrase() throws -> RecoveryPhrase { try RecoveryPhrase(typed: given.requiredText("phrase")) }

    func id() throws -> Item.ID {
        guard let id = words.first.flatMap(Item.ID.init) else {
            throw CofferError(.notFound, "that is not an item's id.")
        }
        return id
    }

    /// For a route that takes the passphrase itself, which would otherwise act on whichever space that opens.
    func ownPassphrase() throws -> Passphrase {
        let passphrase = try given.passphrase()
        try space().requireOwn(passphrase)
        return passphrase
    }

    /// A place on this machine. The server's working folder means nothing to the user.
    func path(_ name: String) throws -> String {
        let typed = try given.requiredText(name).trimmed
        let home = typed.hasPrefix("~/") ? getenv("HOME").map { String(cString: $0) } : nil
        guard home != nil || typed.hasPrefix("/"), !typed.contains("\0") else {
            throw CofferError(.invalid, "give the whole path, which begins with / or ~/.")
        }
        return home.map { $0 + typed.dropFirst() } ?? typed
    }

    func remote(_ name: String) throws -> Remote? {
        guard let typed = try given.text(name)?.trimmed, !typed.isEmpty else { return nil }
        let credentials = try given.text("credentials").flatMap { $0.trimmed.isEmpty ? nil : Array($0.utf8) }
        return Remote(
            name: "origin", location: try typed.contains("://") ? typed : path(name),
            credentials: try credentials.map(WebStores.credentials) ?? [:])
    }

    func stripping() throws -> Stripping? {
        try given.choice("strip", among: Dictionary(uniqueKeysWithValues: Stripping.allCases.map { ($0.rawValue, $0) }))
    }
}

extension Parameters {
    func details() throws -> ItemEdit {
        var edit = ItemEdit()
        guard let given = try object("details") else { return edit }
        for (name, path) in [
            ("title", \ItemEdit.title), ("folder", \.folder), ("type", \.type), ("correspondent", \.correspondent),
            ("caption", \.caption),
        ] {
            edit[keyPath: path] = try given.text(name)
        }
        for (name, path) in [("date", \ItemEdit.date), ("expires", \.expires)] {
            edit[keyPath: path] = try given.text(name).map { $0.isEmpty ? nil : try CalendarDate(parsing: $0) }
        }
        for (name, path) in [
            ("favourite", \ItemEdit.isFavourite), ("archived", \.isArchived), ("reviewed", \.isReviewed),
        ] {
            edit[keyPath: path] = try given.flag(name)
        }
        (edit.addedTags, edit.removedTags) = (try given.texts("add_tags") ?? [], try given.texts("remove_tags") ?? [])
        edit.fields = try given.textsByName("fields")
        return edit
    }

    /// What the `Coffer-File` header says of an upload. A header, unlike an address, is in no history.
    init(fileOf request: Request) throws {
        guard let json = request.header("Coffer-File")?.percentDecoded else {
            throw CofferError(.invalid, "an upload needs the header Coffer-File, with its name.")
        }
        try self.init(json: Array(json.utf8))
    }
}
