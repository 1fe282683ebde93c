import CofferStore

extension Entry {
    /// What a pack's entry says that it holds.
    var pack: Pack? { self[.contents].flatMap { try? ByteReader.decode($0.value, Pack.init) } }
}

/// Where blobs are, and which are live.
extension Index {
    func updatePack(_ entry: Entry, row: Int) throws {
        guard let pack = entry.pack else { return }
        try database.run(
            "REPLACE INTO packs VALUES (?, ?, ?, ?, ?, ?)", row, pack.name, entry.flag(.dead), Int(pack.role.rawValue),
            pack.size, entry[.contents]?.time)
        for (blob, location) in pack.locations {
            try database.run(
                "INSERT OR IGNORE INTO extents VALUES (?, ?, ?, ?, ?)", blob, row, location.offset,
                location.range.lowerBound, location.range.count)
        }
        try add(.repack, for: entry.subject)
    }

    func updateUses(from old: [Blob], to new: [Blob], of row: Int) throws {
        let (old, new) = (Set(old.map(\.id)), Set(new.map(\.id)))
        for blob in new.subtracting(old) { try database.run("INSERT INTO uses VALUES (?, ?)", blob, row) }
        for blob in old.subtracting(new) {
            try database.run("DELETE FROM uses WHERE blob = ? AND row = ?", blob, row)
            for location in try locations(of: blob) { try add(.repack, for: .pack(location.pack)) }
        }
    }

    /// Those in packs that are not dead come first.
    func locations(of blob: Blob.ID, includingDead: Bool = true) throws -> [BlobLocation] {
        try database.all(
            """
            SELECT name, offset, start, count, dead FROM extents JOIN packs ON packs.row = pack
            WHERE blob = ? AND dead <= ? ORDER BY dead, pack
            """, blob, includingDead
        ) {
            BlobLocation(
                pack: try $0.name(0), offset: $0.number(1), range: $0.number(2)..<$0.number(2) + $0.number(3),
                isDead: $0.flag(4))
        }
    }

    func isLive(_ blob: Blob.ID) throws -> Bool {
        try database.one("SELECT 1 FROM uses WHERE blob = ? LIMIT 1", blob) { _ in true } ?? false
    }

    /// The blob with its key, if a live fact lists it.
    func liveBlob(_ id: Blob.ID) throws -> Blob? {
        try database.one("SELECT body FROM uses JOIN entries USING (row) WHERE blob = ? LIMIT 1", id) {
            try Entry(decoding: $0.bytes(0))
        }?.blobs.first { $0.id == id }
    }

    /// Has the next upkeep look at every pack again.
    func reconsiderPacks() throws {
        try database.transaction {
            for name in try packNames(includingDead: true) { try add(.repack, for: .pack(name)) }
        }
    }

    func packNames(includingDead: Bool) throws -> [ObjectName] {
        try database.all("SELECT name FROM packs WHERE dead <= ?", includingDead) { try $0.name(0) }
    }
}
