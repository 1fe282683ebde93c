import CofferStore

/// What is known of one subject: the live facts, and every version that has been replaced.
///
/// A segment holds entries, and so does the index. `merged` is commutative, associative and idempotent, which is
/// all that writing, syncing and compacting rely on.
struct Entry: Equatable, Sendable {
    let subject: Subject
    /// In order of version.
    private(set) var facts: [Fact]
    private(set) var replaced: Set<Fact.Version>

    init(_ subject: Subject, facts: [Fact] = [], replacing replaced: Set<Fact.Version> = []) {
        (self.subject, self.replaced) = (subject, replaced)
        let isPurged = facts.contains { $0.rule == .tombstone }
        let live = facts.filter { fact in
            fact.rule == .tombstone
                || !replaced.contains(fact.version) && (!isPurged || fact.outlivesPurge || fact.mark != nil)
        }
        self.facts = []
        self.facts.reserveCapacity(live.count)
        for fact in live.sorted(by: Self.precedes) where fact.version != self.facts.last?.version {
            self.facts.append(fact)
        }
    }

    func merged(with other: Entry) -> Entry {
        Entry(subject, facts: facts + other.facts, replacing: replaced.union(other.replaced))
    }

    var isPurged: Bool { facts.contains { $0.rule == .tombstone } }
    var blobs: [Blob] { facts.flatMap(\.blobs) }

    /// Two facts with one version should be equal. If they are not, every device still keeps the same one.
    private static func precedes(_ left: Fact, _ right: Fact) -> Bool {
        guard left.version == right.version, left != right else { return left.version < right.version }
        return ByteWriter.encode(left.encode).lexicographicallyPrecedes(ByteWriter.encode(right.encode))
    }

    init(decoding bytes: [UInt8]) throws {
        self = try ByteReader.decode(bytes) { reader in
            let subject = try Subject(from: &reader)
            return Entry(subject, facts: try reader.list { try Fact(from: &$0) }, replacing: try reader.ids())
        }
    }

    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            writer.raw(subject.bytes)
            writer.list(facts) { $1.encode(to: &$0) }
            writer.ids(replaced)
        }
    }
}

extension Fact {
    /// Something that a user wrote, which a purge that had not seen it may not drop.
    var outlivesPurge: Bool { !isAutomatic && !isEmpty && ![.member, .highest, .trash, .tombstone].contains(rule) }
}
