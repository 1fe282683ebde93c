import CofferStore
import Foundation
import Synchronization

/// Answers each request as a test says, for what the real servers never do.
final class ScriptedServer: Sendable {
    private final class Log: Sendable {
        let heads = Mutex<[String]>([])
    }

    private let listener: LoopbackListener
    private let log = Log()

    var origin: String { "http://127.0.0.1:\(listener.port)" }
    var requests: [String] { log.heads.withLock { $0 } }

    /// `answer` is given the request's head, and the connection.
    init(streaming answer: @escaping @Sendable (String, File) -> Void) throws {
        listener = try LoopbackListener { [log] connection in
            var text = ""
            while let bytes = connection.receive() {
                text += String(decoding: bytes, as: UTF8.self)
                guard let end = text.firstRange(of: "\r\n\r\n") else { continue }
                let head = String(text[..<end.lowerBound])
                let length = head.firstMatch(of: /Content-Length: (\d+)/).flatMap { Int($0.1) } ?? 0
                guard text[end.upperBound...].utf8.count >= length else { continue }
                log.heads.withLock { $0.append(head) }
                return answer(head, connection)
            }
        }
    }

    convenience init(_ answer: @escaping @Sendable (String) -> String) throws {
        try self.init(streaming: { $1.send(Array(answer($0).utf8)) })
    }

    /// The store holds the server, so that it outlives the test's last mention of it.
    func webDAV(_ path: String = "/dav") throws -> any ObjectStore {
        try openStore(origin + path, "ada:hunter2") { [self] in withExtendedLifetime(self) { false } }
    }

    func s3(_ more: String = "") throws -> any ObjectStore {
        try openStore("s3://bucket/p?endpoint=\(origin)", "access_key_id=id\nsecret_access_key=hunter2\n" + more) {
            [self] in withExtendedLifetime(self) { false }
        }
    }
}

func reply(_ status: Int, _ body: String = "", headers: [String] = []) -> String {
    (["HTTP/1.1 \(status) X", "Content-Length: \(body.utf8.count)", "Connection: close"] + headers + ["", body])
        .joined(separator: "\r\n")
}
