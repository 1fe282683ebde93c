import CofferKit
import CofferPeers
import CofferStore
import Synchronization

/// The vault as the app has it: locked, or with one space open through the agent.
///
/// Going through the agent makes the app lock with it, and gives it background syncs and a hidden space's index.
final class Desk: Sendable {
    let vault: Vault
    /// Where `receive` and pairing listen, instead of on every interface.
    let listeningAddress: NetworkAddress?
    private let startAgent: @Sendable (Space) throws -> Void
    private let current = Mutex<OpenSpace?>(nil)
    private let hasOwnAgent = Shared(false)
    private let isLeaving = Shared(false)

    init(
        _ vault: Vault, listeningAddress: NetworkAddress? = nil, startAgent: @escaping @Sendable (Space) throws -> Void
    ) {
        (self.vault, self.listeningAddress, self.startAgent) = (vault, listeningAddress, startAgent)
    }

    /// Nil while it is locked. Being idle for too long locks it, here and now.
    var open: OpenSpace? {
        guard let open = current.withLock({ $0 }) else { return nil }
        guard open.hasEnded || open.isIdle else { return open }
        // An agent that has taken the place of this one's is not this one's to end.
        if !open.hasEnded { try? lock() } else { close(open) }
        return nil
    }

    /// For work that comes before a space is open. It stops when the app does.
    var monitor: Monitor { Monitor(isCancelled: { self.isLeaving.value }) }

    /// Hands a space that has just been unlocked to a new agent, and opens it from there.
    @discardableResult
    func open(_ unlocked: Space) throws -> OpenSpace {
        try monitor.checkCancellation()
        try startAgent(unlocked)
        guard let open = try openAgentsSpace() else { throw Failure.shut }
        hasOwnAgent.value = true
        if isLeaving.value { leave() }
        unlocked.onNotice(open.post)
        Threads.detach {
            do {
                let report = try open.space.fileDrops(monitor: open.monitor)
                if !report.added.isEmpty { open.post("Filed \(counted(report.added.count, "dropped file")).") }
            } catch {
                open.post("What was dropped is not filed yet: \(CofferError(error))")
            }
        }
        return open
    }

    @discardableResult
    func openAgentsSpace() throws -> OpenSpace? {
        try Agent(for: vault).space().map { adopt(try OpenSpace($0.space, lease: $0.lease)) }
    }

    @discardableResult
    func adopt(_ open: OpenSpace) -> OpenSpace {
        let old = current.withLock { current in
            defer { current = open }
            return current
        }
        old?.close()
        return open
    }

    func lock() throws {
        current.withLock { $0 }.map(close)
        try Agent(for: vault).lock()
        _ = try? ClipboardSocket.clear(for: vault)
    }

    /// Leaves the vault as it was found: an agent that was there before stays.
    func leave() {
        isLeaving.value = true
        guard let open else { return }
        if hasOwnAgent.value { try? lock() } else { close(open) }
    }

    private func close(_ open: OpenSpace) {
        current.withLock { if $0 === open { $0 = nil } }
        open.close()
    }
}
