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
        case reader(of: Int)
    }

    private struct Entry {
        let subscriber: IPAddress
        var deadline: ContinuousClock.Instant?
        var isBusy = false
    }

    private struct State {
        var entries: [Int32: Entry] = [:]
        var counts: [IPAddress: Int] = [:]
    }

    private let limits: HTTPLimits
    private let state = Shared(State())

    init(_ limits: HTTPLimits) { self.limits = limits }

    var count: Int { state.update { $0.entries.count } }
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
            case .body: (patience, true)
            case .reader(let size): (patience + time(for: size), true)
            }
        state.update {
            $0.entries[socket]?.deadline = deadline
            $0.entries[socket]?.isBusy = isBusy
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
            for (socket, entry) in state.entries where entry.deadline ?? now < now {
                shutdown(socket, Int32(SHUT_RDWR))
            }
        }
    }

    private func time(for size: Int) -> Duration { .seconds(size) / (limits.slowestPace ?? 1) }
}
