import CofferCrypto
import CofferRemotes
import CofferStore
import CofferTestSupport
import Glibc
import Testing

/// Every kind of store. A case here runs the whole of `ConformanceTests`.
enum Backend: CaseIterable {
    case folder, peer, s3, webDAV, relay

    static let available = allCases.filter { $0 != .s3 || S3Server.isExpected }

    /// A store that nothing has used, whose root is there only if `isPrepared`. It must keep alive what it needs.
    func store(isPrepared: Bool = true) throws -> any ObjectStore {
        let store: any ObjectStore =
            switch self {
            case .folder: try ScratchStore(overNoise: false)
            case .peer: try ScratchStore(overNoise: true)
            case .s3: try S3Server.fresh().open(isAbsent: !isPrepared)
            case .webDAV: try WebDAVServer.fresh().open(isAbsent: !isPrepared)
            case .relay: try InvitedStore()
            }
        if isPrepared { try store.prepare() }
        return store
    }
}

/// A new key on the relay, which gets its account when it is prepared.
private struct InvitedStore: ObjectStore {
    let store: RelayStore
    let invite: String

    init() throws {
        let relay = try RelayServer.shared.get()
        store = try RelayStore(relay.url, credentials: [:], keys: [.random()]) { false }
        invite = try relay.invite()
    }

    func list(_ folder: String) throws -> [ListedObject] { try store.list(folder) }
    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? { try store.read(key, range: range) }
    func put(_ key: String, _ payload: Payload) throws { try store.put(key, payload) }
    func delete(_ key: String) throws { try store.delete(key) }
    func prepare() throws { try store.register(invite: invite) }
}

extension TestRemote {
    func open(isAbsent: Bool = false) throws -> any ObjectStore {
        try openStore(isAbsent ? absentLocation : location, credentials)
    }
}

func openStore(_ location: String, _ file: String, isCancelled: @escaping @Sendable () -> Bool = { false }) throws
    -> any ObjectStore
{
    let credentials = try WebStores.credentials(parsing: Array(file.utf8))
    return try #require(try WebStores.open(location, credentials: credentials, isCancelled: isCancelled))
}

@discardableResult
func expectFailure<Value>(
    _ cause: StoreError.Cause, saying words: String = "", sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Value
) -> String {
    guard let error = #expect(throws: StoreError.self, sourceLocation: sourceLocation, performing: body) else {
        return ""
    }
    #expect(error.cause == cause, "\(error)", sourceLocation: sourceLocation)
    #expect(words.isEmpty || error.description.contains(words), "\(error)", sourceLocation: sourceLocation)
    return error.description
}

extension ObjectStore {
    func sizes(in folder: String) throws -> [String: Int] {
        let objects = try list(folder)
        let sizes = Dictionary(objects.map { ($0.key, $0.size) }) { first, _ in first }
        #expect(sizes.count == objects.count, "an object was listed twice")
        return sizes
    }

    /// Compares here, so that a failure does not print megabytes.
    func holds(_ bytes: [UInt8], at key: String) throws -> Bool {
        try read(key, range: 0..<bytes.count + 1)?.withUnsafeBytes { read in
            read.count == bytes.count && read.baseAddress.map { memcmp($0, bytes, bytes.count) == 0 } ?? true
        } ?? false
    }
}
