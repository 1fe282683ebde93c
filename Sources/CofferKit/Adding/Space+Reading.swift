import CofferReader
import CofferStore

/// What `Space.read` did.
public struct ReadReport: Sendable {
    /// The items that were read in full.
    public internal(set) var read: [Item] = []
    /// The items that were not, by id, each with the reason.
    public internal(set) var skipped: [Skipped] = []
    /// Whether an original was found damaged.
    public internal(set) var foundDamage = false
    /// Whether the monitor stopped the work. Doing the same again carries on.
    public internal(set) var wasCancelled = false
}

extension Space {
    /// Reads text and makes thumbnails, in sandboxed workers.
    ///
    /// - Parameter ids: The items to read again, or nil for all outside the trash that are unread.
    /// - Parameter password: The password of locked PDFs. It is not kept.
    public func read(_ ids: [Item.ID]? = nil, password: [UInt8]? = nil, monitor: Monitor = Monitor()) throws
        -> ReadReport
    {
        let chosen = try withState { state in
            try state.requireWritable()
            return try ids ?? state.index.ids(where: "unread AND trash IS NULL")
        }
        defer { storage.tidy() }
        return try withPublicErrors { try read(chosen, password: password, monitor: monitor) { _ in true } }
    }

    func read(
        _ ids: [Item.ID], password: [UInt8]?, listsItems: Bool = true, monitor: Monitor,
        where isWanted: (ItemRecord) -> Bool
    ) throws
        -> ReadReport
    {
        let unique = ids.withoutRepeats()
        let (wanted, settings) = try storage.read { index in
            (try unique.filter { try index.record($0).map(isWanted) ?? false }, try index.entry(.space))
        }
        guard !wanted.isEmpty else { return ReadReport() }
        let left = try unpackMail(among: wanted, settings: settings, monitor: monitor)
        let run = ReadingRun(
            wanted.filter { left[$0] == nil }, in: storage, reader: try vault.makeReader(), settings: settings,
            password: password, listsItems: listsItems, monitor: monitor)
        var report = try run.perform()
        report.add(left)
        if !report.wasCancelled { vault.surroundings.didRead(self, wanted, monitor) }
        return report
    }
}
