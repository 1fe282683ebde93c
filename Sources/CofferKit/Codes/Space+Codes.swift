import FoundationEssentials

/// Changes to a code. What is nil is left as it is.
public struct CodeEdit: Sendable, Equatable {
    /// The new issuer.
    public var issuer: String?
    /// The new account.
    public var account: String?
    /// The new note.
    public var note: String?
    /// The counter of a counter-based code. This is the only way to lower it.
    public var counter: Int?
    /// Its groups, which are its tags, and whether it is pinned or archived.
    public var details = ItemEdit()

    /// An edit that changes nothing.
    public init() {}
}

/// Making sign-in codes. Nothing here but `spendCode` moves a counter on.
extension Space {
    /// The codes outside the trash: pinned ones first, and then by name. Any that cannot be made are named in a notice.
    public func codes(at time: Date? = nil) throws -> [Code] {
        try withState { state in
            state.audit(once: AuditEvent(.open, ["codes": "all"]))
            let all = try state.index.codes(containing: "")
            let shown = try all.filter { try !state.rules.listing($0).isWithheld }
            if shown.count < all.count {
                storage.notices.hint("This leaves out \(counted(all.count - shown.count, "protected code"))")
            }
            return try shown.compactMap { record in
                do {
                    return try record.code(at: seconds(time), in: state, isListed: true)
                } catch let error as CofferError where [.failed, .refused].contains(error.code) {
                    notify("Left out: \(error)")
                    return nil
                }
            }
        }.map { (key: ($0.item.isFavourite ? 0 : 1, $0.item.title.folded, $0.item.id), code: $0) }
            .sorted { $0.key < $1.key }.map(\.code)
    }

    /// The code that a user means by its id, or by words that are each part of its issuer, account or title, in any
    /// case. A whole name wins over a part.
    public func code(named name: String, at time: Date? = nil) throws -> Code {
        try withState { state in
            let words = name.split(whereSeparator: \.isWhitespace).map { String($0).folded }
            var found = try words.isEmpty ? [] : state.index.codes(containing: words.max { $0.count < $1.count } ?? "")
            found = found.filter { record in
                words.allSatisfy((record.codeNames + [record.title]).joined(separator: "\n").folded.contains)
            }
            if found.isEmpty || name.count >= 8 {
                let ids = try (name.count >= 6 ? state.index.ids(withPrefix: name) : []) + state.index.ids(named: name)
                let named = try Set(ids).map(state.index.existingRecord).filter {
                    $0.kind == .code && $0.trashing == nil
                }
                if found.isEmpty || named.count == 1 { found = named }
            }
            found = found.narrowed { $0.codeNames.contains { $0.folded == name.trimmed.folded } }
            guard let first = found.first else {
                if state.health.mayLackFacts, let damage = state.health.damage { throw damage }
                throw CofferError(.notFound, "no code is called \"\(name)\". See `coffer code ls`.")
            }
            guard found.count == 1 else {
                let lines = found.prefix(20).map { "\n  \($0.id.short)  \($0.title)" }.joined()
                throw CofferError(
                    .ambiguous, "\"\(name)\" fits \(found.count) codes. Add a word, or use an id:\(lines)")
            }
            return try first.code(at: seconds(time), in: state)
        }
    }

    /// One code.
    public func code(_ id: Item.ID, at time: Date? = nil) throws -> Code {
        try withState { try $0.index.existingRecord(id).code(at: seconds(time), in: $0) }
    }

    /// Moves a counter-based code on by one, and gives its new code once that is on the disk.
    public func spendCode(_ id: Item.ID) throws -> Code {
        try edit(code: id) { code in
            guard code.counter < .max else {
                throw CofferError(
                    .failed, "the counter is at its highest value. Set the code up anew with its service.")
            }
            var edit = CodeEdit()
            edit.counter = code.counter + 1
            return edit
        }
    }

    /// Changes a code's names, note, counter or details.
    @discardableResult
    public func edit(code id: Item.ID, _ edit: CodeEdit) throws -> Code { try self.edit(code: id) { _ in edit } }

    /// Codes with their secrets. It counts as an export.
    ///
    /// - Parameter ids: The codes, or nil for all outside the trash.
    public func codeEntries(_ ids: [Item.ID]? = nil, confirmation: Space.Confirmation) throws -> [CodeEntry] {
        let secrets = try proof(from: confirmation)
        var entries: [CodeEntry] = []
        func collect(from state: State, _ departure: Departure) throws {
            var departure = departure
            departure.secrets = secrets
            entries = try (ids?.map(state.index.existingRecord) ?? state.index.codes(containing: "")).map { record in
                guard
                    let entry = try state.rules.release(record, by: .leaving(departure)).content?.codeEntry(
                        in: state.index)
                else {
                    throw CofferError(.failed, "\(record.label) is not a code that this release of Coffer can export.")
                }
                return entry
            }
        }
        return try lettingOut(AuditEvent(.export, ["of": "codes"], items: ids ?? []), check: collect) { _ in entries }
    }

    private func edit(code id: Item.ID, _ decide: (CodeEntry) throws -> CodeEdit) throws -> Code {
        let code = try withState { state in
            let record = try state.index.existingRecord(id)
            guard var code = try state.open(record, by: .code).content?.codeEntry(in: state.index) else {
                throw CofferError(.failed, "\(record.label) is not a code.")
            }
            let edit = try decide(code)
            var values = try edit.details.assignments(for: record, fieldTypes: state.index.entry(.space).fieldTypes)
            for (field, text) in [(Field.issuer, edit.issuer), (.account, edit.account)] {
                if let text { values.append(Assignment(field, try Label.text(text, of: field.name))) }
            }
            if let note = edit.note {
                code.note = note
                values += code.noteAssignments
            }
            try state.write { transaction in
                if let counter = edit.counter {
                    guard code.settings.kind == .hotp else {
                        throw CofferError(.failed, "\(record.label) changes with the time, and has no counter.")
                    }
                    guard counter >= 0 else { throw CofferError(.invalid, "a counter cannot be negative.") }
                    let copies = try state.index.records(withFingerprint: code.fingerprint).map(\.id)
                    _ = try transaction.update(Array(Set(copies + [id]))) { _ in [Assignment(.counter, counter)] }
                }
                _ = try transaction.update([id]) { _ in values }
            }
            return (entry: code, counter: edit.counter)
        }
        storage.tidy()
        let now = try self.code(id)
        guard let counter = code.counter, counter != now.counter else { return now }
        // Another command has moved it on since, and each must get a code of its own.
        var spent = code.entry
        spent.counter = counter
        return Code(
            item: now.item, issuer: now.issuer, account: now.account, settings: now.settings, counter: counter,
            value: spent.code(at: 0), secondsLeft: nil)
    }

    private func seconds(_ time: Date?) -> Int { (time?.milliseconds ?? vault.surroundings.now()) / 1000 }
}
