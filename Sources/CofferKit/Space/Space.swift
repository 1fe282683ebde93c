import CofferStore

/// An unlocked set of items. It is the only thing that reads or writes them.
///
/// Methods block, and may be called from any thread. Several processes can use one space at once. A change that
/// has returned is on the disk.
public final class Space: Sendable {
    let storage: Storage

    init(vault: Vault, keys: SpaceKeys, stay: Stay? = nil) {
        storage = Storage(vault: vault, keys: keys, stay: stay)
    }

    package var keys: SpaceKeys { storage.keys }
    package var vault: Vault { storage.vault }

    /// Sets who hears of things that the user should know though the work went on, such as a rebuilt index or a
    /// damaged segment. Earlier notices are delivered at once. The handler must not call back into the space.
    public func onNotice(_ handler: @escaping @Sendable (String) -> Void) {
        storage.notices.deliver(to: handler)
    }

    /// Throws `damaged` if lists and searches may be leaving out items or edits. They still give what they can.
    public func requireComplete() throws { try requireComplete(withState(\.health)) }

    func requireComplete(_ health: Health) throws {
        if health.mayLackFacts, let damage = health.damage { throw damage }
        guard !health.awaited.isEmpty else { return }
        let count = counted(health.awaited.count, "segment")
        notify("Warning: items or edits may be missing until \(count) that others name can be synced or put back.")
    }

    /// Takes in what another process or a peer has put into the folder, and does what follows from it.
    package func tidy() { storage.tidy() }

    package func notify(_ message: String) { storage.notices.post(message) }

    func withState<Result>(_ body: (State) throws -> Result) throws -> Result {
        try withPublicErrors { try storage.withState(body) }
    }

    /// One commit, and the upkeep after it.
    func change<Result>(_ body: (Transaction) throws -> Result) throws -> Result {
        let result = try withPublicErrors { try storage.write(body) }
        storage.tidy()
        return result
    }
}

extension Index {
    func existingRecord(_ id: Item.ID) throws -> ItemRecord {
        guard let record = try record(id) else { throw CofferError(.notFound, "there is no item \(id).") }
        return record
    }
}
