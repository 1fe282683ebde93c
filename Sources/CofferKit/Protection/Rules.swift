/// All that decides what may be done at one moment: the marks, the mode, and what has been given again.
struct Rules {
    var policy: Policy
    let device: DeviceRules
    let openMarks: Set<Mark>

    func withholds(_ marks: Set<Mark>) -> Bool { marks.contains { $0.withholds && !openMarks.contains($0) } }

    /// Throws unless what these marks ask for has been given. A mark that has no password of its own takes the
    /// passphrase or the PAM service.
    func require(_ marks: Set<Mark>, to purpose: @autoclosure () -> String) throws {
        for mark in marks.sorted() where !openMarks.contains(mark.isPassword ? mark : .protected) {
            let folder = mark.isPassword ? policy.folders.filter { $0.value.contains(mark) }.keys.min() : nil
            throw Challenge(need: folder.map { .password(folder: $0) } ?? .proof, purpose: purpose())
        }
    }
}

extension State {
    func makeRules() throws -> Rules {
        Rules(
            policy: Policy(try index.entry(.space)), device: try DeviceRules(of: keys, in: storage.vault),
            openMarks: try storage.clearance.openMarks())
    }

    /// Throws unless the passphrase has just been given, and not yet been used for something else.
    func requirePassphrase(to purpose: String, spending: Bool = true) throws {
        guard storage.clearance.hasPassphrase else { throw Challenge(need: .passphrase, purpose: purpose) }
        if spending { spendsPassphrase = true }
    }

    /// Leaves out any that have been purged since.
    func listing(of ids: [Item.ID]) throws -> [Item] { try ids.compactMap { try index.record($0).map(rules.listing) } }

    /// Lets an item out, and notes that it was opened.
    func open(_ record: ItemRecord, by way: WayOut) throws -> Release {
        let release = try rules.release(record, by: way)
        if way.isOpening { try storage.requireUnlocked() }
        if way.isOpening { audit(once: AuditEvent(.open, items: [record.id])) }
        return release
    }

    /// Whether an item that is not withheld is in or below a folder. It tells nothing of where the others are.
    func showsItems(inOrBelow folder: String) throws -> Bool {
        try index.ids(inOrBelow: folder).contains { try !rules.listing(index.existingRecord($0)).isWithheld }
    }

    /// Comes before saying whether a folder exists. Otherwise a guess would show which folder a protected item is in.
    func requireMayLook(forFolder folder: String) throws {
        guard try !showsItems(inOrBelow: folder), try index.withheldCount(rules, inTrash: false) > 0 else { return }
        try rules.require([.protected], to: "look for the folder \"\(folder)\"")
    }

    /// A mistyped folder takes a mark like any other, and would leave the one that was meant unprotected.
    func warningOfEmpty(folder: String) throws -> String? {
        guard try !showsItems(inOrBelow: folder) else { return nil }
        let kind = try index.withheldCount(rules, inTrash: false) > 0 ? "unprotected item" : "item"
        return
            "Warning: no \(kind) was in or below \"\(folder)\". Name a folder by its whole path, as `coffer folder ls` does."
    }

    /// Says that protected items were passed over. It depends on no query, and so tells nothing of them.
    func noteWithheld(inTrash: Bool = false, _ what: String) throws {
        let count = try index.withheldCount(rules, inTrash: inTrash)
        if count > 0 { storage.notices.hint("\(what) \(counted(count, "protected item"))") }
    }
}

extension Transaction {
    /// The rules that hold for any change, however it was made. Returns what is to be audited.
    ///
    /// - Parameter changed: The subjects that were there before, as they were and as they are to be.
    func enforceRules(on changed: [(old: Entry, new: Entry)]) throws -> [AuditEvent] {
        var (events, edited, unmarked): ([AuditEvent], [Item.ID], [Item.ID]) = ([], [], [])
        for (old, new) in changed where new.subject.kind == .item {
            guard let record = ItemRecord(new) else { continue }
            let (before, after) = (try state.rules.policy.marks(of: old), try rules.policy.marks(of: new))
            let lost = before.subtracting(after)
            try state.rules.require(lost, to: "take protection from \(record.label)")
            if !lost.isEmpty { unmarked.append(record.id) }
            let isUsers = new.facts.contains { !$0.isAutomatic && !old.facts.contains($0) }
            if isUsers, before.union(after).contains(.privileged) { edited.append(record.id) }
        }
        for (old, new) in changed where new.subject == .space {
            for setting in Setting.all where !setting.isLocal {
                let (before, after) = (old.facts, new.facts)
                guard
                    before.filter({ $0.field == setting.field.name })
                        != after.filter({ $0.field == setting.field.name })
                else { continue }
                if setting.isLoosened(from: old, to: new) { try state.requirePassphrase(to: "loosen \(setting.name)") }
                events.append(AuditEvent(setting, changedTo: setting.value(in: new)))
            }
        }
        return events
            + [(AuditEvent.Name.edit, edited), (.unmark, unmarked)].filter { !$1.isEmpty }.map {
                AuditEvent($0, items: $1)
            }
    }

    /// Gives an item, as marks of its own, those of some marks that it would otherwise lack.
    func keep(_ marks: Set<Mark>, on id: Item.ID) throws {
        guard !marks.isEmpty else { return }
        let lost = marks.subtracting(try rules.policy.marks(of: entry(.item(id))))
        try set(lost.map(\.assignment.automatic), on: .item(id))
    }
}
