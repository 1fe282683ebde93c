import CofferStore

/// Where this device may send a space's text, and how. It is sealed, and stays on the device.
public struct AssistantSettings: Sendable, Equatable {
    /// Nothing is sent while this is false, as it is in a new space.
    public var isOn = false
    /// The base of an OpenAI-compatible API, such as `http://127.0.0.1:8080/v1`.
    public var endpoint = ""
    /// The model's name there.
    public var model = ""
    /// The model that reads pictures, if it is another.
    public var visionModel = ""
    /// How many tokens the model takes in and gives out together.
    public var context = 8192
    /// How many seconds one request may take, with its retries.
    public var deadline = 300
    /// An API on loopback whose embeddings let the leak check catch paraphrase. It is sent privileged text.
    public var embeddingEndpoint = ""
    /// The model's name there.
    public var embeddingModel = ""
    /// The cosine from which two passages count as saying the same. The default suits all-MiniLM-L6-v2.
    public var similarity = 0.55
    /// The address of a SearXNG.
    public var search = ""
    /// Whether documents that are added on this device from now on are named with no question.
    public var namesAutomatically = false
    /// The endpoint's API key. Reading the settings leaves it nil, which keeps it; an empty one clears it.
    public var newKey: String?
    /// Whether a key is stored.
    public var hasKey: Bool { !key.isEmpty }

    package private(set) var key = ""
    /// When automatic naming was turned on.
    private(set) var namingSince = 0

    /// Off.
    public init() {}
}

extension AssistantSettings {
    private static let prefix = "assistant."

    private static var texts: [(String, WritableKeyPath<Self, String>)] {
        [
            ("endpoint", \.endpoint), ("model", \.model), ("vision-model", \.visionModel), ("key", \.key),
            ("embedding-endpoint", \.embeddingEndpoint), ("embedding-model", \.embeddingModel), ("search", \.search),
        ]
    }

    private static var numbers: [(String, WritableKeyPath<Self, Int>)] {
        [("context", \.context), ("deadline", \.deadline), ("naming-since", \.namingSince)]
    }

    init(_ local: [String: String]) {
        for (name, path) in Self.texts { self[keyPath: path] = local[Self.prefix + name] ?? "" }
        for (name, path) in Self.numbers {
            self[keyPath: path] = local[Self.prefix + name].flatMap { Int($0) } ?? self[keyPath: path]
        }
        similarity = local[Self.prefix + "similarity"].flatMap { Double($0) } ?? similarity
        (isOn, namesAutomatically) = (local[Self.prefix + "on"] == "true", namingSince > 0)
    }

    private var stored: [String: String] {
        let pairs =
            Self.texts.map { ($0, self[keyPath: $1]) } + Self.numbers.map { ($0, "\(self[keyPath: $1])") }
            + [("similarity", "\(similarity)"), ("on", "\(isOn)")]
        return Dictionary(uniqueKeysWithValues: pairs.map { (Self.prefix + $0, $1) })
    }

    /// Gives the record these settings.
    ///
    /// - Parameter isSameHost: Whether the endpoint's host is as before. A key, and the leave to name without asking,
    ///   were given for one host.
    func write(into record: inout SyncRecord, isSameHost: Bool, now: Int) {
        var (new, old) = (self, AssistantSettings(record.settings))
        new.key = newKey?.trimmed ?? (isSameHost ? old.key : "")
        let goesOn = old.namesAutomatically && old.isOn && isSameHost
        new.namingSince = !isOn || !namesAutomatically ? 0 : goesOn ? old.namingSince : now
        record.settings.merge(new.stored) { $1 }
    }
}

extension State {
    func assistantSettings() throws -> AssistantSettings { AssistantSettings(try syncRecord().settings) }
}

extension Space {
    /// How the assistant is set up on this device.
    public func assistantSettings() throws -> AssistantSettings { try withState { try $0.assistantSettings() } }

    /// Stores settings whose addresses have been checked. Turning the assistant off needs nothing; otherwise the mode
    /// must let things out.
    package func store(_ settings: AssistantSettings, isSameHost: Bool) throws {
        func write(_ state: State) throws {
            try state.updateSyncRecord { settings.write(into: &$0, isSameHost: isSameHost, now: state.now) }
        }
        let event = AuditEvent(
            .setting, ["name": "assistant", "on": "\(settings.isOn)"], hashing: ["to": settings.endpoint])
        guard !settings.isOn else { return try lettingOut(event) { _ in try withState(write) } }
        try withState { state in
            try write(state)
            state.audit(event)
        }
    }

    /// The names that are replaced with placeholders in whatever the assistant sends.
    public func protectedNames() throws -> [String] { try withState { try $0.index.entry(.space).protectedNames } }

    /// Changes that list, for every device.
    public func changeProtectedNames(adding added: [String] = [], removing removed: [String] = []) throws {
        let added = try added.map { try Label.name($0, of: "name") }
        if let empty = added.first(where: { Tokenizer.words(in: $0).isEmpty }) {
            throw CofferError(.invalid, "\"\(empty)\" has no letter or digit, and so is no name.")
        }
        try change { transaction in
            let known = try transaction.entry(.space).protectedNames
            let gone = try removed.flatMap { name in
                guard case let found = known.spellings(of: name), !found.isEmpty else {
                    throw CofferError(.notFound, "\"\(name)\" is not a protected name.")
                }
                return found
            }
            let values = Set(added).subtracting(gone).map { ($0, true) } + Set(gone).map { ($0, false) }
            try transaction.set(values.map { Assignment(Field.protectedNames[$0], $1) }, on: .space)
            transaction.audit(AuditEvent(.setting, ["name": "protected-names"]))
        }
    }
}

extension Entry {
    var protectedNames: [String] { members(of: Field.protectedNames).keys.sorted() }
}
