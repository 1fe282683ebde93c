import CofferKit
import CofferRemotes

/// Asks a language model about a space's items. Every request passes CofferKit's gate, which has the rules, the
/// ledger and the budgets. A model gets no tools, and what it gives is only ever text.
public struct Assistant: Sendable {
    /// What an action is about.
    public enum Subjects: Sendable {
        /// One item that the user named. Only so does a protected item go.
        case item(Item.ID)
        /// Several, or those that a query chose. Any that may not go are left out.
        case batch([Item.ID])
    }

    let space: Space
    let monitor: Monitor
    private let consent: @Sendable (ConsentRequest) throws -> ConsentRequest.Answer

    /// - Parameter consent: Asks the user, before anything goes. To send nothing and remember nothing, it throws.
    public init(
        _ space: Space, monitor: Monitor = Monitor(),
        consent: @escaping @Sendable (ConsentRequest) throws -> ConsentRequest.Answer
    ) {
        (self.space, self.monitor, self.consent) = (space, monitor, consent)
    }

    /// Throws if the assistant is off.
    func model(seeing: Bool = false) throws -> Model {
        let settings = try space.assistantSettings()
        guard settings.isOn, !settings.endpoint.isEmpty else { throw AssistantSettings.isOff }
        return try Model(
            settings, name: seeing && !settings.visionModel.isEmpty ? settings.visionModel : settings.model)
    }

    func begin(_ plan: Errand.Plan, under settings: AssistantSettings) throws -> Errand {
        var plan = plan
        if !settings.embeddingEndpoint.isEmpty {
            let embedder = try Embedder(settings)
            plan.embedder = (embedder.destination, embedder.embed)
        }
        return try Errand.begin(plan, in: space, settings: settings, monitor: monitor, consent: consent)
    }

    /// For one prompt about some parcels, each of which must fit the model.
    func begin(
        _ action: String, sending what: String, _ parcels: [Parcel], _ selection: Selection, to model: Model,
        for prompt: Prompt
    ) throws -> Errand {
        var plan = Errand.Plan(
            action: action, what: what, destination: model.destination, selection: selection, parcels: parcels)
        plan.tokens = parcels.map { prompt.worstCase(for: $0.texts) }.max().map { $0 * Errand.mostTries } ?? 0
        return try begin(plan, under: model.settings)
    }

    /// The items that may go, with the reason for each of the others.
    func choose(_ subjects: Subjects, isLocal: Bool) throws -> (
        ids: [Item.ID], selection: Selection, skipped: [Skipped]
    ) {
        switch subjects {
        case .item(let id): return ([id], .explicit, [])
        case .batch(let ids):
            var seen: Set<Item.ID> = []
            let (items, skipped) = try space.sendable(among: ids.filter { seen.insert($0).inserted }, isLocal: isLocal)
            guard !items.isEmpty else {
                throw CofferError(
                    .refused, (skipped.prefix(20).map(\.reason) + ["Nothing was sent."]).joined(separator: "\n"))
            }
            return (items.map(\.id), .batch, skipped)
        }
    }
}

extension Material {
    func text() throws -> String {
        let text = pages.map(\.text.trimmed).filter { !$0.isEmpty }.joined(separator: "\n\n")
        guard !text.isEmpty else {
            throw CofferError(
                .failed, "\"\(item.title)\" has no text: \(item.textProblem ?? "it is empty"). Nothing was sent.")
        }
        return text
    }
}

extension Space {
    /// Checks and stores how this device reaches a model. It makes no connection. A key is dropped if the endpoint's
    /// host changes, unless it is given anew.
    public func setAssistant(_ settings: AssistantSettings) throws {
        var (new, old) = (settings, try assistantSettings())
        for path in [
            \AssistantSettings.endpoint, \.model, \.visionModel, \.embeddingEndpoint, \.embeddingModel, \.search,
        ] {
            new[keyPath: path] = new[keyPath: path].trimmed
        }
        let hosts = try [new.endpoint, old.endpoint, new.search].map {
            $0.isEmpty ? nil : try WebService(typed: $0).host
        }
        let problems = [
            (
                new.isOn && new.endpoint.isEmpty && new.search.isEmpty,
                "name an endpoint, such as http://127.0.0.1:8080/v1."
            ),
            (!new.endpoint.isEmpty && new.model.isEmpty, "name the model."),
            (!(1024...1 << 24).contains(new.context), "the context must be 1024 tokens at least."),
            (!(1...86_400).contains(new.deadline), "the deadline must be from a second to a day."),
            (!(new.similarity > 0 && new.similarity <= 1), "the similarity must be above 0, and 1 at most."),
            (
                new.newKey?.trimmed.utf8.allSatisfy { (33..<127).contains($0) } == false,
                "a key is one line of ASCII with no space."
            ),
            (!new.embeddingEndpoint.isEmpty && new.embeddingModel.isEmpty, "name the embedding model."),
            (
                try !new.embeddingEndpoint.isEmpty && !WebService(typed: new.embeddingEndpoint).isLoopback,
                "the embedding endpoint gets privileged text, so it must be on loopback."
            ),
        ]
        if let problem = problems.first(where: \.0) { throw CofferError(.invalid, problem.1) }
        try store(new, isSameHost: hosts[0] == hosts[1])
    }
}

extension AssistantSettings {
    /// Whether the endpoint is on this computer.
    public var isLocal: Bool { (try? WebService(endpoint))?.isLoopback == true }

    /// The hosts that would be sent text in clear over a network.
    public var exposedHosts: [String] {
        [endpoint, search].compactMap { try? WebService($0) }.filter(\.isExposed).map(\.host)
    }
}
