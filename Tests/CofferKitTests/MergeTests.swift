import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// Properties of merging itself, over seeded histories of devices that edit one item and hear of each other late.
struct MergeTests {
    let subject = Subject.item(.random())

    func history(seed: Int) -> [Entry] {
        var random = SeededGenerator(seed: seed)
        var (views, writes) = ([Entry](repeating: Entry(subject), count: 3), [Entry]())
        let fields = [
            Field.title, .folder, Field.tags["a"], Field.marks["m"], Field(name: "new", rule: .init(code: 77)), .trash,
        ]
        for _ in 0..<25 {
            let device = random.number(below: 3)
            if !writes.isEmpty { views[device] = views[device].merged(with: random.pick(writes)) }
            let field = random.number(below: 40) == 0 ? .tombstone : random.pick(fields)
            let value =
                field.rule == .trash
                ? views[device].moveToTrash(at: 0).value : noise(random.number(below: 2), seed: random.number(below: 3))
            let version = Fact.Version(bytes: noise(16, seed: random.number(below: .max))) ?? .zero
            let fact = Fact(
                version: version, field: field.name, rule: field.rule, isAutomatic: random.number(below: 4) == 0,
                time: random.number(below: 9), writer: .zero, value: value, blobs: [])
            let seen = views[device].facts.filter { $0.field == field.name || field.rule == .tombstone }
            writes.append(Entry(subject, facts: [fact], replacing: Set(seen.map(\.version))))
            views[device] = views[device].merged(with: writes[writes.count - 1])
        }
        return writes
    }

    func merge(_ entries: [Entry]) -> Entry { entries.reduce(Entry(subject)) { $0.merged(with: $1) } }

    @Test(arguments: 0..<40)
    func orderRepetitionAndGroupingChangeNothing(seed: Int) throws {
        let writes = history(seed: seed)
        let expected = merge(writes)
        #expect(!expected.facts.isEmpty)
        var random = SeededGenerator(seed: seed + 1000)
        for _ in 0..<5 {
            let shuffled = (writes + writes.shuffled(using: &random).prefix(9)).shuffled(using: &random)
            #expect(merge(shuffled) == expected)
            let groups = shuffled.batches(of: 1 + random.number(below: 9)).map(merge)
            #expect(try merge(groups.map { try Entry(decoding: $0.encoded) }) == expected)
        }
    }

    @Test(arguments: 0..<40)
    func noTextOfAUsersGoesUnlessSomeoneSawIt(seed: Int) {
        let writes = history(seed: seed)
        let (merged, seen) = (merge(writes), Set(writes.flatMap(\.replaced)))
        let kept = merged.isPurged ? merged.rescue.last ?? merged : merged
        for fact in writes.flatMap(\.facts)
        where fact.rule == .choice && !fact.isAutomatic && !fact.isEmpty && !seen.contains(fact.version) {
            #expect(kept.standing(fact.field).contains { $0.value == fact.value })
        }
    }

    @Test func theHighestCounterOrMarkWinsWhoeverWroteIt() {
        let counter = Field(name: "counter", rule: .highest)
        let facts = [Assignment(counter, 255), Assignment(counter, 256).automatic].map {
            Author(.random()).fact($0, about: subject, at: 0)
        }
        #expect(Entry(subject, facts: facts).number(counter) == 256)
    }
}
