import CofferCrypto
import CofferStore
import Glibc

/// The commands' side of the agent, which holds one open space's key until it is idle or locked.
package struct Agent {
    private let vault: Vault

    package init(for vault: Vault) { self.vault = vault }

    /// Starts an agent in place of any other, and returns when it is listening.
    ///
    /// - Parameter command: This program's path and the arguments that make it call `serve`.
    package func start(holding space: Space, idleSeconds: Int, command: [FilePath]) throws {
        try end(by: .yield)
        let channel = try DetachedProcess.start(command)
        // The key is sent only once the agent says that it can no longer be dumped or traced.
        if try channel.read(1) == [0] {
            try channel.write(ByteWriter.encode { $0.int64(idleSeconds) })
            _ = space.keys.root.bytes.withBytes { AgentSocket.send($0, over: channel) }
        }
        let answer = try channel.readToEnd(limit: 4096)
        guard answer == [0] else {
            throw CofferError(.failed, "the agent did not start: \(String(decoding: answer, as: UTF8.self))")
        }
    }

    /// The open space, or nil if the vault is locked. The agent does not lock itself while either lives.
    package func space() throws -> (space: Space, lease: Lease)? {
        guard let held = try heldSpace() else { return nil }
        try DeviceRules(of: held.space.keys, in: vault).requireTrustedNetwork(in: vault)
        return held
    }

    func holds(_ keys: SpaceKeys) throws -> Bool { try heldSpace()?.space.keys.root == keys.root }

    private func heldSpace() throws -> (space: Space, lease: Lease)? {
        for socket in try AgentSocket.candidates(for: vault) {
            guard let connection = try Self.ask(.key, at: socket), let key = AgentSocket.receiveKey(from: connection),
                let stayKey = AgentSocket.receiveKey(from: connection)
            else { continue }
            let (keys, lease) = (SpaceKeys(root: key), Lease(connection: connection))
            return (Space(vault: vault, keys: keys, stay: Stay(key: stayKey) { lease.hasEnded }), lease)
        }
        return nil
    }

    /// A command's hold on the agent.
    package struct Lease: Sendable {
        fileprivate let connection: File

        /// True once the vault has been locked.
        package var hasEnded: Bool { connection.isReady }

        /// True if it was the user who locked it.
        package var wasEndedOnRequest: Bool {
            var byte: UInt8 = 0
            return recv(connection.descriptor, &byte, 1, Int32(MSG_PEEK | MSG_DONTWAIT)) == 1
        }
    }

    package func isUnlocked() throws -> Bool {
        try AgentSocket.candidates(for: vault).contains { try Self.ask(.presence, at: $0) != nil }
    }

    /// Returns whether there was an agent to end.
    @discardableResult
    package func lock() throws -> Bool { try end(by: .lock) }

    @discardableResult
    private func end(by request: AgentSocket.Request) throws -> Bool {
        defer { try? Stay.removeFiles(of: vault) }  // They are of no use without the agent's key.
        return try AgentSocket.all(for: vault).count { try Self.ask(request, at: $0) != nil } > 0
    }

    private static func ask(_ request: AgentSocket.Request, at socket: AgentSocket) throws -> File? {
        guard let connection = try socket.connect(),
            AgentSocket.send(request, over: connection)
        else { return nil }
        do {
            return try connection.read(1) == [request.rawValue] ? connection : nil
        } catch let error as SystemError where error.code == ECONNRESET {
            return nil  // It locked itself just then.
        }
    }
}
