import CofferKit
import CofferPeers
import CofferStore

extension Space {
    /// Lets this space's other devices sync with this one directly, until cancelled. It refuses everyone else.
    package func serve(
        on listener: Listener, isCancelled: @escaping @Sendable () -> Bool,
        didRefuse: @escaping @Sendable (String) -> Void
    ) throws {
        let failure = Shared<(any Error)?>(nil)
        @Sendable func admits(_ key: [UInt8]) -> Bool {
            do {
                return try peerKeys().contains(key)
            } catch {
                failure.value = error
                return false
            }
        }
        PeerServer.serve(
            try ServedObjects(self), on: listener, staticKey: try identity().secret, admits: admits,
            isCancelled: { isCancelled() || failure.value != nil },
            didFinish: { self.tidy() }, didRefuse: { if failure.value == nil { didRefuse($0) } })
        if let error = failure.value { throw error }
    }
}
