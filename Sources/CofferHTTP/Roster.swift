import CHTTPServer
import CofferStore
import Glibc

/// The open connections, by socket. It cuts off those that are too many or too slow.
///
/// A socket leaves the roster before it is closed, and is shut down only under the roster's lock, so a descriptor
/// that has been used again is never hit.
final class Roster: Sendable {
    /// What a connection is waiting for.
    enum Phase {
        case head
        /// The server's own work, which the client cannot hurry.
        case work
        case body
        case reader
    }

    private struct Entry {
        let subscriber: IPAddress
        var deadline: ContinuousClock.Instant?
        var isBusy = false
        var isReading = false
        /// How much the client had taken when it was last credited.
        var taken = 0
    }

    private struct State {
        var entries: [Int32: Entry] = [:]
        var counts: [IPAddress: Int] = [:]
    }

    private let limits: HTTPLimits
    private let state = Shared(State())

    init(_ limits: HTTPLimits) { self.limits = limits }

    var isBusy: Bool { state.update { $0.entries.values.contains(where: \.isBusy) } }
    private var patience: ContinuousClock.Instant { .now + .seconds(limits.idleSeconds) }

    func add(_ socket: Int32, from peer: IPAddress) {
        state.update { state in
            state.entries[socket] = Entry(subscriber: peer.subscriber, deadline: patience)
            state.counts[peer.subscriber, default: 0] += 1
            if state.counts[peer.subscriber, default: 0] > limits.connectionsPerAddress, !limits.proxies.contains(peer)
            {
                shutdown(socket, Int32(SHUT_RDWR))
            }
        }
    }

    func remove(_ socket: Int32) {
        state.update { state in
            guard let subscriber = state.entries.removeValue(forKey: socket)?.subscriber else { return }
            state.counts[subscriber] = state.counts[subscriber].flatMap { $0 > 1 ? $0 - 1 : nil }
        }
    }

    func enter(_ phase: Phase, on socket: Int32) {
        let (deadline, isBusy): (ContinuousClock.Instant?, Bool) =
            switch phase {
            case .head: (patience, false)
            case .work: (nil, true)
            case .body, .reader: (patience, true)
            }
        state.update {
            $0.entries[socket]?.deadline = deadline
            $0.entries[socket]?.isBusy = isBusy
            $0.entries[socket]?.isReading = phase == .reader
        }
    }

    /// Stops the clock while the server deals with part of a body. The part buys time, but none can be saved up.
    func crediting(_ size: Int, to socket: Int32, during work: () -> Void) {
        let left = state.update { $0.entries[socket]?.deadline.take() }.map(ContinuousClock.now.duration)
        work()
        let deadline = left.map { min(.now + $0 + time(for: size), patience) }
        state.update { $0.entries[socket]?.deadline = deadline }
    }

    func cutOffOverdue() {
        let now = ContinuousClock.now
        state.update { state in
            for (socket, entry) in state.entries where entry.isReading {
                state.entries[socket] = credited(entry, on: socket)
            }
            for (socket, entry) in state.entries where entry.deadline ?? now < now {
                shutdown(socket, Int32(SHUT_RDWR))
            }
        }
    }

    /// What a reader has taken buys time in the same way. The kernel is asked, since it sends files by itself. A reader
    /// that has taken all there is waits for the server, and is not behind.
    private func credited(_ entry: Entry, on socket: Int32) -> Entry {
        var (entry, taken) = (entry, entry.taken)
        let isBehind = coffer_http_is_behind(socket, &taken)
        entry.deadline = isBehind ? entry.deadline.map { min($0 + time(for: taken - entry.taken), patience) } : patience
        entry.taken = taken
        return entry
    }

    private func time(for size: Int) -> Duration { .seconds(size) / (limits.slowestPace ?? 1) }
}
