import CofferStore

/// Changes that become one segment. What it reads includes its own changes.
final class Transaction {
    let state: State
    let now: Int
    private let author: Author
    private var changes: [Subject: Entry] = [:]
    /// The stored entries that have been read, for the rules to compare with.
    private var before: [Subject: Entry] = [:]
    private var changedRules: Rules?
    private var events: [AuditEvent] = []
    private var purged: [Item.ID] = []
    private var packWriters: [PackWriter] = []
    var addedCount = 0

    fileprivate init(state: State, author: Author) { (self.state, self.author, now) = (state, author, state.now) }

    var index: Index { state.index }

    /// With this transaction's own changes to the policy.
    var rules: Rules {
        get throws {
            guard changes[.space] != nil else { return try state.rules }
            if let changedRules { return changedRules }
            var rules = try state.rules
            rules.policy = Policy(try entry(.space))
            changedRules = rules
            return rules
        }
    }

    func entry(_ subject: Subject) throws -> Entry {
        let stored = try index.entry(subject)
        if !stored.facts.isEmpty, subject.kind != .pack { before[subject] = stored }
        return changes[subject].map(stored.merged) ?? stored
    }

    func listing(_ id: Item.ID) throws -> Item { try rules.listing(record(id)) }

    /// Notes an event, if anything is committed.
    func audit(_ event: AuditEvent) { events.append(event) }

    /// Gives fields new values, each replacing those that this device has seen. An automatic value never replaces
    /// a user's, and a value that is already there is not written again.
    ///
    /// - Parameter isSeen: Which of the facts here the user had seen. The others stay, as a conflict.
    func set(_ assignments: [Assignment], on subject: Subject, isSeen: (Fact) -> Bool = { _ in true }) throws {
        let current = try entry(subject)
        var (facts, replaced): ([Fact], Set<Fact.Version>) = ([], [])
        for new in assignments {
            let old = current.facts.filter { $0.field == new.field.name && ($0.isAutomatic || !new.isAutomatic) }
            if old.count == 1, old[0].value == new.value, old[0].blobs == new.blobs,
                old[0].isAutomatic == new.isAutomatic
            {
                continue
            }
            facts.append(author.fact(new, about: subject, at: now))
            replaced.formUnion(old.filter(isSeen).map(\.version))
        }
        merge(Entry(subject, facts: facts, replacing: replaced))
    }

    /// Removes the facts of some fields, leaving them as if they had never been set.
    func unset(_ fields: [Field], on subject: Subject) throws {
        let old = try entry(subject).facts.filter { fact in fields.contains { $0.name == fact.field } }
        merge(Entry(subject, replacing: Set(old.map(\.version))))
    }

    /// Replaces every version of an item that this device has seen, for good.
    func purge(_ subject: Subject) throws {
        let current = try entry(subject)
        try handDownCounter(of: current)
        // An item whose making has not arrived shows only as someone's edit, and nobody has chosen to destroy its file.
        let seen = current.replaced.union(current.facts.map(\.version))
        let marks = try rules.policy.marks(of: current).sorted()
        let value = ByteWriter.encode { writer in
            writer.ids(seen)
            writer.list(marks) { $0.text($1.stored) }
        }
        let tombstone = author.fact(Assignment(.tombstone, bytes: value), about: subject, at: now)
        purged.append(Item.ID(value: subject.id))
        merge(Entry(subject, facts: current[.kind] == nil ? [] : [tombstone], replacing: seen))
    }

    func merge(_ entry: Entry) {
        guard !entry.facts.isEmpty || !entry.replaced.isEmpty else { return }
        changes[entry.subject] = changes[entry.subject]?.merged(with: entry) ?? entry
        if entry.subject == .space { changedRules = nil }
    }

    /// Commits a writer's packs along with the facts.
    func include(_ packWriter: PackWriter) throws {
        for pack in try packWriter.finish() {
            try set([Assignment(.contents, bytes: ByteWriter.encode(pack.encode)).automatic], on: .pack(pack.name))
        }
        packWriters.append(packWriter)
    }

    /// Packs, then the segment, then the pin and the index. The segment's name is the point of no return.
    fileprivate func commit() throws {
        guard !changes.isEmpty else { return }
        events += try enforceRules(
            on: before.compactMap { subject, old in changes[subject].map { (old, old.merged(with: $0)) } })
        if addedCount > 0 { events.append(AuditEvent(.add, ["count": "\(addedCount)"])) }
        if !purged.isEmpty { events.append(AuditEvent(.purge, items: purged)) }
        let idle = try index.lastWrites()[author.id].map { now - $0 } ?? 0
        let entries = changes.values.sorted { $0.subject < $1.subject }
        let header = Segment.Header(writer: author.id, time: now, parents: state.heads, replaces: [])
        let segment = try Segment.stage(header, in: state.store, keys: state.keys) { try entries.forEach($0) }
        // An entry for a change that a crash then cuts short is better than a change with none.
        for event in events { state.audit(event) }
        state.writeAuditEvents()
        for packWriter in packWriters { try packWriter.place() }
        try state.store.place([segment.file])
        do {
            try state.didPlace(segment.name, header) {
                try entries.forEach(index.merge)
                try index.finishMerging(from: state.store)
            }
        } catch is IndexFailure {
            // The change is stored, and the next use of the index finds that it must catch up or be rebuilt.
        } catch {
            state.storage.notices.post("The change is stored, but afterwards Coffer \(CofferError(error))")
        }
        state.storage.vault.perhapsAddFiller(afterIdling: idle)
    }
}

extension State {
    func requireWritable() throws {
        if let damage = health.damage { throw damage }
    }

    func write<Result>(_ body: (Transaction) throws -> Result) throws -> Result {
        try requireWritable()
        let transaction = Transaction(state: self, author: try author())
        let result = try body(transaction)
        try transaction.commit()
        return result
    }
}
