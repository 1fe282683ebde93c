/// Watches long work, and can stop it. Work that is stopped keeps what it had finished.
public struct Monitor: Sendable {
    /// How far one stage of the work has come.
    public struct Progress: Sendable, Equatable {
        /// What is being done, as one word such as "Storing".
        public let stage: String
        /// Whether the numbers count bytes. Otherwise they count items.
        public let countsBytes: Bool
        /// How much is done. Part of an item may be.
        public let done: Double
        /// How much there is in all.
        public let total: Int

        package init(stage: String, countsBytes: Bool, done: Double, total: Int) {
            (self.stage, self.countsBytes, self.done, self.total) = (stage, countsBytes, done, total)
        }
    }

    package let onProgress: @Sendable (Progress) -> Void
    package let isCancelled: @Sendable () -> Bool

    /// Both closures are called often, from any thread.
    public init(
        onProgress: @escaping @Sendable (Progress) -> Void = { _ in },
        isCancelled: @escaping @Sendable () -> Bool = { false }
    ) {
        (self.onProgress, self.isCancelled) = (onProgress, isCancelled)
    }

    package func checkCancellation() throws {
        if isCancelled() { throw CofferError.cancelled }
    }
}

/// Counts bytes for a monitor.
struct ByteMeter {
    let monitor: Monitor
    let stage: String
    let total: Int
    var done = 0 {
        didSet { monitor.onProgress(.init(stage: stage, countsBytes: true, done: Double(done), total: total)) }
    }

    /// Throws if the work is to stop.
    mutating func advance(by count: Int) throws {
        done += count
        try monitor.checkCancellation()
    }
}
