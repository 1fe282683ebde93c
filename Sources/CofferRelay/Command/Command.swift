import CofferStore
import FoundationEssentials

struct Command: Sendable {
    let name: String
    var operands: [String] = []
    let summary: String
    let options: [Option]
    let run: @Sendable (Arguments) throws -> Void

    static let all = [
        Command(
            name: "serve", summary: "Run a relay. It prints its URL.",
            options: [
                .data, .databaseFile, .store, .credentialsFile, .listen, .url, .certificate, .key, .proxy, .monitor,
                .lmtp, .mailDomain, .authservID, .accountRate, .addressRate, .guessRate, .connections,
                .addressConnections, .timeout, .grace,
            ], run: { try Server.run(Settings($0), storage: Storage($0)) }),
        Command(
            name: "invite", summary: "Print an invite, which makes one account.",
            options: [.data, .databaseFile, .quota, .expires], run: invite),
        Command(name: "accounts", summary: "List the accounts.", options: [.data, .databaseFile], run: listAccounts),
        Command(
            name: "quota", operands: ["ACCOUNT", "SIZE"], summary: "Set an account's quota.",
            options: [.data, .databaseFile], run: setQuota),
    ]

    var help: String {
        let lines = options.map { option in
            let usage = "--\(option.name) \(option.value)" + (option.repeats ? "…" : "")
            return "  " + usage + String(repeating: " ", count: max(1, 28 - usage.count)) + option.help
                + (option.preset.map { " (\($0))" } ?? "")
        }
        let usage = (["coffer-relay", name] + operands).joined(separator: " ")
        return (["\(usage): \(summary)"] + lines).joined(separator: "\n")
    }

    private static func invite(_ arguments: Arguments) throws {
        let quota = try arguments.value(.quota, as: Quantity.bytes)
        let seconds = try arguments.value(.expires, as: Quantity.seconds)
        let invite = try Storage(arguments).database().withSession {
            try Invite.issue(quota: quota, seconds: seconds, in: $0)
        }
        try Log.output(invite.text)
    }

    private static func listAccounts(_ arguments: Arguments) throws {
        let rows = try Storage(arguments).database(creating: false).withSession {
            try $0.rows("SELECT id, used, quota, created, deletion FROM accounts ORDER BY created, id")
        }
        try Log.output("account\tused\tquota\tcreated\tdeletion")
        for row in rows {
            let times = [3, 4].map {
                row.optionalNumber($0).map { Date(timeIntervalSince1970: Double($0)).ISO8601Format() }
            }
            try Log.output((row.columns.prefix(3) + times).map { $0 ?? "-" }.joined(separator: "\t"))
        }
    }

    private static func setQuota(_ arguments: Arguments) throws {
        guard let quota = Quantity.bytes(arguments.operands[1]) else {
            throw WrongUsage("a size looks like 500M or 20G")
        }
        let isKnown = try Storage(arguments).database(creating: false).withSession {
            try $0.finds("UPDATE accounts SET quota = \(quota) WHERE id = \(arguments.operands[0]) RETURNING 1")
        }
        guard isKnown else { throw Trouble("there is no such account") }
    }
}
