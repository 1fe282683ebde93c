/// What one request takes out of the space.
package struct Parcel: Sendable {
    package let sources: [Item.ID]
    /// All in it that a user wrote or stored. The gate takes the protected names out.
    package let texts: [String]
    /// The size of a picture that goes in their place.
    package var pictureSize: Int?
    /// Whether it counts as an action, as the first part of a translation does and the others do not.
    package var beginsAction = true

    package init(sources: [Item.ID], texts: [String]) { (self.sources, self.texts) = (sources, texts) }
}

/// A server that the user has set up.
package struct Destination: Sendable {
    package let host: String
    /// Whether what is sent there stays on this computer.
    package let isLocal: Bool
    package let model: String

    package init(host: String, isLocal: Bool, model: String) {
        (self.host, self.isLocal, self.model) = (host, isLocal, model)
    }
}

/// The one gate for all that the assistant sends. An errand is one thing that the user asked for, of one or more
/// requests. It exists only once the mode, the marks, the leak check and the user have let it go.
package final class Errand: Sendable {
    package static let embedding = "embed"

    /// A parcel that has been checked, with its names taken out.
    package struct Cleared: Sendable {
        let parcel: Parcel
        package let texts: [String]
        package let names: Placeholders
        package let warnings: [String]
    }

    package struct Plan {
        package let action: String
        /// For the user: what of the items goes.
        package let what: String
        package let destination: Destination
        package let selection: Selection
        package let parcels: [Parcel]
        /// The tokens that the budget must have left for it to begin.
        package var tokens = 0
        /// A second destination on this computer, and what asks it for vectors through an errand.
        package var embedder: (destination: Destination, embed: (Errand, Cleared) throws -> [[Float]])?

        package init(action: String, what: String, destination: Destination, selection: Selection, parcels: [Parcel]) {
            (self.action, self.what, self.destination) = (action, what, destination)
            (self.selection, self.parcels) = (selection, parcels)
        }
    }

    package let parcels: [Cleared]
    package let settings: AssistantSettings
    let space: Space
    let action: String
    let destination: Destination
    let monitor: Monitor
    private let selection: Selection
    /// As they were at the start: what was opened then stays open to the errand, and a stricter mode ends it.
    private let start: Rules
    let marksAtStart: [Mark]

    private init(
        _ plan: Plan, parcels: [Cleared], marks: [Mark] = [], in space: Space, under start: Rules,
        settings: AssistantSettings, monitor: Monitor
    ) {
        (action, destination, selection, marksAtStart) = (plan.action, plan.destination, plan.selection, marks)
        (self.parcels, self.space, self.start, self.settings, self.monitor) = (parcels, space, start, settings, monitor)
    }

    /// - Parameter settings: Those from which the plan was made.
    package static func begin(
        _ plan: Plan, in space: Space, settings: AssistantSettings, monitor: Monitor,
        consent: (ConsentRequest) throws -> ConsentRequest.Answer
    ) throws -> Errand {
        let sources = plan.parcels.flatMap(\.sources).withoutRepeats()
        var (items, names): ([Item], [String]) = ([], [])
        let rules = try space.lettingOut(nil) { state, _ in
            let errand = Errand(
                plan, parcels: [], in: space, under: try state.rules, settings: settings, monitor: monitor)
            (items, names) = (try errand.check(sources, in: state), try state.index.entry(.space).protectedNames)
            try state.requireWritable()
            try state.requireBudget(actions: plan.parcels.count(where: \.beginsAction), tokens: plan.tokens)
        } _: {
            $0.rules
        }

        let embed: LeakCheck.Embed? = plan.embedder.map { destination, embed in
            { texts, sources, selection in
                guard destination.isLocal else {
                    throw CofferError(.refused, "the embedding endpoint is not on loopback.")
                }
                var parcel = Parcel(sources: sources, texts: texts)
                parcel.beginsAction = false
                let inner = Plan(
                    action: embedding, what: "", destination: destination, selection: selection, parcels: [])
                return try embed(
                    Errand(inner, parcels: [], in: space, under: rules, settings: settings, monitor: monitor),
                    Cleared(parcel, names: Placeholders(names)) { [] })
            }
        }
        let check = try LeakCheck(in: space, host: plan.destination.host, settings: settings, embed: embed)
        let cleared = try plan.parcels.map { parcel in
            try monitor.checkCancellation()
            return try Cleared(parcel, names: Placeholders(names)) {
                try check.warnings(for: parcel, selection: plan.selection)
                    + (parcel.pictureSize != nil && !names.isEmpty
                        ? ["protected names cannot be taken out of a picture"] : [])
            }
        }
        let errand = Errand(
            plan, parcels: cleared, marks: items.flatMap(\.marks), in: space, under: rules, settings: settings,
            monitor: monitor)
        let request = ConsentRequest(
            host: plan.destination.host, isLocal: plan.destination.isLocal, what: plan.what, items: items,
            size: cleared.map { $0.parcel.pictureSize ?? $0.texts.map(\.utf8.count).reduce(0, +) }.reduce(0, +),
            warnings: errand.warnings)
        try space.obtainConsent(to: request, by: consent)
        return errand
    }

    package var warnings: [String] {
        return parcels.flatMap(\.warnings).withoutRepeats()
    }

    /// Throws unless the rules still let these items go. It runs before each try, while a reply comes, and before
    /// anything of one is stored.
    @discardableResult
    func check(_ sources: [Item.ID], in state: State) throws -> [Item] {
        try state.storage.requireUnlocked()
        let (now, current) = (try state.rules, try state.assistantSettings())
        guard current.isOn else { throw AssistantSettings.isOff }
        guard current == settings else { throw CofferError(.refused, "the assistant's settings have been changed.") }
        guard now.device.mode <= start.device.mode else { throw CofferError(.refused, "the mode has been changed.") }
        guard try destination.isLocal || state.storage.isFirst() else {
            throw CofferError(
                .refused, "nothing of a hidden space goes beyond this computer. Use an endpoint on loopback.")
        }
        let rules = Rules(policy: now.policy, device: now.device, openMarks: start.openMarks)
        return try sources.map { id in
            guard let record = try state.index.record(id) else {
                throw CofferError(.refused, "item \(id.short) has been purged.")
            }
            return try rules.release(record, by: .sending(Sending(isLocal: destination.isLocal, selection: selection)))
                .item
        }
    }

    /// As `check`, where nobody is to be asked for a passphrase.
    func recheck(_ sources: [Item.ID], in state: State) throws -> [Item] {
        do {
            return try check(sources, in: state)
        } catch is Challenge {
            throw CofferError(.refused, "an item has been protected in the meantime.")
        }
    }
}

extension Errand.Cleared {
    fileprivate init(_ parcel: Parcel, names: Placeholders, warnings: () throws -> [String]) rethrows {
        var names = names
        let texts = names.masking(parcel.texts)
        self.init(parcel: parcel, texts: texts, names: names, warnings: try warnings())
    }
}

extension AssistantSettings {
    package static let isOff = CofferError(
        .refused, "the assistant is off. `coffer ai on --endpoint URL --model NAME` turns it on.")
}
