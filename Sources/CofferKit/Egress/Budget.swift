import CofferStore

/// What the assistant has used in a day or a month of UTC, by the ledger, and what it may.
public struct Budget: Sendable {
    /// A naming of one item, a question, an extraction, a translation, a page or a search.
    public let actions: Int
    /// As endpoints reported them. A request that is under way, or whose use is unknown, counts as reserved.
    public let tokens: Int
    /// The setting `ai.actions-per-day` or `ai.actions-per-month`.
    public let actionsLimit: Int
    /// The setting `ai.tokens-per-day` or `ai.tokens-per-month`.
    public let tokensLimit: Int
}

extension Setting {
    static let budgets = [actionsPerDay, actionsPerMonth, tokensPerDay, tokensPerMonth]

    fileprivate static let actionsPerDay = budget("actions", "day", 200)
    fileprivate static let actionsPerMonth = budget("actions", "month", 2000)
    fileprivate static let tokensPerDay = budget("tokens", "day", 1_000_000)
    fileprivate static let tokensPerMonth = budget("tokens", "month", 10_000_000)

    private static func budget(_ unit: String, _ period: String, _ standard: Int) -> Setting {
        Setting(
            name: "ai.\(unit)-per-\(period)", summary: "How many \(unit) the assistant may use in a \(period)",
            standard: "\(standard)", loosens: { Int($1) ?? 0 > Int($0) ?? 0 },
            spell: { Int($0.filter { !",_ ".contains($0) }).flatMap { (0...1 << 50).contains($0) ? "\($0)" : nil } })
    }
}

extension State {
    /// What was sent at a later time than now counts too, so that a clock that is put back frees nothing.
    func budgets() throws -> (day: Budget, month: Budget) {
        let (space, today) = (try index.entry(.space), Timestamp.text(now))
        let (day, month) = (
            try Timestamp.milliseconds(today.prefix(10) + "T00:00:00Z"),
            try Timestamp.milliseconds(today.prefix(7) + "-01T00:00:00Z")
        )
        let crossings = try index.crossings(since: month)
        func budget(of crossings: [Crossing], _ actions: Setting, _ tokens: Setting) -> Budget {
            Budget(
                actions: crossings.count(where: \.head.beginsAction), tokens: crossings.map(\.tokens).reduce(0, +),
                actionsLimit: Int(actions.value(in: space)) ?? 0, tokensLimit: Int(tokens.value(in: space)) ?? 0)
        }
        return (
            budget(of: crossings.filter { $0.time >= day }, .actionsPerDay, .tokensPerDay),
            budget(of: crossings, .actionsPerMonth, .tokensPerMonth)
        )
    }

    func requireBudget(actions: Int, tokens: Int) throws {
        let (day, month) = try budgets()
        for (budget, period) in [(day, "day"), (month, "month")] {
            let needs = [
                ("actions", actions, budget.actionsLimit - budget.actions),
                ("tokens", tokens, budget.tokensLimit - budget.tokens),
            ]
            for (unit, needed, left) in needs where needed > max(0, left) {
                throw CofferError(
                    .refused,
                    "the \(period)'s budget of \(unit) has \(max(0, left)) left, and this could take \(needed). The setting ai.\(unit)-per-\(period) raises it."
                )
            }
        }
    }
}

extension Space {
    /// The use of all the space's devices, as far as they have synced.
    public func assistantBudgets() throws -> (day: Budget, month: Budget) { try withState { try $0.budgets() } }
}
