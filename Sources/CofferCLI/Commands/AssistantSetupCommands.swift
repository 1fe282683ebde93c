import CofferAssist
import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let endpoint = Option(
        "endpoint", "URL", "An OpenAI-compatible API, such as http://127.0.0.1:8080/v1")
    fileprivate static let model = Option("model", "NAME", "The model's name there")
    fileprivate static let keyFile = Option("key-file", "FILE", "Take its API key from a file", completion: .files)
    fileprivate static let visionModel = Option("vision-model", "NAME", "Another model, for `ai read`")
    fileprivate static let context = Option("context", "TOKENS", "How much the model takes, normally 8192")
    fileprivate static let deadline = Option("deadline", "TIME", "How long a request may take, normally 5m")
    fileprivate static let embeddingEndpoint = Option(
        "embedding-endpoint", "URL", "An API on loopback, with which the leak check catches paraphrase")
    fileprivate static let embeddingModel = Option("embedding-model", "NAME", "The model's name there")
    fileprivate static let similarity = Option(
        "similarity", "COSINE", "From where two passages count as saying the same")
    fileprivate static let searchAddress = Option("search", "URL", "Your SearXNG, for `research`")
    fileprivate static let autoName = Option(
        "auto-name", "on|off", "Name the documents that are added here from now on, with no question",
        completion: .words(["on", "off"]))
    fileprivate static let addName = Option("add", "NAME", "Protect a name", repeats: true)
    fileprivate static let removeName = Option("remove", "NAME", "Take one off the list", repeats: true)
}

/// Setting the assistant up, and seeing what it has sent.
extension Command {
    static let assistantSetupCommands = [aiOn, aiOff, aiStatus, aiNames, aiForget, aiLedger]

    private static let aiOn = Command(
        name: "ai on", summary: "Turn the assistant on for this device, or change how it is set up",
        details: """
            It changes only what is given, and "" clears a value. Nothing is sent until you ask for an action.
            An embedding endpoint then gets privileged text, and the outgoing text before you are asked.
            """,
        options: [
            .endpoint, .model, .keyFile, .visionModel, .context, .deadline, .embeddingEndpoint, .embeddingModel,
            .similarity, .searchAddress, .autoName,
        ],
        examples: ["coffer ai on --endpoint http://127.0.0.1:11434/v1 --model gemma3", "coffer ai on --auto-name on"]
    ) { call in
        let space = try call.space()
        let old = try space.assistantSettings()
        let new = try call.changing(old)
        for host in new.exposedHosts where !old.exposedHosts.contains(host) {
            try call.confirm("What goes to \(host) would cross the network in clear. Use it anyway?")
        }
        if new.namesAutomatically, !new.isLocal, !old.namesAutomatically || old.endpoint != new.endpoint {
            try call.confirm(
                "The start of each new document will go to \(new.endpoint.escaped()) with no question. Go on?")
        }
        try space.setAssistant(new)
        return try call.printAssistant(of: space)
    }

    private static let aiOff = Command(
        name: "ai off", summary: "Turn the assistant and automatic naming off on this device",
        examples: ["coffer ai off"]
    ) { call in
        let space = try call.space()
        var settings = try space.assistantSettings()
        settings.isOn = false
        try space.setAssistant(settings)
        return try call.printAssistant(of: space)
    }

    private static let aiStatus = Command(
        name: "ai status", summary: "Show how the assistant is set up, and its budgets", examples: ["coffer ai status"]
    ) { try $0.printAssistant(of: $0.space()) }

    private static let aiNames = Command(
        name: "ai names", summary: "Show or change the names that are replaced in what is sent",
        options: [.addName, .removeName],
        examples: ["coffer ai names --add 'Harbour Clinic'"]
    ) { call in
        let (space, added, removed) = (
            try call.space(), call.arguments.texts(.addName), call.arguments.texts(.removeName)
        )
        if !(added + removed).isEmpty { try space.changeProtectedNames(adding: added, removing: removed) }
        let names = try space.protectedNames()
        call.output(JSON(names)) { call.console.printTable(names.map { [$0] }, heading: ["PROTECTED NAME"]) }
        return .done
    }

    private static let aiForget = Command(
        name: "ai forget", operands: "ITEM…", summary: "Forget \"do not ask again\" or a refusal", options: [.query],
        examples: ["coffer ai forget lease"]
    ) { call in
        let (space, items) = try call.spaceAndItems()
        return call.report(try space.forgetConsent(of: items.map(\.id))) { "The assistant will ask again about \($0)." }
    }

    private static let aiLedger = Command(
        name: "ai ledger", operands: "[ENTRY]", summary: "List what has been sent, or show one request as it went",
        details: "With --json the list has each request and reply too, but for those of items that are not open.",
        examples: ["coffer ai ledger", "coffer ai ledger 5c0ffee1"]
    ) { call in
        let space = try call.space()
        guard let id = call.arguments.words.first else {
            let entries = try space.ledger()
            guard !call.wantsJSON else {
                let texts = try entries.map { try $0.isWithheld ? nil : space.ledgerEntry($0.id).text }
                call.console.print(JSON(Array(zip(entries, texts))) { JSON($0, text: $1) })
                return .done
            }
            call.console.printTable(
                entries.map(\.row), heading: ["ENTRY", "TIME", "ACTION", "TO", "TOKENS", "OUTCOME", "ITEMS"])
            if entries.isEmpty { call.console.say("Nothing has been sent.") }
            return .done
        }
        let (entry, text) = try space.ledgerEntry(id)
        call.output(JSON(entry, text: text)) {
            call.console.printTable([entry.row] + entry.warnings.map { ["Warning", $0] })
            for case (let name, let bytes?) in [("Sent", text?.request), ("Received", text?.reply)] {
                call.console.print("\n\(name):\n" + String(decoding: bytes, as: UTF8.self).escaped(keepingLayout: true))
            }
        }
        if entry.isCleared { call.console.say("Its text went when one of its items was purged or lost an attachment.") }
        return .done
    }
}

extension LedgerEntry {
    fileprivate var row: [String] {
        [
            String(id.suffix(8)), Timestamp.text(time), action, host, "\(tokens)",
            outcome + (warnings.isEmpty ? "" : ", warned") + (isCleared ? ", cleared" : ""),
            items.map(\.title).joined(separator: ", "),
        ]
    }
}

extension Invocation {
    fileprivate func changing(_ old: AssistantSettings) throws -> AssistantSettings {
        var new = old
        new.isOn = true
        let texts: [(Option, WritableKeyPath<AssistantSettings, String>)] = [
            (.endpoint, \.endpoint), (.model, \.model), (.visionModel, \.visionModel),
            (.embeddingEndpoint, \.embeddingEndpoint),
            (.embeddingModel, \.embeddingModel), (.searchAddress, \.search),
        ]
        for (option, path) in texts { new[keyPath: path] = arguments.text(option) ?? old[keyPath: path] }
        func value<Value>(_ option: Option, _ read: (String) -> Value?) throws -> Value? {
            try arguments.text(option).map { typed in
                guard let value = read(typed) else {
                    throw arguments.misuse("\"\(typed)\" is not a value for --\(option.name)")
                }
                return value
            }
        }
        new.context = try arguments.count(.context) ?? old.context
        new.deadline = try value(.deadline, Setting.seconds) ?? old.deadline
        new.similarity = try value(.similarity) { Double($0) } ?? old.similarity
        new.namesAutomatically = try value(.autoName) { ["on": true, "off": false][$0] } ?? old.namesAutomatically
        new.newKey = try arguments.path(.keyFile).map { String(decoding: try Self.secret(in: $0), as: UTF8.self) }
        return new
    }

    fileprivate func printAssistant(of space: Space) throws -> Exit {
        let (json, settings, budgets) = (
            try JSON(assistantOf: space), try space.assistantSettings(), try space.assistantBudgets()
        )
        output(json) {
            func use(_ budget: Budget) -> String {
                "\(budget.actions) of \(budget.actionsLimit) actions, \(budget.tokens) of \(budget.tokensLimit) tokens"
            }
            let place = settings.endpoint.isEmpty ? "" : settings.isLocal ? " (this computer)" : " (NOT this computer)"
            let rows = [
                ["Assistant", settings.isOn ? "on" : "off"], ["Endpoint", settings.endpoint + place],
                ["Model", settings.model],
                ["Vision model", settings.visionModel], ["Embeddings", settings.embeddingEndpoint],
                ["Search", settings.search],
                ["Automatic naming", settings.namesAutomatically ? "on" : "off"], ["Today", use(budgets.day)],
                ["This month", use(budgets.month)],
            ]
            console.printTable(rows.filter { !$0[1].isEmpty })
        }
        return .done
    }
}
