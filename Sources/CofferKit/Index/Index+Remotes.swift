import CofferStore

/// Which packs each remote was last seen to hold. Forgetting it costs one listing.
extension Index {
    /// A pack as a fact describes it.
    struct KnownPack {
        let name: ObjectName
        let isDead: Bool
        let role: Pack.Role
        let size: Int
        /// When it was written, by its writer's clock.
        let time: Int
    }

    /// Those that are not dead, and the dead ones that some remote or a chore still has.
    func packsInPlay() throws -> [KnownPack] {
        try database.all(
            """
            SELECT name, dead, role, size, time FROM packs WHERE NOT dead OR name IN (SELECT pack FROM remote_packs)
                OR row IN (SELECT row FROM chores JOIN entries USING (subject) WHERE chore = ?)
            """, Chore.repack.rawValue
        ) { row in
            KnownPack(
                name: try row.name(0), isDead: row.flag(1),
                role: row.number(2) == Pack.Role.derived.rawValue ? .derived : .originals,
                size: row.number(3), time: row.number(4))
        }
    }

    func packs(on remote: Remote) throws -> Set<ObjectName> {
        Set(try database.all("SELECT pack FROM remote_packs WHERE remote = ?", remote.id) { try $0.name(0) })
    }

    func lastListing(of remote: Remote) throws -> Int? {
        try value(for: "listed \(remote.id)").map { try ByteReader.decode($0) { try $0.int64() } }
    }

    /// - Parameter time: When the remote was listed in full. Nil leaves that as it is.
    func setPacks(_ packs: Set<ObjectName>, on remote: Remote, listedAt time: Int? = nil) throws {
        let old = try self.packs(on: remote)
        guard packs != old || time != nil else { return }
        try database.transaction {
            for name in old.subtracting(packs) {
                try database.run("DELETE FROM remote_packs WHERE remote = ? AND pack = ?", remote.id, name)
            }
            for name in packs.subtracting(old) {
                try database.run("INSERT INTO remote_packs VALUES (?, ?)", remote.id, name)
            }
            if let time { try setValue(ByteWriter.encode { $0.int64(time) }, for: "listed \(remote.id)") }
        }
    }

    /// The items outside the trash whose originals lie in any of these packs.
    func itemRows(in packs: [ObjectName]) throws -> Set<Int> {
        var rows: Set<Int> = []
        for extent in try packs.flatMap({ try entry(.pack($0)).pack?.extents ?? [] }) {
            rows.formUnion(
                try database.all(
                    "SELECT row FROM uses JOIN items USING (row) WHERE blob = ? AND trash IS NULL", extent.blob
                ) { $0.number(0) })
        }
        return rows
    }

    /// The packs that hold the items in or below a folder.
    func packs(ofFolder folder: String) throws -> Set<ObjectName> {
        let blobs = try ids(inOrBelow: folder).flatMap { try entry(.item($0)).blobs }
        return Set(try blobs.flatMap { try locations(of: $0.id, includingDead: false) }.map(\.pack))
    }
}
