import CofferKit
import CofferRemotes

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
