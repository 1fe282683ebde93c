import CofferCrypto
import CofferKit
import CofferPeers
import CofferStore
import Glibc

/// The side of pairing that asks for the space.
package struct PairingNewcomer {
    /// How long an offer may take to show in a folder that a sync tool carries.
    private static let offerMilliseconds = 15_000

    private let code: PairingCode
    private let identity: DeviceIdentity
    private let name: String
    private let vault: Vault
    private let monitor: Monitor

    package init(
        _ code: PairingCode, as identity: DeviceIdentity, named name: String, in vault: Vault, monitor: Monitor
    ) {
        (self.code, self.identity, self.name, self.vault, self.monitor) = (code, identity, name, vault, monitor)
    }

    /// Asks the device at the code's address, which serves the first sync for as long as `body` runs.
    package func joinDirectly<Result>(_ body: (Invitation) throws -> Result) throws -> Result {
        guard let address = code.address else {
            throw CofferError(.invalid, "that code has no address. Name a remote with --from.")
        }
        let connection = try Connection(to: address, isCancelled: monitor.isCancelled)
        defer { connection.close() }
        var handshake = code.handshake(as: identity, isNewcomer: true)
        try connection.send(handshake.write(Array(name.utf8)))
        let answer: [UInt8]
        do {
            answer = try connection.receive(seconds: PairingHost.lifeMilliseconds / 1000)
        } catch let error as StoreError where error.cause != .cancelled {
            throw CofferError(
                .locked, "the device at \(address) did not accept the code: it is wrong, used or expired.")
        }
        var (invitation, host) = try read(answer, with: &handshake)
        invitation.source = Remote(name: host, location: Remote.peerScheme + address.description)
        return try body(invitation)
    }

    /// Asks through the first of some remotes on which the code is offered.
    package func join(through remotes: [Remote]) throws -> Invitation {
        let uptime = vault.surroundings.uptime
        let start = uptime()
        let boxes = try remotes.map {
            (
                remote: $0,
                box: Mailbox(store: try vault.open($0, asGuest: code.key(for: "guest"), monitor: monitor), code: code)
            )
        }
        func wait<Value>(milliseconds: Int, for find: () throws -> Value?) throws -> Value? {
            while uptime() - start < milliseconds {
                if let value = try find() { return value }
                try monitor.checkCancellation()
                usleep(300_000)
            }
            return nil
        }
        let offered = try wait(milliseconds: Self.offerMilliseconds) {
            try boxes.first { try boxes.count > 1 ? (try? $0.box.read(.offer)) != nil : $0.box.read(.offer) != nil }
        }
        guard let (remote, box) = offered else {
            throw CofferError(
                .locked,
                "that code is not on offer there: it is wrong, used or expired, or its file has not arrived yet.")
        }
        defer { box.clear([.hello, .answer]) }
        var handshake = code.handshake(as: identity, isNewcomer: true)
        try box.put(.hello, handshake.write(Array(name.utf8)))
        guard let answer = try wait(milliseconds: PairingHost.lifeMilliseconds, for: { try box.read(.answer) }) else {
            throw CofferError(.failed, "the other device did not answer before the code expired.")
        }
        var invitation = try read(answer, with: &handshake).invitation
        invitation.source = remote
        return invitation
    }

    private func read(_ answer: [UInt8], with handshake: inout NoiseHandshake) throws -> (
        invitation: Invitation, host: String
    ) {
        guard var welcome = try? handshake.read(answer) else {
            throw CofferError(
                .damaged, "the answer did not come from the device that showed the code. Nothing was changed.")
        }
        defer { welcome.wipe() }
        guard !welcome.isEmpty else { throw CofferError(.refused, "the other device did not let this one in.") }
        return try ByteReader.decode(welcome) { reader in
            var invitation = Invitation(
                phrase: RecoveryPhrase(entropy: SecretBytes(copying: try reader.raw(RecoveryPhrase.entropySize))))
            (invitation.heads, invitation.deviceName, invitation.host) = (
                try reader.ids(), name, handshake.remoteStatic
            )
            return (invitation, try reader.text())
        }
    }
}
