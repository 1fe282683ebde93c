import Foundation

/// `Tests/Fixtures/recording_ai.py`, which answers as a model would and writes down what it was sent.
package final class RecordingEndpoint: Sendable {
    package struct Request: Decodable {
        package let path: String
        package let headers: [String: String]
        package let body: String
    }

    package let url: String
    private let process: ServerProcess

    /// Where its `answer`, `fault` and `go` files go.
    package var folder: Scratch { process.folder }
    /// The same server, by an address that is not loopback's. Linux takes it to mean this machine.
    package var remoteURL: String { url.replacing("127.0.0.1", with: "0.0.0.0") }

    package init() throws {
        let script = URL(fileURLWithPath: #filePath + "/../../../Fixtures/recording_ai.py").standardized.path
        process = try ServerProcess.start(
            { _ in .init(arguments: ["/usr/bin/python3", script, "."]) },
            isReady: { try contents(of: $0["log"]).last == 10 })
        url = String(decoding: try contents(of: process.folder["log"]).dropLast(), as: UTF8.self)
    }

    /// What has come since this was last asked.
    package func takeRequests() throws -> [Request] {
        let lines = try contents(of: folder["requests"]).split(separator: 10)
        try folder.write("requests", "")
        return try lines.map { try JSONDecoder().decode(Request.self, from: Data($0)) }
    }
}
