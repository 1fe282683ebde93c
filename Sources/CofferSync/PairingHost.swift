import CofferCrypto
import CofferKit
import CofferPeers
import CofferStore
import Glibc
import Synchronization

/// The side of pairing that has the space. It answers one newcomer at most, within the code's life.
package struct PairingHost: Sendable {
    package static let lifeMilliseconds = 15 * 60_000

    package let code: PairingCode
    private let space: Space
    private let phrase: RecoveryPhrase
    private let listener: Listener?
    package let remotes: [Remote]
    private let deadline: Int
    /// That under which the phrase was given out.
    private let mode: Mode

    /// - Parameter via: The one remote to go through. Otherwise it is any that is neither a backup nor a peer.
    package init(for space: Space, phrase: RecoveryPhrase, listener: Listener?, via: String?) throws {
        guard try !space.syncStatus().mustJoinAgain else {
            throw CofferError(.rotated, "this device has an old key, and must itself join again.")
        }
        remotes = try (via.map { [try space.remote(named: $0)] } ?? space.remotes()).filter {
            !$0.isBackup && !$0.isPeer
        }
        guard !remotes.isEmpty || via == nil else {
            throw CofferError(.invalid, "pairing cannot go through a backup or a peer.")
        }
        (self.space, self.phrase, self.listener) = (space, phrase, listener)
        mode = try space.mode()
        code = PairingCode(address: listener?.reachableAddress)
        deadline = space.vault.surroundings.uptime() + Self.lifeMilliseconds
    }

    /// On every interface unless an address is given, and on the usual port if that is free.
    package static func listener(on address: NetworkAddress?) throws -> Listener {
        if let address { return try Listener(on: address) }
        return try (try? Listener(on: NetworkAddress(peer: "0.0.0.0")))
            ?? Listener(on: NetworkAddress(peer: "0.0.0.0:0"))
    }

    package var hasExpired: Bool { space.vault.surroundings.uptime() >= deadline }

    /// Returns the newcomer's name once it has what it needs. `show` is called when the code is ready for use.
    package func run(monitor: Monitor, show: () throws -> Void, approve: (_ name: String) throws -> Bool) throws
        -> String
    {
        var mailboxes: [(remote: String, box: Mailbox)] = []
        defer { for (_, box) in mailboxes { box.clear() } }
        for remote in remotes {
            do {
                let box = Mailbox(store: try space.open(remote, admitting: code.key(for: "guest")), code: code)
                try space.expire(
                    Mailbox.Letter.allCases.map(box.key), on: remote, inMilliseconds: Self.lifeMilliseconds)
                try box.put(.offer, [])
                mailboxes.append((remote.name, box))
            } catch  where listener != nil || remotes.count > 1 {
                space.notify("The code will not work through \(remote.name): \(CofferError(error))")
            }
        }
        try show()
        let waiting = code.handshake(as: try space.identity(), isNewcomer: false)
        while !hasExpired {
            try monitor.checkCancellation()
            if listener == nil { usleep(500_000) }
            // A stranger's message only spoils a copy of the handshake, so it does not use up the code.
            if let listener, let connection = try listener.accept(milliseconds: 500, isCancelled: monitor.isCancelled),
                let hello = try? connection.receive(seconds: 3), let newcomer = Newcomer(hello, waiting)
            {
                try answer(newcomer, approve, through: nil, monitor: monitor, send: connection.send)
                try serve(on: listener, until: connection, monitor: monitor)
                return newcomer.name
            }
            for (remote, box) in mailboxes {
                guard let hello = try? box.read(.hello), let newcomer = Newcomer(hello, waiting) else { continue }
                box.clear([.offer, .hello])
                try answer(newcomer, approve, through: remote, monitor: monitor) { message in
                    try box.put(.answer, message)
                    // The newcomer deletes it once it has read it.
                    while try box.read(.answer) != nil, !hasExpired, !monitor.isCancelled() { usleep(500_000) }
                }
                return newcomer.name
            }
        }
        throw CofferError(.failed, "the code has expired unused. Run `coffer device pair` for a new one.")
    }

    private struct Newcomer {
        var handshake: NoiseHandshake
        let name: String
        let publicKey: [UInt8]

        init?(_ hello: [UInt8], _ waiting: NoiseHandshake) {
            handshake = waiting
            guard let payload = try? handshake.read(hello), let key = handshake.remoteStatic else { return nil }
            (name, publicKey) = (String(String(decoding: payload, as: UTF8.self).prefix(100)), key)
        }
    }

    /// Sends the phrase's entropy and the heads, or an empty answer and then throws.
    private func answer(
        _ newcomer: Newcomer, _ approve: (String) throws -> Bool, through remote: String?, monitor: Monitor,
        send: ([UInt8]) throws -> Void
    ) throws {
        var handshake = newcomer.handshake
        guard try approve(newcomer.name), !hasExpired else {
            try send(handshake.write([]))
            throw CofferError(
                .failed, "\"\(newcomer.name)\" was not let in\(hasExpired ? " in time" : ""), and the code is used up.")
        }
        guard try space.mode() <= mode else {
            try send(handshake.write([]))
            throw CofferError(.refused, "the mode was changed, so \"\(newcomer.name)\" was not let in.")
        }
        let heads = try space.admit(newcomer.publicKey, as: newcomer.name)
        if let remote {
            var options = SyncOptions()
            options.remotes = [remote]
            if let failure = try space.sync(options, monitor: monitor).failed.first {
                throw CofferError(.failed, "\(remote): \(failure.reason)")
            }
        }
        let name = try space.settings()[Setting.deviceName.name] ?? ""
        var welcome = ByteWriter.encode { writer in
            writer.secret(phrase.entropy)
            writer.ids(heads)
            writer.text(name)
        }
        defer { welcome.wipe() }
        try send(handshake.write(welcome))
    }

    /// Serves the newcomer's first sync, which lasts until it closes the pairing connection.
    private func serve(on listener: Listener, until connection: Connection, monitor: Monitor) throws {
        let isFirst = Atomic(true)
        let (isDone, failure) = (Shared(false), Shared<(any Error)?>(nil))
        Threads.run(2) {
            guard isFirst.exchange(false, ordering: .relaxed) else {
                do {
                    try space.serve(
                        on: listener, isCancelled: { isDone.value || monitor.isCancelled() }, didRefuse: { _ in })
                } catch {
                    failure.value = error
                }
                return
            }
            _ = try? connection.receive(seconds: 7 * 86_400)
            isDone.value = true
        }
        if let error = failure.value { throw error }
    }
}
