extension Transaction {
    /// Gives a document what its text suggests. All of it is automatic, so none of it replaces a value of the user's.
    ///
    /// - Parameter learns: Whether it also gets the tags and the folder of documents like it.
    func file(_ id: Item.ID, pages: [String], learns: Bool = true) throws {
        let record = try record(id)
        guard record.kind == .document, record.text != nil, let today = try filingDay() else { return }
        let filing = Filing(pages: pages, today: today)
        let texts: [(Field, String?)] = [
            (Field.type, filing.type.rawValue), (.date, filing.date?.description),
            (.expires, filing.expires?.description),
            (.suggestedTitle, filing.title),
        ]
        let marks = try rules.policy.marks(of: record.entry)
        try set(
            texts.compactMap { field, text in text.map { Assignment(field, $0.composed).automatic } }, on: .item(id))
        if learns {
            let start = pages.prefix(4).map { $0.prefix(4000) }.joined(separator: "\n")
            try set(
                index.learnedFiling(for: self.record(id), text: start, under: rules.policy).map(\.automatic),
                on: .item(id))
        }
        // A second reading may find another type, and filing only ever adds protection.
        try keep(marks, on: id)
    }

    /// Protects an item that has an attachment which, as a document of its own, would be protected by its type.
    func protect(_ id: Item.ID, ifCalledForBy attachments: [[String]]) throws {
        guard !attachments.isEmpty, let today = try filingDay() else { return }
        let types = try rules.policy.types
        guard attachments.contains(where: { types.contains(Filing(pages: $0, today: today).type.rawValue) }) else {
            return
        }
        try keep([.protected], on: id)
    }

    /// Nil if filing is turned off.
    private func filingDay() throws -> CalendarDate? {
        Setting.filing.value(in: try entry(.space)) == "on" ? CalendarDate(Timestamp.day(now)) : nil
    }
}

extension Space {
    /// The IDs and contracts that have an end date, and any item that the user gave one, the earliest first. Those that
    /// have ended are among them.
    ///
    /// - Parameter last: The latest end date to list.
    public func expiring(until last: CalendarDate? = nil) throws -> [Item] {
        try withState { state in
            try state.noteWithheld("This leaves out")
            return try state.listing(of: state.index.ids(where: "row IN (SELECT row FROM ends) AND trash IS NULL"))
        }.filter {
            !$0.automaticFields.contains(Field.expires.name) || $0.type?.folded == "id" || $0.type?.folded == "contract"
        }.compactMap { item in item.expires.map { (item, $0) } }.filter { $1 <= last ?? $1 }.sorted { $0.1 < $1.1 }.map(
            \.0)
    }
}
