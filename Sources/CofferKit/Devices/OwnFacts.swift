import CofferCrypto
import CofferStore

/// Tells the facts that were written in this vault folder, also before it was copied or moved and so took a new key.
///
/// The earlier key is not kept, since the folder that this one was copied from may still be using it. Instead each
/// of its facts gets a tag under the new key.
struct OwnFacts {
    /// With 8 bytes each, this many fit in a local file. The newest are kept.
    private static let mostInherited = 1_500_000

    private let author: Author
    private let key: SecretKey
    private var inherited: Set<Int> = []

    init(_ identity: DeviceIdentity, in vault: Vault) throws {
        (author, key) = (Author(identity), identity.secret.derived(for: Context("inherited")))
        inherited = Set(try Self.file(for: identity, in: vault).read { try $0.list { try $0.int64() } }.value ?? [])
    }

    func contains(_ fact: Fact, about subject: Subject) -> Bool {
        author.wrote(fact, about: subject) || !inherited.isEmpty && inherited.contains(tag(fact, about: subject))
    }

    /// Makes the facts of one identity count as those of the next.
    func handDown(to heir: DeviceIdentity, in state: State) throws {
        let vault = state.storage.vault
        let next = try OwnFacts(heir, in: vault)
        var tags: [(time: Int, tag: Int)] = []
        try state.index.forEachEntryWithOrigins { entry, subjects in
            for subject in subjects where subject.kind != .pack {
                tags += entry.facts.filter { contains($0, about: subject) }.map {
                    ($0.time, next.tag($0, about: subject))
                }
            }
        }
        let (file, kept) = (
            Self.file(for: heir, in: vault), tags.sorted { $0.time > $1.time }.prefix(Self.mostInherited)
        )
        try file.write(file.seal { $0.list(kept.map(\.tag)) { $0.int64($1) } })
    }

    static func file(for identity: DeviceIdentity, in vault: Vault) -> LocalFile {
        LocalFile("inherited facts", under: identity.secret, in: vault)
    }

    private func tag(_ fact: Fact, about subject: Subject) -> Int {
        key.shortTag(for: subject.bytes + ByteWriter.encode(fact.encode)).reduce(0) { $0 << 8 | Int($1) }
    }
}

extension Index {
    /// Gives each entry with the subjects that its facts may have been written about: its own, and the purged items
    /// that they were moved out of, one after another.
    func forEachEntryWithOrigins(_ body: (Entry, [Subject]) throws -> Void) throws {
        var origins: [Subject: Subject] = [:]
        try forEachEntry { if $0.isPurged { origins[$0.subject.rescued] = $0.subject } }
        try forEachEntry { try body($0, Array(sequence(first: $0.subject) { origins[$0] })) }
    }
}
