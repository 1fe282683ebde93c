/// Which marks a space gives its items. It does no I/O. Of values that were set on two devices at once, the stricter holds.
struct Policy: Equatable {
    /// Folded.
    let types: Set<String>
    /// By folded path. They hold for everything below too.
    private(set) var folders: [String: Set<Mark>] = [:]
    /// How long protected items stay open.
    let seconds: Int
    private let passwords: Set<Mark>

    init(_ space: Entry) {
        func values(of setting: Setting) -> [String] {
            let all = space.facts.filter { $0.field == setting.field.name }.map {
                setting.spell($0.text) ?? setting.standard
            }
            return all.isEmpty ? [setting.standard] : all
        }
        types = Set(values(of: .protectedTypes).flatMap(Setting.list))
        seconds = values(of: .protectedTime).compactMap(Setting.seconds).min() ?? 1
        for (mark, folder) in space.folderMarks { folders[folder.folded, default: []].insert(mark) }
        passwords = Set(folders.values.joined().filter(\.isPassword))
    }

    /// What the index must be told of when it changes.
    var fingerprint: [UInt8] {
        Array("\(types.sorted()) \(folders.map { "\($0) \($1.map(\.stored).sorted())" }.sorted())".utf8)
    }

    func marks(of item: Entry) -> Set<Mark> {
        var marks = standing(item.facts.compactMap(\.mark))
        if values(of: .type, in: item).contains(where: { types.contains($0.folded) }) { marks.insert(.protected) }
        if !folders.isEmpty {
            for folder in values(of: .folder, in: item) { marks.formUnion(self.marks(ofFolder: folder)) }
        }
        return marks
    }

    /// What marks that were stored earlier count as now. A copy outlives the password of the folder that it came from.
    func standing(_ marks: [Mark]) -> Set<Mark> {
        Set(marks.map { $0.isPassword && !passwords.contains($0) ? .protected : $0 })
    }

    func marks(ofFolder folder: String) -> Set<Mark> {
        Set(Label.lineage(of: folder.folded).flatMap { folders[$0] ?? [] })
    }

    /// Every side of a conflict counts, and so does every guess while the user has chosen nothing.
    private func values(of field: Field, in item: Entry) -> [String] {
        item.facts.filter { $0.field == field.name }.narrowed { !$0.isAutomatic }.map(\.text)
    }
}

extension Field {
    static func mark(_ mark: Mark, onFolder folder: String) -> Field { folderMarks["\(mark.stored):\(folder)"] }
}

extension Entry {
    /// Of the space, with each folder as it was spelt.
    var folderMarks: [(mark: Mark, folder: String)] {
        members(of: Field.folderMarks).keys.sorted().compactMap { name in
            let parts = name.utf8.split(separator: UInt8(ascii: ":"), maxSplits: 1).map {
                String(decoding: $0, as: UTF8.self)
            }
            return parts.count == 2 ? (Mark(stored: parts[0]), parts[1]) : nil
        }
    }
}
