import CofferStore

/// Which packs a device with a size cap keeps: all text and thumbnails, pinned folders, and then the newest.
enum Holding {
    static func wanted(of packs: [Index.KnownPack], cap: Int?, pinned: Set<ObjectName>) -> Set<ObjectName> {
        let live = packs.filter { !$0.isDead }
        guard var room = cap else { return Set(live.map(\.name)) }
        var wanted: Set<ObjectName> = []
        for pack in live where pack.role == .derived || pinned.contains(pack.name) {
            wanted.insert(pack.name)
            room -= pack.size
        }
        for pack in live.sorted(by: { ($0.time, $0.name) > ($1.time, $1.name) })
        where !wanted.contains(pack.name) && pack.size <= room {
            wanted.insert(pack.name)
            room -= pack.size
        }
        return wanted
    }
}

extension State {
    func wantedPacks(of packs: [Index.KnownPack]) throws -> Set<ObjectName> {
        let record = try syncRecord()
        let pinned = try record.sizeCap == nil ? [] : record.pinnedFolders.flatMap(index.packs(ofFolder:))
        return Holding.wanted(of: packs, cap: record.sizeCap, pinned: Set(pinned))
    }
}
