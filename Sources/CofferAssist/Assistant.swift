import CofferKit

/// Asks a language model about a space's items. Every request passes CofferKit's gate, which has the rules, the
/// ledger and the budgets. A model gets no tools, and what it gives is only ever text.
public struct Assistant: Sendable {
    /// What an action is about.
    @nonexhaustive public enum Subjects: Sendable {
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
            let (items, skipped) = try space.sendable(among: ids.withoutRepeats(), isLocal: isLocal)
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
