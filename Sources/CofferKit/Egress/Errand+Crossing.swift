import CofferCrypto
import CofferStore
import Glibc

/// How one try of a request went.
package struct Attempt<Value> {
    package var result: Result<Value, any Error>
    /// The reply's body, as far as it came.
    package var reply: [UInt8] = []
    /// As the endpoint reported them.
    package var tokens: Int?
    /// False only if no connection was made.
    package var wasSent = true
    /// After how many milliseconds another try may work, if one may.
    package var pause: Int?

    package init(_ result: Result<Value, any Error>) { self.result = result }
}

extension Errand {
    package static let mostTries = 3

    /// Writes a request into the ledger, reserving its worst case, and only then has it sent. The value is returned
    /// only if the rules still hold when it has come.
    ///
    /// - Parameter request: The very bytes that `send` sends.
    /// - Parameter tokens: The most that one try can use.
    /// - Parameter send: Must give up when its argument says so.
    package func cross<Value>(
        _ parcel: Cleared, request: [UInt8], tokens: Int,
        send: (_ mustStop: @escaping @Sendable () -> Bool) -> Attempt<Value>
    ) throws -> Value {
        let sources = parcel.parcel.sources
        let (subject, key) = try record(parcel, request: request, reserving: tokens * Self.mostTries)
        let watch = Watch(self, over: sources)
        var (tries, used): (Int, Int) = (0, 0)
        var attempt = Attempt<Value>(.failure(CofferError.cancelled))
        while !watch.mustStop(checkingRules: true) {
            attempt = send { watch.mustStop() }
            if attempt.wasSent { (tries, used) = (tries + 1, used + (attempt.tokens ?? tokens)) }
            guard let pause = attempt.pause, attempt.wasSent, tries < Self.mostTries, watch.hasTime(for: pause) else {
                break
            }
            for _ in 0..<pause / 50 where !watch.mustStop() { usleep(50_000) }
        }
        var verdict = watch.cause.value
        try withPublicErrors {
            try space.storage.write { transaction in
                if verdict == nil,
                    case .failure(let error) = Result(catching: { try recheck(sources, in: transaction.state) })
                {
                    verdict = CofferError(error)
                }
                let outcome =
                    switch (verdict?.code, attempt.result) {
                    case (.cancelled?, _), (.locked?, _): "stopped"
                    case (.refused?, _): "dropped"
                    case (nil, .success): "answered"
                    default: "failed"
                    }
                let kept = verdict?.code == .refused || attempt.reply.isEmpty ? [] : [attempt.reply]
                try transaction.set(
                    .ended, to: Crossing.End(outcome: outcome, tries: tries, tokens: used).encoded, texts: kept,
                    key: key, on: subject)
            }
        }
        if let verdict { throw verdict.code == .refused ? Self.late(verdict, wasSent: tries > 0) : verdict }
        return try attempt.result.get()
    }

    /// Stores something that came of a request, if the rules still hold.
    func store<Result>(
        from sources: [Item.ID], sealing parts: [Part] = [], _ body: (Transaction, [Assignment]) throws -> Result
    ) throws -> Result {
        try monitor.checkCancellation()
        return try space.change(sealing: parts) { transaction, sealed in
            do {
                _ = try recheck(sources, in: transaction.state)
            } catch let error as CofferError where error.code == .refused {
                throw Self.late(error, wasSent: true)
            }
            return try body(transaction, sealed)
        }
    }

    private static func late(_ cause: CofferError, wasSent: Bool) -> CofferError {
        CofferError(.refused, "\(cause) \(wasSent ? "The result was dropped." : "Nothing was sent.")")
    }

    private func record(_ cleared: Cleared, request: [UInt8], reserving tokens: Int) throws -> (Subject, SecretKey) {
        try monitor.checkCancellation()
        let parcel = cleared.parcel
        return try space.change { transaction in
            let items = try recheck(parcel.sources, in: transaction.state)
            try transaction.state.requireBudget(actions: parcel.beginsAction ? 1 : 0, tokens: tokens)
            let subject = Crossing.subject(at: transaction.now)
            let shares = try ([subject] + parcel.sources.map(Subject.item)).map { holder in
                let share = Assignment(Field.crossingShares[subject.id.description], bytes: Random.bytes(32))
                try transaction.set(
                    ([share] + (holder == subject || action == Self.embedding ? [] : [Assignment(.aiUsed, true)])).map(
                        \.automatic), on: holder)
                return share.value
            }
            let key = Crossing.key(of: subject.id, shares: shares)
            let head = Crossing.Head(
                action: action, host: destination.host, model: destination.model, items: parcel.sources,
                marks: Set(items.flatMap(\.marks)).sorted(), size: request.count,
                hash: SHA256.hash(Crossing.salt(under: key) + request), reserved: tokens,
                beginsAction: parcel.beginsAction,
                warnings: cleared.warnings)
            // The texts that follow the request are for later leak checks.
            try transaction.set(
                .sent, to: head.encoded, texts: [request] + parcel.texts.map { Array($0.utf8) }, key: key, on: subject)
            transaction.audit(
                AuditEvent(
                    .ai, ["to": action, "hash": head.hash.hex], hashing: ["host": destination.host],
                    items: parcel.sources))
            return (subject, key)
        }
    }
}

/// Ends a request at its deadline, on Ctrl-C or a lock, and once the rules no longer allow it.
private final class Watch: Sendable {
    private static let rulesInterval = 1000

    let cause = Shared<CofferError?>(nil)
    private let errand: Errand
    private let sources: [Item.ID]
    private let deadline: Int
    private let lastCheck = Shared(0)

    init(_ errand: Errand, over sources: [Item.ID]) {
        (self.errand, self.sources) = (errand, sources)
        deadline = errand.space.vault.surroundings.uptime() + errand.settings.deadline * 1000
    }

    private var now: Int { errand.space.vault.surroundings.uptime() }

    func hasTime(for pause: Int) -> Bool { now + pause < deadline }

    func mustStop(checkingRules: Bool = false) -> Bool {
        guard cause.value == nil else { return true }
        do {
            try errand.space.storage.requireUnlocked()
            try errand.monitor.checkCancellation()
            guard now < deadline else {
                throw CofferError(
                    .failed,
                    "\(errand.destination.host) did not finish within \(errand.settings.deadline) seconds. `coffer ai on --deadline` allows more."
                )
            }
            guard checkingRules || now - lastCheck.value >= Self.rulesInterval else { return false }
            _ = try errand.space.withState { try errand.recheck(sources, in: $0) }
            lastCheck.value = now
        } catch {
            cause.value = CofferError(error)
        }
        return cause.value != nil
    }
}
