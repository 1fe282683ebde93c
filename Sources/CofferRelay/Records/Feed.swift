import CofferRelayMessages
import CofferStore
import Glibc

/// Wakes this node's requests that wait for an account to change.
final class Feed: Sendable {
    private typealias Bell = Waitable<Bool>

    private let bells = Shared<[String: [Bell]]>([:])
    private let isClosed = Shared(false)

    var waiting: Int { bells.update { $0.values.reduce(0) { $0 + $1.count } } }

    func wake(_ account: String) { ring(bells.update { $0[account] ?? [] }) }

    /// Ends every wait, now and later.
    func close() {
        isClosed.value = true
        wakeAll()
    }

    /// Reads the cursor now and after each change, until it differs from `known` or the time is up.
    func cursor(of account: String, after known: Int?, seconds: Int, read: () throws -> Int) rethrows -> Int {
        let (bell, deadline) = (Bell(false), ContinuousClock.now + .seconds(seconds))
        bells.update { $0[account, default: []].append(bell) }
        defer {
            bells.update { bells in
                let others = bells[account, default: []].filter { $0 !== bell }
                bells[account] = others.isEmpty ? nil : others
            }
        }
        while true {
            let (cursor, left) = (try read(), Int(ContinuousClock.now.duration(to: deadline) / .milliseconds(1)))
            guard cursor == known, left > 0, !isClosed.value else { return cursor }
            _ = bell.wait(milliseconds: left) { hasRung -> Bool? in
                defer { hasRung = false }
                return hasRung ? true : nil
            }
        }
    }

    /// Passes on what other nodes announce, until the feed is closed.
    func follow(postgres url: String) {
        var isDown = false
        while !isClosed.value {
            do {
                let session = try PostgresSession(url)
                try session.listen()
                isDown = false
                wakeAll()  // Whatever was announced in between is lost.
                while !isClosed.value { try session.announcements(within: 200).forEach(wake) }
            } catch {
                if !isDown { Log.note("listening for other nodes failed: \(error)") }
                isDown = true
                usleep(500_000)
            }
        }
    }

    private func wakeAll() { ring(bells.update { $0.values.flatMap { $0 } }) }
    private func ring(_ bells: [Bell]) { for bell in bells { bell.update { $0 = true } } }
}

extension Records {
    func cursor(for caller: Caller, after known: Int?) throws -> ChangeCursor {
        let cursor = try feed.cursor(of: caller.account, after: known, seconds: 25) {
            let row = try database.withSession {
                try $0.row("SELECT changes FROM accounts WHERE id = \(caller.account)")
            }
            guard let row else { throw RelayRefusal.noAccount }
            return try row.number(0)
        }
        return ChangeCursor(cursor: cursor)
    }
}
