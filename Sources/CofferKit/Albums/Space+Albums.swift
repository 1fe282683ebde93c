/// Albums. An item can be in any number, and `/` nests them. A name is matched without regard to case or accents,
/// unless it fits exactly.
extension Space {
    /// Each album, and how many items outside the trash are in or below it.
    public func albums() throws -> [String: Int] { try withState { try $0.index.albums(under: $0.rules) } }

    /// Makes an empty album, unless it is there already. Returns its name as it is spelt.
    @discardableResult
    public func createAlbum(_ name: String) throws -> String {
        try change { try $0.keepAlbum($0.spelling(ofAlbum: name)) }
    }

    /// Puts items into an album, which is made if need be.
    @discardableResult
    public func add(_ ids: [Item.ID], toAlbum name: String) throws -> [Item] {
        try change { transaction in
            let album = try transaction.keepAlbum(transaction.spelling(ofAlbum: name))
            return try transaction.update(ids) { _ in [Assignment(Field.albums[album], true)] }
        }
    }

    /// Takes items out of an album and those below it. The albums stay. Returns the items that were in them.
    @discardableResult
    public func remove(_ ids: [Item.ID], fromAlbum name: String) throws -> [Item] {
        try change { transaction in
            let tops = try transaction.existingAlbums(name)
            func left(by record: ItemRecord) -> [String] { record.albums.filter { $0.isAlbum(inOrBelow: tops) } }
            let records = try ids.map(transaction.record).filter { !left(by: $0).isEmpty }
            for album in Set(records.flatMap(left)) { try transaction.keepAlbum(album) }
            return try transaction.update(records.map(\.id)) {
                left(by: $0).map { Assignment(Field.albums[$0], false) }
            }.filter { !$0.isWithheld }
        }
    }

    /// Renames or moves an album with those below it, merging it into one that has the new name. Returns their items.
    @discardableResult
    public func renameAlbum(_ old: String, to new: String) throws -> [Item] {
        let depth = Label.components(ofFolder: try Label.album(old)).count
        return try change { transaction in
            let top = try transaction.spelling(ofAlbum: new, ignoring: transaction.existingAlbums(old))
            return try transaction.replaceAlbum(old) {
                try Label.album(([top] + Label.components(ofFolder: $0).dropFirst(depth)).joined(separator: "/"))
            }
        }
    }

    /// Removes an album and those below it. Their items stay in the space, and are returned.
    @discardableResult
    public func removeAlbum(_ name: String) throws -> [Item] {
        try change { try $0.replaceAlbum(name) { _ in nil } }
    }
}

extension Transaction {
    /// Lets an album outlast its items.
    @discardableResult
    fileprivate func keepAlbum(_ name: String) throws -> String {
        try set([Assignment(Field.albums[name], true)], on: .space)
        return name
    }

    /// A new name takes the case of the albums that are there, as far down as they go.
    fileprivate func spelling(ofAlbum typed: String, ignoring tops: [String] = []) throws -> String {
        let known = try index.albums().keys.filter { !$0.isAlbum(inOrBelow: tops) }.sorted()
        return Label.components(ofFolder: try Label.album(typed)).reduce("") { above, last in
            let name = above.isEmpty ? last : above + "/" + last
            return known.contains(name) ? name : known.first { $0.lowercased() == name.lowercased() } ?? name
        }
    }

    fileprivate func existingAlbums(_ typed: String) throws -> [String] {
        let found = try index.albums().keys.sorted().spellings(of: Label.album(typed))
        guard !found.isEmpty else {
            throw CofferError(.notFound, "there is no album \"\(typed)\". See `coffer album ls`.")
        }
        return found
    }

    /// Gives each album in or below one a new name, or none.
    fileprivate func replaceAlbum(_ typed: String, by new: (String) throws -> String?) throws -> [Item] {
        let tops = try existingAlbums(typed)
        func changes(to entry: Entry) throws -> [Assignment] {
            let old = entry.members(of: Field.albums).keys.filter { $0.isAlbum(inOrBelow: tops) }
            let added = Set(try old.compactMap(new))
            return old.filter { !added.contains($0) }.map { Assignment(Field.albums[$0], false) }
                + added.map { Assignment(Field.albums[$0], true) }
        }
        try set(changes(to: entry(.space)), on: .space)
        let ids = try index.ids(inOrBelowAlbum: Label.album(typed)).filter {
            try !changes(to: entry(.item($0))).isEmpty
        }
        return try update(ids) { try changes(to: $0.entry) }.filter { !$0.isWithheld }
    }
}

extension String {
    fileprivate func isAlbum(inOrBelow tops: [String]) -> Bool {
        Label.lineage(of: self).contains(where: tops.contains)
    }
}
