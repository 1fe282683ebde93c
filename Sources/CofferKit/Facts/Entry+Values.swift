import CofferStore

/// The merge rules: what a user sees of an entry.
extension Entry {
    /// The values that stand for a field, the one to show first. More than one is a conflict.
    func standing(_ field: String) -> [Fact] {
        let all = facts.filter { $0.field == field }
        guard all.count > 1 else { return all }
        let rule = all.map(\.rule).max { $0.code < $1.code }
        let users = rule == .highest ? [] : all.filter { !$0.isAutomatic }
        let rivals = users.isEmpty ? all : users
        if rule == .member || rule == .highest {
            return rivals.max { $0.value.lexicographicallyPrecedes($1.value) }.map { [$0] } ?? []
        }
        // Clearing a field yields to a value that it had not seen.
        var distinct: [Fact] = []
        for fact in rivals
        where !fact.isEmpty && !distinct.contains(where: { $0.value == fact.value && $0.blobs == fact.blobs }) {
            distinct.append(fact)
        }
        if distinct.isEmpty { return [rivals[0]] }
        return users.isEmpty || rule == .trash || rule == .tombstone ? [distinct[0]] : distinct
    }

    subscript(field: Field) -> Fact? {
        var only: Int?
        for position in facts.indices where facts[position].field == field.name {
            guard only == nil else { return standing(field.name).first }
            only = position
        }
        return only.map { facts[$0] }
    }

    func text(_ field: Field) -> String? { self[field].flatMap { $0.value.isEmpty ? nil : $0.text } }
    func flag(_ field: Field) -> Bool { self[field]?.isEmpty == false }
    func blob(_ field: Field) -> Blob? { self[field]?.blobs.first }

    func number(_ field: Field) -> Int? {
        self[field].flatMap { fact in try? ByteReader.decode(fact.value) { try $0.int64() } }
    }

    /// The members of a family that have a value.
    func members(of family: Field.Family) -> [String: Fact] {
        var members: [String: Fact] = [:]
        for name in facts.lazy.compactMap({ family.member(in: $0.field) }) {
            if let fact = self[family[name]], !fact.isEmpty { members[name] = fact }
        }
        return members
    }

    var conflictingFields: [String] {
        var seen: Set<String> = []
        let repeated = Set(facts.filter { !$0.isAutomatic && !seen.insert($0.field).inserted }.map(\.field))
        return repeated.filter { standing($0).count > 1 }.sorted()
    }
}
