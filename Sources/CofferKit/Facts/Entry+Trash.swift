import CofferCrypto
import CofferStore

/// The trash and purging, as they merge with edits that they had not seen.
extension Entry {
    struct Trashing: Equatable {
        let version: Fact.Version
        /// Milliseconds since 1970.
        let time: Int
    }

    /// Set while the item is in the trash: that is, while moves to the trash have seen every fact of the user's.
    var trashing: Trashing? {
        var seen: Set<Fact.Version> = []
        var latest: Trashing?
        for fact in facts where fact.rule == .trash {
            var reader = ByteReader(fact.value)
            guard let time = try? reader.int64(), let versions: Set<Fact.Version> = try? reader.ids() else { continue }
            seen.formUnion(versions)
            if time >= latest?.time ?? .min { latest = Trashing(version: fact.version, time: time) }
        }
        return latest != nil && usersVersions.isSubset(of: seen) ? latest : nil
    }

    /// The value that moves the item, as it is now, to the trash.
    func moveToTrash(at time: Int) -> Assignment {
        let value = ByteWriter.encode { writer in
            writer.int64(time)
            writer.ids(usersVersions)
        }
        return Assignment(.trash, bytes: value)
    }

    /// The versions that the item's purges had seen. `replaced` also has those that were rescued from them.
    var seenByPurges: Set<Fact.Version> { purges.reduce(into: []) { $0.formUnion($1.seen) } }

    /// What each tombstone had seen, and the marks that the item had then.
    private var purges: [(seen: Set<Fact.Version>, marks: [Mark])] {
        facts.filter { $0.rule == .tombstone }.compactMap { fact in
            try? ByteReader.decode(fact.value) { (try $0.ids(), try $0.list { Mark(stored: try $0.text()) }) }
        }
    }

    private var usersVersions: Set<Fact.Version> {
        Set(facts.filter { !$0.isAutomatic && $0.rule != .trash }.map(\.version))
    }

    /// What moves a user's text that a tombstone had not seen into a new item in the trash. Every id in it is
    /// derived, so devices that each do this agree. It is empty if there is no such text.
    var rescue: [Entry] {
        let strays = isPurged ? facts.filter(\.outlivesPurge) : []
        guard let time = strays.map(\.time).max() else { return [] }
        let target = subject.rescued
        func derivedFact(_ assignment: Assignment, time: Int) -> Fact {
            let context = Context("rescued \(assignment.field.name)", id: target.bytes + assignment.value)
            return Fact(
                version: Identifier(derivedFrom: context), field: assignment.field.name, rule: assignment.field.rule,
                isAutomatic: assignment.isAutomatic, time: time, writer: .zero, value: assignment.value, blobs: [])
        }
        let kind = derivedFact(Assignment(.kind, Item.Kind(suggestedBy: strays).rawValue).automatic, time: 0)
        let marks = Set(purges.flatMap(\.marks) + facts.compactMap(\.mark)).map {
            derivedFact($0.assignment.automatic, time: 0)
        }
        let trash = derivedFact(Entry(target, facts: strays).moveToTrash(at: time), time: time)
        return [
            // With the tombstones and all that they saw, so that no device can hear of the move without its cause.
            Entry(
                subject, facts: facts.filter { $0.rule == .tombstone },
                replacing: seenByPurges.union(strays.map(\.version))),
            Entry(target, facts: strays + marks + [kind, trash]),
        ]
    }
}

extension Item.Kind {
    /// The kind of an item of which only some edits are known.
    init(suggestedBy facts: [Fact]) {
        let isNote = facts.contains { $0.field == Field.original.name && $0.text == Note.mediaType }
        // Attaching a file to a note changes its text too, so a side without text is a card's photo.
        let hasSide = facts.contains {
            Field.attachments.member(in: $0.field).map { Card.sides.contains(FileName($0).stem) } == true
        }
        self = facts.contains(where: \.isSecret) || hasSide && !isNote ? .card : isNote ? .note : .file
    }
}

extension Subject {
    /// Where edits go that a purge of this item had not seen.
    var rescued: Subject {
        Subject(kind: kind, id: Identifier(derivedFrom: Context("rescued item", id: bytes)))
    }
}
