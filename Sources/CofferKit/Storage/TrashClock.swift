import CofferStore

/// Counts the time that has demonstrably passed on this device, so that a jump of the wall clock never empties the
/// trash. It lives in the index: if that is rebuilt the count starts again, which only keeps items longer.
struct TrashClock: Equatable {
    static let day = 86_400_000
    /// Only the wall clock knows how long the machine was off. It is believed up to this much for each restart.
    static let longestBelievedGap = 3 * day

    /// Milliseconds counted so far.
    private(set) var elapsed = 0
    private var bootID: [UInt8]
    private var uptime: Int
    private var wall: Int

    init(_ surroundings: Surroundings) {
        (bootID, uptime, wall) = (surroundings.bootID(), surroundings.uptime(), surroundings.now())
    }

    func advanced(to present: TrashClock) -> TrashClock {
        var next = present
        if present.bootID == bootID && present.uptime >= uptime {
            next.elapsed = elapsed + present.uptime - uptime
        } else {
            // No more than the wall clock allows, or a folder that is moved between machines would count their uptime.
            next.elapsed = elapsed + max(0, min(present.wall - wall, present.uptime + Self.longestBelievedGap))
        }
        return next
    }

    init(from reader: inout ByteReader) throws {
        (elapsed, bootID, uptime, wall) = (
            try reader.int64(), try reader.counted(), try reader.int64(), try reader.int64()
        )
    }

    func encode(to writer: inout ByteWriter) {
        writer.int64(elapsed)
        writer.counted(bootID)
        writer.int64(uptime)
        writer.int64(wall)
    }
}

extension State {
    /// Purges what has been in the trash for the set number of days by both clocks, and says how many items.
    func emptyOldTrash() throws -> Int {
        let database = index.database
        guard try database.one("SELECT 1 FROM trash LIMIT 1", read: { _ in true }) != nil else { return 0 }
        let present = TrashClock(storage.vault.surroundings)
        let earlier = try index.value(for: "trash clock").map { try ByteReader.decode($0, TrashClock.init) }
        let clock = earlier?.advanced(to: present) ?? present
        try database.transaction {
            try index.setValue(ByteWriter.encode(clock.encode), for: "trash clock")
            try database.run("UPDATE trash SET since = ? WHERE since IS NULL", clock.elapsed)
        }
        let span = try Setting.trashDays.number(in: index.entry(.space)) * TrashClock.day
        let expired = try index.ids(
            where: "row IN (SELECT row FROM trash WHERE time <= ? AND since <= ?)", now - span, clock.elapsed - span)
        try write { transaction in
            for id in expired { try transaction.purge(.item(id)) }
        }
        return expired.count
    }
}
