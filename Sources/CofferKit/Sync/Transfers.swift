import CofferStore
import Synchronization

/// Counts transferred bytes from several threads.
final class TransferMeter: Sendable {
    let monitor: Monitor
    private let meter: Mutex<ByteMeter>

    init(_ monitor: Monitor) {
        self.monitor = monitor
        meter = Mutex(ByteMeter(monitor: monitor, stage: "Syncing", total: 0))
    }

    func begin(_ stage: String, total: Int) {
        meter.withLock { $0 = ByteMeter(monitor: monitor, stage: stage, total: total) }
    }

    func advance(by count: Int) throws { try meter.withLock { try $0.advance(by: count) } }
}

extension Array {
    /// Transfers elements side by side, and hands over the results one at a time. It stops at the first failure.
    func transfer<Result>(_ body: (Element) throws -> Result, then consume: (Element, Result) throws -> Void) throws {
        try withoutActuallyEscaping(body) { body in
            try Threads.inOrder(count, threads: RemoteSession.parallelTransfers) {
                { (self[$0], try body(self[$0])) }
            } consume: {
                try consume($0.0, $0.1)
            }
        }
    }
}
