import CofferStore
import CofferTestSupport
import Foundation
import Synchronization

/// Stands before a test's server, and cuts connections once a mebibyte has gone one way.
final class CuttingProxy: Sendable {
    private final class Tally: Sendable {
        let counts = Mutex((connections: 0, cuts: 0))
    }

    private let listener: LoopbackListener
    private let tally = Tally()
    let location: String

    var connections: Int { tally.counts.withLock { $0.connections } }
    var cuts: Int { tally.counts.withLock { $0.cuts } }

    init(before remote: TestRemote, cutting limit: Int) throws {
        listener = try LoopbackListener { [tally] client in
            tally.counts.withLock { $0.connections += 1 }
            let server = try Loopback.connect(to: remote.port)
            let relay: @Sendable (File, File) -> Void = { source, target in
                var total = 0
                while let bytes = source.receive(), target.send(bytes) {
                    total += bytes.count
                    let isCut = tally.counts.withLock { counts in
                        guard total > 1 << 20, counts.cuts < limit else { return false }
                        counts.cuts += 1
                        return true
                    }
                    if isCut { break }
                }
                source.hangUp()
                target.hangUp()
            }
            Thread.detachNewThread { relay(server, client) }
            relay(client, server)
        }
        location = remote.location.replacing("127.0.0.1:\(remote.port)", with: "127.0.0.1:\(listener.port)")
    }
}
