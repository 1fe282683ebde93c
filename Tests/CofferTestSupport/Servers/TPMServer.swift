import Foundation

/// A new `swtpm` on a Unix socket. It has no resource manager, so whatever a client leaves loaded stays loaded.
package final class TPMServer: Sendable {
    /// A TCTI string.
    package let address: String
    private let server: ServerProcess

    package init() throws {
        server = try ServerProcess.start { folder in
            ServerProcess.Plan(arguments: [
                try ServerProcess.require("swtpm"), "socket", "--tpm2", "--tpmstate", "dir=\(folder.path)",
                "--server", "type=unixio,path=\(folder["tpm"])", "--ctrl", "type=unixio,path=\(folder["tpm.ctrl"])",
                "--flags", "not-need-init,startup-clear", "--log", "file=\(folder["traffic"]),level=2",
            ])
        } isReady: { folder in
            let command = ["tpm2_getrandom", "--tcti", "swtpm:path=\(folder["tpm"])", "1"]
            return ["tpm", "tpm.ctrl"].allSatisfy { FileManager.default.fileExists(atPath: folder[$0]) }
                && (try? Peer.run(command)) != nil
        }
        address = "swtpm:path=\(server.folder["tpm"])"
    }

    /// Does what "Clear TPM" in a firmware's menu does.
    package func clear() throws { try run("clear", "--auth-hierarchy", "platform") }

    package func stop() { server.stop() }

    /// The output of one of tpm2-tools, named without its prefix.
    @discardableResult
    package func run(_ tool: String, _ arguments: String...) throws -> String {
        String(decoding: try Peer.run(["tpm2_\(tool)", "--tcti", address] + arguments), as: UTF8.self)
    }

    /// Every command and response so far, as someone who listens on the bus would have them.
    package func traffic() throws -> [UInt8] {
        let log = String(decoding: try contents(of: server.folder["traffic"]), as: UTF8.self)
        return log.split(separator: "\n").filter { !$0.contains(":") }.flatMap { line in
            line.split(separator: " ").compactMap { UInt8($0, radix: 16) }
        }
    }
}
