/// What `Space.sync` did.
public struct SyncReport: Sendable {
    /// How many objects went to remotes.
    public internal(set) var sent = 0
    /// How many came from them.
    public internal(set) var received = 0
    /// How many have still to go to a remote.
    public internal(set) var unsent = 0
    /// How many are named by a fact or half there, and have not arrived.
    public internal(set) var awaited = 0
    /// How many items have a conflict.
    public internal(set) var conflicts = 0
    /// How many packs were left to remotes, because of the size cap.
    public internal(set) var evicted = 0
    /// How many messages were filed from the inbox.
    public internal(set) var mail = 0
    /// The relays on which mail waits.
    var withMail: [String] = []
    /// The remotes that were synced.
    public internal(set) var synced: [String] = []
    /// The remotes that were not, each with the cause.
    public internal(set) var failed: [Skipped] = []
    /// What was found rolled back, altered or incomplete.
    public internal(set) var warnings: [String] = []
    /// Whether content that was sent is damaged on this device.
    public internal(set) var foundDamage = false
    /// Whether the monitor stopped the work. Syncing again carries on.
    public internal(set) var wasCancelled = false
}
