import CofferHTTP
import CofferStore

/// Figures in Prometheus's text format. No label says anything of an account or a client.
final class Metrics: Sendable {
    private static let unmatched = "none"

    /// By route, and then by the status's first digit.
    private let answers = Shared<[String: [Int: Int]]>([:])
    private let sentBytes = Shared(0)

    func count(_ response: Response, to route: Route?) {
        let (kind, size) = (response.status / 100, response.size)
        answers.update { $0[route?.name ?? Self.unmatched, default: [:]][kind, default: 0] += 1 }
        sentBytes.update { $0 += size }
    }

    func text(with records: Records) throws -> String {
        let counts = answers.value
        let requests = (Route.all.map(\.name) + [Self.unmatched]).flatMap { route in
            [2, 4, 5].map { ("{route=\"\(route)\",status=\"\($0)xx\"}", counts[route]?[$0] ?? 0) }
        }
        let totals: [(name: String, help: String, query: SQL)] = [
            ("accounts", "Accounts.", "SELECT COUNT(*) FROM accounts"),
            ("used_bytes", "Bytes that count against quotas.", "SELECT SUM(used) FROM accounts"),
            ("links", "Share links.", "SELECT COUNT(*) FROM links"),
            ("letters", "Letters that wait or are held.", "SELECT COUNT(*) FROM letters"),
            ("garbage_files", "Files that are arriving or wait to be deleted.", "SELECT COUNT(*) FROM garbage"),
        ]
        let gauges = try records.database.withSession { session in
            try totals.map { Self.family($0.name, "gauge", $0.help, [("", try session.total($0.query))]) }
        }
        return Self.family("requests_total", "counter", "Requests that this node has answered.", requests)
            + Self.family(
                "response_bytes_total", "counter", "The sizes of this node's answers.", [("", sentBytes.value)])
            + Self.family(
                "watchers", "gauge", "Requests that wait for a change on this node.", [("", records.feed.waiting)])
            + gauges.joined()
    }

    private static func family(_ name: String, _ type: String, _ help: String, _ samples: [(String, Int)]) -> String {
        let name = "coffer_relay_" + name
        return "# HELP \(name) \(help)\n# TYPE \(name) \(type)\n" + samples.map { "\(name)\($0) \($1)\n" }.joined()
    }
}
