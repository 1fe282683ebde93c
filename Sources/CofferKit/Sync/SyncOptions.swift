/// How to sync.
public struct SyncOptions: Sendable {
    /// The remotes to sync with, or none for all.
    public var remotes: [String] = []
    /// Whether a remote that has lost everything is filled again. Otherwise it is taken to be unmounted.
    public var refills = false
    /// Whether nobody asked for this sync. If it has nothing to send, it then writes no checkpoint.
    package var isAutomatic = false
    /// Whether to change nothing on the remotes.
    package var onlyReceives = false
    /// Whether to fetch no pack.
    package var onlyFacts = false

    /// Syncs with every remote.
    public init() {}
}
