import CofferRelayMessages
import CofferStore
import Glibc

/// Listens to a space's relays for changes, on a thread for each, for as long as it lives.
final class ChangeFeed {
    private struct Listener {
        let remote: Remote
        let hasEnded = Shared(false)
    }

    private let storage: Storage
    private let isChanged = Shared(false)
    private var listeners: [Listener] = []

    init(of storage: Storage) { self.storage = storage }

    deinit { listen(to: []) }

    /// Whether a relay has told of a change since this was last asked.
    func takeChange() -> Bool { isChanged.update { exchange(&$0, with: false) } }

    /// Listens to these from now on, and no others. A failure ends the listening to one until it is named again: the
    /// syncs go on at their interval, and report the cause.
    func listen(to remotes: [Remote]) {
        for listener in listeners where !remotes.contains(where: { $0.id == listener.remote.id }) {
            listener.hasEnded.value = true
        }
        listeners.removeAll { $0.hasEnded.value }
        for remote in remotes where remote.isRelay && !listeners.contains(where: { $0.remote.id == remote.id }) {
            let listener = Listener(remote: remote)
            let monitor = Monitor(isCancelled: { [hasEnded = listener.hasEnded] in hasEnded.value })
            guard let relay = try? storage.open(relay: remote, to: "listen", monitor: monitor) else { continue }
            listeners.append(listener)
            Threads.detach { [isChanged, hasEnded = listener.hasEnded] in
                var known: Int?
                while let cursor = try? relay.cursor(after: known) {
                    // The first answer counts too, for what came between the sync and now.
                    if cursor != known { isChanged.value = true }
                    known = cursor
                    usleep(500_000)  // A relay that always answers at once must not keep this device busy.
                }
                hasEnded.value = true
            }
        }
    }
}
