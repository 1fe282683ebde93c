import CofferStore

/// Which segments the index has taken in.
extension Index {
    /// A segment that has been seen, and that no other replaces.
    struct KnownSegment {
        /// Changes when any of its files does.
        var stamp: [UInt8]
        /// All of its facts are in the index.
        var isWhole: Bool
        /// A copy was intact when last read.
        var isIntact: Bool
        var parents: Set<Segment.ID>
    }

    func segments() throws -> [Segment.ID: KnownSegment] {
        var segments: [Segment.ID: KnownSegment] = [:]
        try database.forEach("SELECT id, stamp, whole, intact, parents FROM segments") { row in
            segments[try row.id(0)] = KnownSegment(
                stamp: row.bytes(1), isWhole: row.flag(2), isIntact: row.flag(3),
                parents: try ByteReader.decode(row.bytes(4)) { try $0.ids() })
        }
        return segments
    }

    func remember(_ segment: KnownSegment, as id: Segment.ID) throws {
        try database.run(
            "REPLACE INTO segments VALUES (?, ?, ?, ?, ?)", id, segment.stamp, segment.isWhole, segment.isIntact,
            ByteWriter.encode { $0.ids(segment.parents) })
    }

    /// Notes that an intact segment replaces these.
    func retire(_ ids: Set<Segment.ID>) throws {
        for id in ids {
            try database.run("INSERT OR IGNORE INTO retired VALUES (?)", id)
            try database.run("DELETE FROM segments WHERE id = ?", id)
        }
    }

    func isRetired(_ id: Segment.ID) throws -> Bool {
        try database.one("SELECT 1 FROM retired WHERE id = ?", id) { _ in true } ?? false
    }

    func retiredSegments() throws -> Set<Segment.ID> {
        Set(try database.all("SELECT id FROM retired") { try $0.id(0) })
    }
}
