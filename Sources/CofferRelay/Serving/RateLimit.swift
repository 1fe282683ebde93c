import CofferStore

/// Lets each client make so many requests a minute on this node, and as many at once after a quiet minute.
final class RateLimit<Client: Hashable & Sendable>: Sendable {
    /// Past this many clients it forgets them all, rather than let them fill memory or shut newcomers out.
    private static var capacity: Int { 200_000 }

    private let cost: Duration
    /// When each client will have its whole allowance again.
    private let debts = Shared<[Client: ContinuousClock.Instant]>([:])

    init(perMinute: Int) { cost = .seconds(60) / perMinute }

    func admit(_ client: Client) throws {
        let wait: Duration = debts.update { debts in
            if debts.count >= Self.capacity { debts = [:] }
            let now = ContinuousClock.now
            let paid = max(debts[client] ?? now, now) + cost
            let wait = now.duration(to: paid) - .seconds(60)
            if wait <= .zero { debts[client] = paid }
            return wait
        }
        guard wait <= .zero else {
            throw Rejection.tooMany("there have been too many requests", retryAfter: Int(wait.components.seconds) + 1)
        }
    }

    func prune() {
        let now = ContinuousClock.now
        debts.update { $0 = $0.filter { $0.value > now } }
    }
}
