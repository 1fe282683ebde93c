import CofferStore
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferRemotes

/// What goes wrong between here and a real server.
struct RealServerTests {
    enum Server: CaseIterable {
        case s3, webDAV

        static let available = allCases.filter { $0 != .s3 || S3Server.isExpected }

        func prepared() throws -> TestRemote {
            let remote = try self == .s3 ? S3Server.fresh() : WebDAVServer.fresh()
            try remote.open().prepare()
            return remote
        }
    }

    let bytes = noise(3 << 20)

    @Test(arguments: Server.available)
    func wrongCredentialsAreDenied(_ server: Server) throws {
        let remote = try server.prepared()
        let store = try openStore(remote.location, remote.wrongCredentials)
        expectFailure(.denied, saying: "wrong") { try store.prepare() }
        expectFailure(.denied, saying: "wrong") { try store.list("a") }
        expectFailure(.denied, saying: "wrong") { try store.read("a/b", range: 0..<1) }
        expectFailure(.denied, saying: "wrong") { try store.put("a/b", .bytes(bytes)) }
        expectFailure(.denied, saying: "wrong") { try store.delete("a/b") }
    }

    @Test(arguments: Server.available)
    func aCutTransferIsTriedAgain(_ server: Server) throws {
        let remote = try server.prepared()
        let (up, down) = (try CuttingProxy(before: remote, cutting: 2), try CuttingProxy(before: remote, cutting: 2))
        try openStore(up.location, remote.credentials).put("a/b", .bytes(bytes))
        #expect(try openStore(down.location, remote.credentials).holds(bytes, at: "a/b"))
        #expect(up.cuts == 2 && down.cuts == 2)
    }

    @Test(arguments: Server.available)
    func anUploadThatIsAlwaysCutLeavesNoObject(_ server: Server) throws {
        let remote = try server.prepared()
        let proxy = try CuttingProxy(before: remote, cutting: .max)
        expectFailure(.interrupted, saying: "was cut") {
            try openStore(proxy.location, remote.credentials).put("a/b", .bytes(bytes))
        }
        #expect(try remote.open().read("a/b", range: 0..<1) == nil)
        #expect(proxy.cuts >= 5)
    }

    @Test(arguments: Server.available)
    func oneConnectionServesManyRequests(_ server: Server) throws {
        let remote = try server.prepared()
        let proxy = try CuttingProxy(before: remote, cutting: 0)
        let store = try openStore(proxy.location, remote.credentials)
        for key in ["a/1", "a/2", "b/1"] {
            try store.put(key, .bytes([1, 2, 3]))
            #expect(try store.read(key, range: 1..<2) == [2] && store.read(key + "x", range: 0..<1) == nil)
        }
        #expect(proxy.connections == 1)
    }

    @Test(.enabled(if: S3Server.isExpected, "the S3 tests were skipped: SeaweedFS is installed with micromamba"))
    func aMissingBucketAndAnUnknownKeyAreNamed() throws {
        let remote = try S3Server.fresh()
        expectFailure(.unreachable, saying: "has no bucket") { try remote.open(isAbsent: true).read("a", range: 0..<1) }
        expectFailure(.denied, saying: "access key id") { try openStore(remote.location, "other:key").list("a") }
    }

    @Test(.enabled(if: S3Server.isExpected, "the S3 tests were skipped: SeaweedFS is installed with micromamba"))
    func aWrongClockIsNamed() throws {
        let remote = try Server.s3.prepared()
        let credentials = try CredentialsFile.parse(Array(remote.credentials.utf8))
        let location = try #require(try S3Location(remote.location, credentials: credentials))
        let store = S3Store(
            location, signer: try S3Signer(credentials, region: location.region),
            client: try HTTPClient(location.address, credentials: credentials) { false }, now: { .now - 86400 })
        expectFailure(.denied, saying: "clock") { try store.list("a") }
    }

    @Test func onlyPreparingMakesAWebDAVRoot() throws {
        let remote = try WebDAVServer.fresh()
        let store = try remote.open()
        expectFailure(.unreachable, saying: "has no folder") { try store.put("a/b", .bytes([1])) }
        expectFailure(.unreachable, saying: "has no folder") { try store.read("a/b", range: 0..<1) }
        expectFailure(.unreachable, saying: "has no folder") { try store.delete("a/b") }
        expectFailure(.unreachable, saying: "has no folder") {
            try openStore(remote.location + "/below", remote.credentials).prepare()
        }
    }

    @Test func aWebDAVFolderThatWasRemovedIsMadeAgain() throws {
        let store = try Server.webDAV.prepared().open()
        for key in ["a/b/1", "a/b/2", "a/c/3"] {
            try store.put(key, .bytes([1]))
            #expect(try store.sizes(in: "") == [key: 1])
            try store.delete("a")
        }
    }

    @Test func devicesMakeTheSameWebDAVFoldersAtOnce() throws {
        let remote = try Server.webDAV.prepared()
        let failures = Mutex<[String]>([])
        Threads.run(4) {
            do {
                let (store, name) = (try remote.open(), UUID())
                for folder in 0..<8 { try store.put("packs/\(folder)/\(name)", .bytes([1])) }
            } catch { failures.withLock { $0.append("\(error)") } }
        }
        #expect(failures.withLock { $0 } == [])
        #expect(try remote.open().list("packs").count == 32)
    }

    @Test func aCertificateMustBeTrustedAndForTheHost() throws {
        let (remote, certificate) = try WebDAVServer.freshOverTLS()
        expectFailure(.unreachable, saying: "certificate") { try remote.open().prepare() }
        let trusting = remote.credentials + "ca_file=\(certificate)"
        expectFailure(.unreachable, saying: "certificate") {
            try openStore(remote.location.replacing("127.0.0.1", with: "localhost"), trusting).prepare()
        }
        let store = try openStore(remote.location.replacing("https:", with: "davs:"), trusting)
        try store.prepare()
        try store.put("a/b", .bytes(bytes))
        #expect(try store.holds(bytes, at: "a/b"))
    }
}
