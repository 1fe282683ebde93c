import CofferStore
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferRemotes

struct UntrustedServerTests {
    static func multistatus(_ entries: [(href: String, size: Int?)]) -> String {
        let responses = entries.map { href, size in
            let properties =
                size.map { "<lp1:resourcetype/><lp1:getcontentlength>\($0)</lp1:getcontentlength>" }
                ?? "<lp1:resourcetype><collection/></lp1:resourcetype>"
            return """
                <response xmlns:lp1='DAV:'><href>\(href)</href>
                <propstat><prop><getcontentlength/></prop><status>HTTP/1.1 404 Not Found</status></propstat>
                <propstat><prop>\(properties)</prop><status>HTTP/1.1 200 OK</status></propstat></response>
                """
        }
        return reply(207, "<?xml version='1.0'?>\n<multistatus xmlns='DAV:'>\(responses.joined())</multistatus>\n")
    }

    @Test func aServerThatIgnoresRangesStillGivesTheRightBytes() throws {
        let text = (0..<100_000).map { "\($0) " }.joined()
        let (store, bytes) = (try ScriptedServer { _ in reply(200, text) }.webDAV(), Array(text.utf8))
        for range in [0..<3, 5..<5, 400_000..<400_020, bytes.count - 2..<Int.max, 900_000..<900_001] {
            #expect(try store.read("a", range: range) == Array(bytes[range.clamped(to: bytes.indices)]))
        }
    }

    @Test func theWrongPartOfAnObjectIsRefused() throws {
        let store = try ScriptedServer { _ in reply(206, "abc", headers: ["Content-Range: bytes 0-2/9"]) }.webDAV()
        expectFailure(.other, saying: "another part") { try store.read("a", range: 3..<6) }
        let short = HTTPReply(server: "s", status: 206, headers: ["content-range": "bytes 0-2/9"], body: [1, 2, 3])
        expectFailure(.interrupted, saying: "less") { try short.part(0..<6) }
    }

    @Test func hrefsMayBeAbsoluteRelativeOrEncoded() throws {
        let server = try ScriptedServer { _ in
            Self.multistatus([
                ("https://inner.invalid:8443/my%20dav/a/", nil), ("https://inner.invalid/my%20dav/a/x%20%c3%a9", 1),
                ("/my dav/a/b&amp;c", 2), ("plain", 3), ("/my%20dav/a/..%2F..%2Fout", 4), ("/my%20dav/a/../out", 5),
            ])
        }
        #expect(try server.webDAV("/my dav/").sizes(in: "a") == ["a/x é": 1, "a/b&c": 2, "a/plain": 3])
        #expect(server.requests.map { $0.split(separator: "\r\n").contains("depth: 1") } == [true])
    }

    @Test func aListingOfSomewhereElseDoesNotPassForAnEmptyOne() throws {
        let elsewhere = try ScriptedServer { _ in Self.multistatus([("/other/a/", nil), ("/other/a/1", 1)]) }
        expectFailure(.other, saying: "not in the folder") { try elsewhere.webDAV().list("a") }
        let page = try ScriptedServer { _ in reply(200, "<html><body>Please sign in</body></html>") }
        expectFailure(.unreachable, saying: "does not serve WebDAV") { try page.webDAV().list("a") }
        expectFailure(.other, saying: "check the endpoint") { try page.s3().list("a") }
        let absent = try ScriptedServer { _ in reply(404) }
        expectFailure(.unreachable) { try absent.s3().read("a", range: 0..<1) }
    }

    @Test func aListingCannotGoOnForEver() throws {
        let deep = try ScriptedServer { _ in Self.multistatus([("deeper/", nil)]) }
        expectFailure(.other, saying: "does not end") { try deep.webDAV().list("a") }
        let loop = try ScriptedServer { _ in
            reply(
                200,
                "<ListBucketResult><IsTruncated>true</IsTruncated>"
                    + "<NextContinuationToken>t</NextContinuationToken></ListBucketResult>")
        }
        expectFailure(.other, saying: "does not end") { try loop.s3().list("a") }
        var listing = Listing()
        expectFailure(.other, saying: "does not end") { for page in 0..<100_000 { try listing.follow("\(page)") } }
    }

    @Test(arguments: ["HTTP/1.1 200 OK\r\n\r\n", "HTTP/1.1 200 OK\r\n"])
    func aReplyCannotGoOnForEver(start: String) throws {
        let filler = Array(String(repeating: "x: \(String(repeating: "y", count: 1000))\r\n", count: 256).utf8)
        let server = try ScriptedServer(streaming: { _, connection in
            connection.send(Array(start.utf8))
            while connection.send(filler) {}
        })
        expectFailure(.other, saying: "too large") { try server.s3().list("a") }
    }

    @Test func aRedirectIsNamedAndNotFollowed() throws {
        let target = try ScriptedServer { _ in reply(200) }
        let server = try ScriptedServer { _ in reply(302, headers: ["Location: \(target.origin)/new?ticket=1"]) }
        for store in [try server.webDAV(), try server.s3()] {
            expectFailure(.unreachable, saying: "redirects to \(target.origin)/new,") {
                try store.read("a", range: 0..<1)
            }
        }
        #expect(target.requests.isEmpty)
    }

    /// In a process of its own, since the environment is shared.
    @Test func proxyVariablesAreIgnored() async {
        await #expect(processExitsWith: .success) {
            let (proxy, server) = (
                try ScriptedServer { _ in reply(200, "p") }, try ScriptedServer { _ in reply(200, "s") }
            )
            for name in ["http_proxy", "all_proxy", "ALL_PROXY"] { setenv(name, proxy.origin, 1) }
            for name in ["no_proxy", "NO_PROXY"] { unsetenv(name) }
            #expect(try server.webDAV().read("a", range: 0..<1) == Array("s".utf8))
            #expect(proxy.requests.isEmpty)
        }
    }

    @Test func complaintsAreNamedAndCutShort() throws {
        func store(_ status: Int, _ code: String, _ message: String = "", headers: [String] = []) throws
            -> any ObjectStore
        {
            try ScriptedServer { _ in
                reply(status, "<Error><Code>\(code)</Code><Message>\(message)</Message></Error>", headers: headers)
            }.s3("session_token=token-of-a-session")
        }
        expectFailure(.denied, saying: "expired") { try store(400, "ExpiredToken").list("a") }
        expectFailure(.full, saying: "quota") { try store(403, "QuotaExceeded").put("a", .bytes([1])) }
        expectFailure(.unreachable, saying: "region=eu-west-1") {
            try store(301, "PermanentRedirect", headers: ["x-amz-bucket-region: eu-west-1"]).list("a")
        }
        let long = expectFailure(.other, saying: "Odd") {
            try store(400, "Odd", "&#27;[2J" + String(repeating: "x", count: 5000)).list("a")
        }
        #expect(long.count < 250 && !long.contains("\u{1b}"))
        #expect(!expectFailure(.other) { try store(400, "Odd", "token-of-a-session").list("a") }.contains("token-of"))
    }

    @Test func aFullWebDAVServerIsNamedAndTheUploadRemoved() throws {
        let server = try ScriptedServer { $0.hasPrefix("PROPFIND") ? Self.multistatus([("/dav/", nil)]) : reply(507) }
        expectFailure(.full, saying: "quota") { try server.webDAV().put("a", .bytes([1])) }
        let lines = server.requests.map { $0.split(separator: " ").prefix(2) }
        try #require(lines.map { $0[0] } == ["PROPFIND", "PUT", "DELETE"])
        #expect(lines[1][1] == lines[2][1] && lines[1][1].wholeMatch(of: /\/dav\/a\.[0-9a-f]{16}\.tmp/) != nil)
    }

    @Test func aClosedPortIsARefusedConnection() throws {
        // Connected, so that the port stays this test's own while nothing listens on it.
        let (socket, port) = try Loopback.listen()
        let held = try (
            Loopback.connect(to: port), File(descriptor: accept(socket.descriptor, nil, nil), path: socket.path)
        )
        socket.hangUp()
        expectFailure(.unreachable, saying: "refused the connection") {
            try openStore("http://127.0.0.1:\(port)/dav", "ada:pw").list("a")
        }
        extendLifetime(held)
    }

    @Test func aSilentServerIsLeftOnCancellingOrStalling() throws {
        let server = try ScriptedServer(streaming: { _, connection in _ = connection.receive() })
        let store = try openStore(server.origin, "ada:pw") { !server.requests.isEmpty }
        expectFailure(.cancelled) { try store.list("a") }
        let address = try #require(try WebAddress(server.origin))
        let client = try HTTPClient(address, credentials: Credentials(), stallSeconds: 1) { false }
        expectFailure(.interrupted, saying: "stalled") { try client.send(HTTPRequest(method: "GET", path: "/")) }
        #expect(server.requests.count == 2)
    }

    @Test func aKeyCannotLeadOutOfTheRoot() throws {
        let server = try ScriptedServer { _ in reply(204) }
        for store in [try server.webDAV(), try server.s3()] {
            for key in ["", "/", "../a", "a/../..", "a//b", "a/"] { expectFailure(.other) { try store.delete(key) } }
        }
        #expect(server.requests.isEmpty)
    }
}
