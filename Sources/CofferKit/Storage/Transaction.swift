import CofferStore

/// Changes that become one segment. What it reads includes its own changes.
final class Transaction {
    let index: Index
    let now: Int
    private let author: Author
    private var changes: [Subject: Entry] = [:]
    private var packWriters: [PackWriter] = []

    fileprivate init(index: Index, author: Author, now: Int) {
        (self.index, self.author, self.now) = (index, author, now)
    }

    func entry(_ subject: Subject) throws -> Entry {
        let stored = try index.entry(subject)
        return changes[subject].map(stored.merged) ?? stored
    }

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
        let tombstone = author.fact(
            Assignment(.tombstone, bytes: ByteWriter.encode { $0.ids(seen) }), about: subject, at: now)
        merge(Entry(subject, facts: current[.kind] == nil ? [] : [tombstone], replacing: seen))
    }

    func merge(_ entry: Entry) {
        guard !entry.facts.isEmpty || !entry.replaced.isEmpty else { return }
        changes[entry.subject] = changes[entry.subject]?.merged(with: entry) ?? entry
    }

    /// Commits a writer's packs along with the facts.
    func include(_ packWriter: PackWriter) throws {
        for pack in try packWriter.finish() {
            try set([Assignment(.contents, bytes: ByteWriter.encode(pack.encode)).automatic], on: .pack(pack.name))
        }
        packWriters.append(packWriter)
    }

    /// Packs, then the segment, then the pin and the index. The segment's name is the point of no return.
    fileprivate func commit(to state: State) throws {
        guard !changes.isEmpty else { return }
        let entries = changes.values.sorted { $0.subject < $1.subject }
        let header = Segment.Header(writer: author.id, time: now, parents: state.heads, replaces: [])
        let segment = try Segment.stage(header, in: state.store, keys: state.keys) { try entries.forEach($0) }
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
    }
}

extension State {
    func requireWritable() throws {
        if let damage = health.damage { throw damage }
    }

    func write<Result>(_ body: (Transaction) throws -> Result) throws -> Result {
        try requireWritable()
        let transaction = Transaction(index: index, author: try author(), now: now)
        let result = try body(transaction)
        try transaction.commit(to: self)
        return result
    }
}
