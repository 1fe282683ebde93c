import CofferCrypto
import CofferRelayMessages
import CofferStore

/// What opening a store may need, beside its location and credentials.
package struct StoreAccess: Sendable {
    let keys: SpaceKeys
    /// For a peer: this device's key, and those of the devices that it may talk to.
    package var identity: DeviceIdentity?
    package var peers: [[UInt8]] = []
    /// For a relay: the keys from before each rotation, the latest first.
    var earlierAccounts: [SecretKey] = []
    package var isCancelled: @Sendable () -> Bool

    package var accountKeys: [SecretKey] { [keys.accountSecret] + earlierAccounts }

    init(
        keys: SpaceKeys, identity: DeviceIdentity? = nil, peers: [[UInt8]] = [],
        isCancelled: @escaping @Sendable () -> Bool
    ) {
        (self.keys, self.identity, self.peers, self.isCancelled) = (keys, identity, peers, isCancelled)
    }
}

extension Space {
    /// For pairing. On a relay, it lets in whoever has the guest's key too.
    package func open(_ remote: Remote, admitting guest: SecretKey) throws -> any ObjectStore {
        let store = try storage.open(remote, to: "pair", monitor: Monitor())
        try (store as? any RelayAccount)?.admit(guest: Ed25519(seed: SpaceKeys(root: guest).accountSecret).publicKey)
        return store
    }
}

extension Vault {
    /// For pairing and links, with no key of a space.
    package func open(_ remote: Remote, asGuest key: SecretKey, monitor: Monitor) throws -> any ObjectStore {
        try open(remote, access: StoreAccess(keys: SpaceKeys(root: key), isCancelled: monitor.isCancelled))
    }

    /// CofferKit itself opens folders and backup files. All that needs a network comes through `Surroundings`.
    func open(_ remote: Remote, access: StoreAccess) throws -> any ObjectStore {
        if let store = try surroundings.openStore(remote, access) { return store }
        guard remote.location.hasPrefix("/") else {
            throw CofferError(.invalid, "\(remote.location) is not a folder, or an s3://, https:// or peer:// address.")
        }
        let path = FilePath(remote.location)
        guard (try? disk.status(of: path))?.kind == .file else { return SharedFolder(path, on: disk) }
        return try BackupFile(disk.open(path), keys: access.keys)
    }
}
