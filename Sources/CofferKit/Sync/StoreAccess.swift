import CofferStore

/// What opening a store may need, beside its location and credentials.
package struct StoreAccess: Sendable {
    let keys: SpaceKeys
    /// For a peer: this device's key, and those of the devices that it may talk to.
    package var identity: DeviceIdentity?
    package var peers: [[UInt8]] = []
    package var isCancelled: @Sendable () -> Bool

    init(
        keys: SpaceKeys, identity: DeviceIdentity? = nil, peers: [[UInt8]] = [],
        isCancelled: @escaping @Sendable () -> Bool
    ) {
        (self.keys, self.identity, self.peers, self.isCancelled) = (keys, identity, peers, isCancelled)
    }
}

extension Space {
    package func open(_ remote: Remote) throws -> any ObjectStore {
        try storage.open(remote, to: "pair", monitor: Monitor())
    }
}

extension Vault {
    /// For pairing, when there is no key yet.
    package func openWithoutKey(_ remote: Remote) throws -> any ObjectStore {
        try open(remote, access: StoreAccess(keys: SpaceKeys(root: .random())) { false })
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
