import Foundation

/// The real `coffer-relay` on SQLite and a folder, taking mail for `relay.example`.
package final class RelayServer: Sendable {
    /// One for all tests, each of which makes its own account.
    package static let shared = Result { try RelayServer() }

    package let url: String
    package let lmtpPort: Int
    private let process: ServerProcess

    package var data: String { process.folder["data"] }
    package var log: String { process.folder["log"] }

    package init(_ options: [String] = []) throws {
        func lines(in folder: Scratch) throws -> [String] {
            String(decoding: try contents(of: folder["log"]), as: UTF8.self).components(separatedBy: "\n").dropLast()
        }
        process = try ServerProcess.start(
            { _ in
                .init(
                    arguments: [
                        Programs.relay, "serve", "--data", "data", "--listen", "127.0.0.1:0", "--lmtp", "127.0.0.1:0",
                        "--mail-domain", "relay.example", "--authserv-id", "mx.relay.example",
                    ] + options)
            }, isReady: { try lines(in: $0).contains { $0.hasPrefix("lmtp://") } })
        let printed = try lines(in: process.folder)
        url = printed.first { $0.hasPrefix("http") } ?? ""
        lmtpPort = printed.first { $0.hasPrefix("lmtp://") }?.split(separator: ":").last.flatMap { Int($0) } ?? 0
    }

    package func invite(_ options: String...) throws -> String {
        String(decoding: try Peer.run([Programs.relay, "invite", "--data", data] + options).dropLast(), as: UTF8.self)
    }
}
