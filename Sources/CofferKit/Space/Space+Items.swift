/// Finding items.
extension Space {
    /// Lists items, in the order in which they were added unless the filter has a query.
    public func items(_ filter: ItemFilter = ItemFilter()) throws -> [Item] {
        let query = try filter.query.map(Query.checked)
        return try withState { state in
            let index = state.index
            // Choosing by text that is not all there could pick the wrong items, through an exclusion.
            if query?.looksAtText == true, try index.retryMissingText(from: state.store) > 0 {
                throw CofferError(
                    .damaged,
                    "some items' text is damaged or has not arrived. Run `coffer sync` or `coffer verify --repair`.")
            }
            let rules = try state.rules
            if query != nil || filter.filters.count > (filter.kind == nil ? 0 : 1) {
                try state.noteWithheld(inTrash: filter.inTrash, "This goes only by the title of")
            }
            let items = try index.rows(matching: query, and: filter.filters, inTrash: filter.inTrash, under: rules)
                .compactMap {
                    try index.record(row: $0).map(rules.listing)
                }
            return filter.order == .taken ? items.sortedByTimeTaken() : items
        }
    }

    /// The item with that id, in the trash or not.
    public func item(_ id: Item.ID) throws -> Item {
        try withState { try $0.rules.listing($0.index.existingRecord(id)) }
    }

    /// The item with all of its details. Unlike `item`, it throws `locked` if they are withheld, and is audited.
    public func open(_ id: Item.ID) throws -> Item {
        try withState { try $0.open($0.index.existingRecord(id), by: .viewing).item }
    }

    /// The item that a user means by an id, a title, a file name or the start of an id, tried in that order.
    ///
    /// - Parameter preferringTrash: Which side wins when the name fits items both in and out of the trash.
    /// - Parameter kind: The kind that wins when the name fits several.
    public func item(named name: String, preferringTrash: Bool = false, preferring kind: Item.Kind? = nil) throws
        -> Item
    {
        try withState { state in
            let index = state.index
            var candidates = try state.listing(of: Item.ID(name).map { [$0] } ?? [])
            if candidates.isEmpty {
                let named = try index.ids(named: name)
                candidates = try state.listing(of: named.isEmpty ? index.ids(withStem: name) : named)
                    .narrowed { $0.kind == kind }
                    .narrowed { ($0.trashed != nil) == preferringTrash }
                    .narrowed { $0.title == name || $0.name == name }
            }
            if candidates.isEmpty { candidates = try state.listing(of: Array(index.ids(withPrefix: name).prefix(21))) }
            guard let first = candidates.first else {
                if state.health.mayLackFacts, let damage = state.health.damage {
                    throw CofferError(.damaged, "no item that can be read is called \"\(name)\": \(damage)")
                }
                throw CofferError(.notFound, "no item is called \"\(name)\". Try `coffer search` or `coffer ls`.")
            }
            guard candidates.count == 1 else {
                let lines = candidates.prefix(20).map { item in
                    let place =
                        item.isWithheld
                        ? "protected" : [item.folder, item.name ?? ""].filter { !$0.isEmpty }.joined(separator: "/")
                    return "\n  \(item.id)  \(item.title)  (\(place.isEmpty ? "in no folder" : place))"
                }
                let more = candidates.count > 20 ? "\n  and more" : ""
                throw CofferError(.ambiguous, "\"\(name)\" fits several items. Use an id:\(lines.joined())\(more)")
            }
            return first
        }
    }

    /// Each tag, and how many items outside the trash have it.
    public func tags() throws -> [String: Int] { try counts(of: .tag) }

    /// Each type, and how many items outside the trash have it.
    public func types() throws -> [String: Int] { try counts(of: .type) }

    /// Each folder, and how many items outside the trash are in or below it.
    public func folders() throws -> [String: Int] {
        var counts: [String: Int] = [:]
        for (folder, count) in try self.counts(of: .folder) {
            let names = Label.components(ofFolder: folder)
            for depth in names.indices { counts[names[...depth].joined(separator: "/"), default: 0] += count }
        }
        return counts
    }

    private func counts(of grouping: Index.Grouping) throws -> [String: Int] {
        try withState { state in
            try state.noteWithheld("This leaves out")
            return try state.index.counts(of: grouping, under: state.rules)
        }
    }
}
