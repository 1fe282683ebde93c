import CofferJSON
import CofferKit
import CofferStore

/// The JSON that the command line and the app share.
extension JSON {
    package init(assistantOf space: Space) throws {
        let (settings, budgets) = (try space.assistantSettings(), try space.assistantBudgets())
        func given(_ text: String) -> JSON { JSON(text.isEmpty ? nil : text) }
        func use(_ budget: Budget) -> JSON {
            [
                "actions": JSON(budget.actions), "tokens": JSON(budget.tokens),
                "actions_limit": JSON(budget.actionsLimit),
                "tokens_limit": JSON(budget.tokensLimit),
            ]
        }
        self = [
            "on": JSON(settings.isOn), "endpoint": given(settings.endpoint), "model": given(settings.model),
            "has_key": JSON(settings.hasKey), "local": JSON(settings.isLocal),
            "vision_model": given(settings.visionModel),
            "context": JSON(settings.context), "deadline": JSON(settings.deadline),
            "embedding_endpoint": given(settings.embeddingEndpoint), "embedding_model": given(settings.embeddingModel),
            "similarity": JSON(settings.similarity), "search": given(settings.search),
            "auto_name": JSON(settings.namesAutomatically),
            "names": JSON(try space.protectedNames()),
            "budget": ["day": use(budgets.day), "month": use(budgets.month)],
        ]
    }

    package init(_ report: NamingReport) {
        let named = JSON(report.named) {
            [
                "title": JSON($0.title), "type": JSON($0.type), "folder": JSON($0.folder), "kept": JSON($0.kept),
                "item": JSON($0.item),
            ]
        }
        self = ["named": named, "skipped": JSON(report.skipped), "warnings": JSON(report.warnings)]
    }

    package init(_ sources: [Answer.Source]) {
        self.init(sources) { source in
            let passage = source.passage
            return [
                "number": JSON(source.number), "id": JSON(passage.item.id.description),
                "title": JSON(passage.item.title),
                "page": JSON(passage.page), "attachment": JSON(passage.attachment), "cited": JSON(source.isCited),
                "text": JSON(passage.text),
            ]
        }
    }

    package init(_ answer: Answer, adding extra: [(String, JSON)]) {
        let members: [(String, JSON)] = [
            ("answer", JSON(answer.text)), ("cut", JSON(answer.isCut)), ("sources", JSON(answer.sources)),
            ("marks", JSON(answer.marks.map(\.description))), ("warnings", JSON(answer.warnings)),
        ]
        self = .object(members + extra)
    }

    package init(_ found: Extraction, adding extra: [(String, JSON)] = []) {
        self = .object(
            [("fields", .object(found.fields.map { ($0.name, JSON($0.value)) })), ("warnings", JSON(found.warnings))]
                + extra)
    }

    package init(_ made: Rendering, adding extra: [(String, JSON)]) {
        self = .object(
            [("text", JSON(made.text)), ("parts", JSON(made.parts)), ("warnings", JSON(made.warnings))] + extra)
    }

    package init(_ research: Research, note: Item?) {
        let results = JSON(research.results) {
            ["title": JSON($0.title), "url": JSON($0.url), "snippet": JSON($0.snippet)]
        }
        self = ["results": results, "warnings": JSON(research.warnings), "note": JSON(saved: note)]
    }

    package init(saved item: Item?) { self = item.map { JSON($0) } ?? .null }

    package init(_ entry: LedgerEntry, text: LedgerEntry.Text? = nil) {
        var members: [(String, JSON)] = [
            ("id", JSON(entry.id)), ("time", JSON(Timestamp.text(entry.time))), ("action", JSON(entry.action)),
            ("host", JSON(entry.host)), ("model", JSON(entry.model)), ("items", JSON(entry.items)),
            ("size", JSON(entry.size)),
            ("tries", JSON(entry.tries)), ("tokens", JSON(entry.tokens)), ("outcome", JSON(entry.outcome)),
            ("warnings", JSON(entry.warnings)), ("marks", JSON(entry.marks.map(\.description))),
            ("hash", JSON(entry.hash)),
            ("cleared", JSON(entry.isCleared)),
        ]
        if let text {
            members += [
                ("request", JSON(String(decoding: text.request, as: UTF8.self))),
                ("reply", JSON(text.reply.map { String(decoding: $0, as: UTF8.self) })), ("salt", JSON(text.salt.hex)),
            ]
        }
        self = .object(members)
    }
}
