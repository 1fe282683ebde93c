import CofferKit
import CofferStore
import Synchronization

/// The space that the app has open, with all that must end when it locks.
final class OpenSpace: Sendable {
    private struct Held {
        var notices: [String] = []
        var confirmation: Space.Confirmation?
        var downloads: [(token: Token, copy: OutgoingCopy, mode: Mode, deadline: Int)] = []
        var toRead: [Item.ID] = []
        var beingRead = 0
    }

    let space: Space
    /// Tells one unlock from the next.
    let name = Token().text
    let pairing = Shared<Pairing?>(nil)
    let receiver = Shared<Receiver?>(nil)
    let consultation = Consultation()
    /// With the version of the facts that it was read from.
    private let idleTime = Shared((version: "", seconds: 0))
    private let lease: Shared<Agent.Lease?>
    private let held = Mutex(Held())
    private let lastActivity: Shared<Int>
    private let isClosed = Shared(false)

    init(_ space: Space, lease: Agent.Lease?) throws {
        (self.space, self.lease) = (space, Shared(lease))
        lastActivity = Shared(space.vault.surroundings.uptime())
        try followSettings()
        space.dropHints()
        space.onNotice { [weak self] in self?.post($0) }
    }

    private var uptime: Int { space.vault.surroundings.uptime() }

    var hasEnded: Bool { isClosed.value || lease.value?.hasEnded == true }
    var isIdle: Bool { uptime - lastActivity.value >= idleTime.value.seconds * 1000 }
    /// Stops work when the space locks.
    var monitor: Monitor {
        Monitor { _ in
        } isCancelled: {
            self.hasEnded
        }
    }

    /// A command or a sync may have changed them.
    func followSettings() throws {
        let version = try space.factsVersion()
        if version != idleTime.value.version { idleTime.value = (version, try space.idleSeconds()) }
    }

    func noteActivity() { lastActivity.value = uptime }

    func close() {
        isClosed.value = true
        receiver.value?.stop(because: "the vault was locked")
        (pairing.value, receiver.value, lease.value) = (nil, nil, nil)
        held.withLock { $0 = Held() }
        consultation.forget()
    }

    func post(_ notice: String) { held.withLock { $0.notices = $0.notices.suffix(19) + [notice] } }

    func takeNotices() -> [String] {
        held.withLock { held in
            defer { held.notices = [] }
            return held.notices
        }
    }

    func confirm(_ passphrase: Passphrase) throws {
        let confirmation = try space.confirm(passphrase)
        held.withLock { $0.confirmation = confirmation }
    }

    /// What giving out a secret takes.
    func confirmation() throws -> Space.Confirmation { try space.stillCounting(held.withLock { $0.confirmation }) }

    /// Keeps a copy for a minute, for one request: a browser saves only what it navigates to.
    func offer(_ copy: OutgoingCopy) throws -> Token {
        let (token, now, mode) = (Token(), uptime, try space.mode())
        held.withLock {
            $0.downloads = $0.downloads.filter { $0.deadline > now }.suffix(7) + [(token, copy, mode, now + 60_000)]
        }
        return token
    }

    func takeOffer(_ token: String, leavingIt: Bool) throws -> OutgoingCopy? {
        let (now, mode) = (uptime, try space.mode())
        return held.withLock { held in
            held.downloads.firstIndex { $0.token.matches(token) && $0.deadline > now && $0.mode == mode }.map {
                leavingIt ? held.downloads[$0].copy : held.downloads.remove(at: $0).copy
            }
        }
    }

    var unreadUploads: Int { held.withLock { $0.toRead.count + $0.beingRead } }

    /// Reads new items one batch after another, so that an upload need not wait for OCR.
    func readLater(_ ids: [Item.ID]) {
        let isIdle = held.withLock { held in
            defer { held.toRead += ids }
            return held.toRead.isEmpty && held.beingRead == 0
        }
        guard isIdle, !ids.isEmpty else { return }
        Threads.detach { [self] in
            while case let batch = nextToRead(), !batch.isEmpty {
                do {
                    _ = try space.readNew(batch, monitor: monitor)
                } catch {
                    post("The files are stored, but reading them stopped: \(CofferError(error))")
                }
            }
        }
    }

    private func nextToRead() -> [Item.ID] {
        held.withLock { held in
            let batch = Array(held.toRead.prefix(8))
            held.toRead.removeFirst(batch.count)
            held.beingRead = batch.count
            return batch
        }
    }
}
