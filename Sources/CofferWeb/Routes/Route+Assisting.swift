import CofferAssist
import CofferJSON
import CofferKit

/// The assistant.
extension Route {
    static let assisting: [Route] = [
        get("ai") { try JSON(assistantOf: $0.space()) },
        setting("ai") { call, space in try space.setAssistant(call.given.changing(space.assistantSettings())) },
        setting("ai/off") { _, space in
            var settings = try space.assistantSettings()
            settings.isOn = false
            try space.setAssistant(settings)
        },
        setting("ai/names") { call, space in
            try space.changeProtectedNames(
                adding: call.given.texts("add") ?? [], removing: call.given.texts("remove") ?? [])
        },
        post("ai/forget", limit: large) { JSON(try $0.space().forgetConsent(of: $0.items())) },
        consulting("ai/name") { call, assistant, _ in
            var options = NamingOptions()
            options.replaces = try call.given.flag("replace") ?? false
            return JSON(try assistant.name(call.given.required("items", call.subjects()), options: options))
        },
        consulting("ai/ask") { call, assistant, onText in
            let answer = try assistant.ask(call.given.requiredText("question"), about: call.subjects(), onText: onText)
            return JSON(answer, adding: try call.keeping(answer.save, as: "note"))
        },
        consulting("ai/extract") { call, assistant, _ in
            let found = try assistant.extract(from: call.given.id("item"), fields: call.given.texts("fields") ?? [])
            return JSON(found, adding: try call.keeping(found.save, as: "item"))
        },
        consulting("ai/translate") { call, assistant, onText in
            let made = try assistant.translate(
                call.given.id("item"), into: call.given.requiredText("to"), onText: onText)
            return JSON(made, adding: try call.keeping(made.save, as: "note"))
        },
        consulting("ai/read") { call, assistant, _ in
            let page = try call.given.count("page") ?? 1
            let made = try assistant.read(page: page, of: call.given.id("item"))
            return JSON(made, adding: [("page", JSON(page)), ("item", JSON(try made.save()))])
        },
        consulting("ai/research") { call, assistant, _ in
            JSON(try assistant.research(call.given.requiredText("query")), note: nil)
        },
        post("ai/save") { JSON(try $0.open().consultation.save($0.given.requiredText("result"))) },
        post("ai/clip") { call in
            guard
                let result = try Research.Result(
                    title: call.given.text("title") ?? "", url: call.given.requiredText("url"),
                    snippet: call.given.text("snippet") ?? "")
            else { throw CofferError(.invalid, "that is not a web page's address.") }
            return JSON(try call.space().addNote(result.note))
        },
        get("ai/progress") { call in
            let text = try call.open().consultation.text.value
            return ["running": JSON(text != nil), "text": JSON(text ?? "")]
        },
        act("ai/stop") { try $0.open().consultation.isStopped.value = true },
        get("ai/ledger") { JSON(try $0.space().ledger(limit: 200)) { JSON($0) } },
        get("ai/ledger/N") { call in
            let (entry, text) = try call.space().ledgerEntry(call.words[0])
            return JSON(entry, text: text)
        },
    ]

    private static func setting(_ path: String, _ change: @escaping @Sendable (Call, Space) throws -> Void) -> Route {
        post(path) { call in
            try change(call, call.space())
            return try JSON(assistantOf: call.space())
        }
    }

    private static func consulting(
        _ path: String, _ work: @escaping @Sendable (Call, Assistant, @escaping (String) -> Void) throws -> JSON
    ) -> Route {
        post(path, limit: large) { call in
            let open = try call.open()
            let agreed = try call.given.object("agree").map { given in
                let answers: [String: ConsentRequest.Answer] = ["once": .once, "always": .always, "never": .never]
                return (
                    try given.requiredText("token"),
                    try given.required("answer", given.choice("answer", among: answers))
                )
            }
            return try open.consultation.run(in: open, agreed: agreed) { try work(call, $0, $1) }
        }
    }
}

extension Call {
    fileprivate func subjects() throws -> Assistant.Subjects? {
        try given.ids("items").flatMap { $0.count > 1 ? .batch($0) : $0.first.map(Assistant.Subjects.item) }
    }

    /// Saves a result now if that was asked for, and otherwise keeps it for a while.
    fileprivate func keeping(_ save: @escaping @Sendable () throws -> Item, as key: String) throws -> [(String, JSON)] {
        try given.flag("save") == true ? [(key, JSON(save()))] : [(key, .null), open().consultation.keep(save)]
    }
}

extension Parameters {
    fileprivate func changing(_ old: AssistantSettings) throws -> AssistantSettings {
        var new = old
        let texts: [(String, WritableKeyPath<AssistantSettings, String>)] = [
            ("endpoint", \.endpoint), ("model", \.model), ("vision_model", \.visionModel),
            ("embedding_endpoint", \.embeddingEndpoint),
            ("embedding_model", \.embeddingModel), ("search", \.search),
        ]
        for (name, path) in texts { new[keyPath: path] = try text(name) ?? old[keyPath: path] }
        (new.context, new.deadline) = (try count("context") ?? old.context, try count("deadline") ?? old.deadline)
        (new.similarity, new.namesAutomatically) = (
            try number("similarity") ?? old.similarity,
            try flag("auto_name") ?? (old.namesAutomatically && new.endpoint == old.endpoint)
        )
        (new.isOn, new.newKey) = (true, try text("key"))
        return new
    }
}
