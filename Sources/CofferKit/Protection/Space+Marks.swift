/// Marking items and folders. Taking a mark away needs whatever opening the item would.
extension Space {
    /// Gives items a mark of their own, which stays wherever they are filed.
    @discardableResult
    public func mark(_ ids: [Item.ID], as mark: Mark = .protected) throws -> [Item] {
        try change { transaction in
            transaction.audit(AuditEvent(.mark, ["as": mark.description], items: ids))
            return try transaction.update(ids) { _ in [mark.assignment] }
        }
    }

    /// Takes a mark from items, or from none: one that comes from a folder or a type cannot be taken from one item.
    /// `protected` also stands for a password that a copy has from its source's folder.
    @discardableResult
    public func unmark(_ ids: [Item.ID], _ mark: Mark = .protected) throws -> [Item] {
        func isMeant(_ other: Mark) -> Bool { other == mark || mark == .protected && other.isPassword }
        return try change { transaction in
            for record in try ids.map(transaction.record) {
                let marks = try transaction.rules.policy.marks(of: record.entry)
                try transaction.rules.require(
                    marks.filter { isMeant($0) || $0.withholds }, to: "unmark \(record.label)")
            }
            let items = try transaction.update(ids) { record in
                Set(record.entry.facts.compactMap(\.mark)).filter(isMeant).map {
                    Assignment(Field.marks[$0.stored], false)
                }
            }
            guard
                let kept = try items.first(where: { $0.marks.contains(where: isMeant) }).map({
                    try transaction.record($0.id)
                })
            else { return items }
            let byFolder = try transaction.rules.policy.marks(ofFolder: kept.folder).contains(where: isMeant)
            throw CofferError(
                .refused,
                "\(kept.label) has that mark from its "
                    + (byFolder
                        ? "folder. Move it, or unmark the folder."
                        : "type. Change that with `coffer edit --type`, or the setting protect.types.")
                    + " Nothing was changed.")
        }
    }

    /// Marks whatever is or comes to be in or below a folder, which need not exist yet.
    public func mark(folder: String, as mark: Mark = .protected) throws {
        let folder = try Label.markable(folder)
        let warning = try withState { try $0.warningOfEmpty(folder: folder) }
        try change { transaction in
            try transaction.set([Assignment(.mark(mark, onFolder: folder), true)], on: .space)
            transaction.audit(AuditEvent(.mark, ["as": mark.description], hashing: ["folder": folder.folded]))
        }
        if let warning { notify(warning) }
    }

    /// Takes a mark from the folder that has it.
    public func unmark(folder: String, _ mark: Mark = .protected) throws {
        try change { try $0.unmark(folder: folder, lacking: "is not marked as \(mark)") { $0 == mark } }
    }

    /// The folders that have marks of their own. It needs the passphrase again.
    public func markedFolders() throws -> [String: [Mark]] {
        try withState { state in
            try state.rules.require([.protected], to: "list the marked folders")
            return Dictionary(grouping: try state.index.entry(.space).folderMarks, by: \.folder).mapValues {
                $0.map(\.mark).sorted()
            }
        }
    }
}

extension Transaction {
    func unmark(folder: String, lacking problem: String, asks: Bool = true, where isMeant: (Mark) -> Bool) throws {
        let folder = try Label.markable(folder)
        let found = try entry(.space).folderMarks.filter { isMeant($0.mark) && $0.folder.folded == folder.folded }
        if asks { try rules.require(found.isEmpty ? [.protected] : Set(found.map(\.mark)), to: "unmark \"\(folder)\"") }
        guard let first = found.first else { throw CofferError(.notFound, "the folder \"\(folder)\" \(problem).") }
        try set(found.map { Assignment(.mark($0.mark, onFolder: $0.folder), false) }, on: .space)
        audit(AuditEvent(.unmark, ["as": first.mark.description], hashing: ["folder": folder.folded]))
    }

    /// Gives a folder's new name the marks of the old one, and of those below it. The old names keep theirs, for what
    /// another device may be putting there.
    func copyMarks(ofFolder old: String, to new: String) throws {
        let depth = Label.components(ofFolder: old).count
        let copies = try entry(.space).folderMarks.filter {
            Label.lineage(of: $0.folder.folded).contains(old.folded)
        }.map {
            (
                mark: $0.mark,
                folder: try Label.folder(
                    ([new] + Label.components(ofFolder: $0.folder).dropFirst(depth)).joined(separator: "/"))
            )
        }
        try set(
            copies.filter { !$0.folder.isEmpty }.map { Assignment(.mark($0.mark, onFolder: $0.folder), true) },
            on: .space)
    }
}

extension Label {
    static func markable(_ typed: String) throws -> String {
        let folder = try folder(typed)
        guard !folder.isEmpty else { throw CofferError(.invalid, "name a folder. The top of a space takes no mark.") }
        return folder
    }
}
