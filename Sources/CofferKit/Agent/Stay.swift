import CofferCrypto
import CofferStore

/// What commands share from an unlock until the lock: a hidden space's index, and what has been confirmed. It lies in
/// memory-backed storage, under a random key that only the agent keeps.
struct Stay: Sendable {
    let key: SecretKey
    /// Whether the vault has been locked since.
    var hasEnded: @Sendable () -> Bool = { false }

    /// Nil if there is no memory-backed folder, or the stay is over.
    func path(for purpose: String, in vault: Vault, creating: Bool) throws -> FilePath? {
        guard !hasEnded(), let folder = RuntimeFolder.inMemory(creating: creating) else { return nil }
        return try folder / (Self.prefix(for: vault) + ObjectName(derivedFrom: key, for: Context(purpose)).description)
    }

    /// Those of an agent that was killed too.
    static func removeFiles(of vault: Vault) throws {
        let prefix = try prefix(for: vault)
        for folder in RuntimeFolder.allInMemory where RuntimeFolder.isPrivate(folder) {
            for name in try Disk.real.list(folder) where name.bytes.starts(with: prefix.utf8) {
                try Disk.real.remove(folder / name)
            }
        }
    }

    private static func prefix(for vault: Vault) throws -> String { "s" + (try RuntimeFolder.prefix(for: vault)) }
}
