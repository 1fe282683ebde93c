import CofferStore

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
            let items = try index.rows(matching: query, and: filter.filters, inTrash: filter.inTrash).compactMap {
                try index.record(row: $0)?.release(by: .listing).item
            }
            return filter.order == .taken ? items.sortedByTimeTaken() : items
        }
    }

    /// The item with that id, in the trash or not.
    public func item(_ id: Item.ID) throws -> Item {
        try withState { try $0.index.existingRecord(id).release(by: .listing).item }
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
            var candidates = try index.listing(of: Item.ID(name).map { [$0] } ?? [])
            if candidates.isEmpty {
                let named = try index.ids(named: name)
                candidates = try index.listing(of: named.isEmpty ? index.ids(withStem: name) : named)
                    .narrowed { $0.kind == kind }
                    .narrowed { ($0.trashed != nil) == preferringTrash }
                    .narrowed { $0.title == name || $0.name == name }
            }
            if candidates.isEmpty { candidates = try index.listing(of: Array(index.ids(withPrefix: name).prefix(21))) }
            guard let first = candidates.first else {
                if state.health.mayLackFacts, let damage = state.health.damage {
                    throw CofferError(.damaged, "no item that can be read is called \"\(name)\": \(damage)")
                }
                throw CofferError(.notFound, "no item is called \"\(name)\". Try `coffer search` or `coffer ls`.")
            }
            guard candidates.count == 1 else {
                let lines = candidates.prefix(20).map { item in
                    "\n  \(item.id)  \(item.title)  (\(item.folder.isEmpty ? "" : item.folder + "/")\(item.name ?? ""))"
                }
                let more = candidates.count > 20 ? "\n  and more" : ""
                throw CofferError(.ambiguous, "\"\(name)\" fits several items. Use an id:\(lines.joined())\(more)")
            }
            return first
        }
    }

    /// Each tag, and how many items outside the trash have it.
    public func tags() throws -> [String: Int] { try withState { try $0.index.counts(of: .tag) } }

    /// Each type, and how many items outside the trash have it.
    public func types() throws -> [String: Int] { try withState { try $0.index.counts(of: .type) } }

    /// Each folder, and how many items outside the trash are in or below it.
    public func folders() throws -> [String: Int] {
        var counts: [String: Int] = [:]
        for (folder, count) in try withState({ try $0.index.counts(of: .folder) }) {
            let names = Label.components(ofFolder: folder)
            for depth in names.indices { counts[names[...depth].joined(separator: "/"), default: 0] += count }
        }
        return counts
    }
}

extension Array {
    /// The elements that are preferred, or all if none is.
    func narrowed(to isPreferred: (Element) -> Bool) -> [Element] {
        contains(where: isPreferred) ? filter(isPreferred) : self
    }
}
