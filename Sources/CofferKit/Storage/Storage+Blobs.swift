import CofferStore

extension Storage {
    /// Streams a blob without holding the vault's lock. If another command repacks it meanwhile, reading goes on
    /// from its new place. What this device does not hold is read by range from its remotes.
    ///
    /// - Parameter fetching: If false, a blob that is not all here is `unavailable` at once.
    func stream(
        _ blob: Blob, at known: [BlobLocation]? = nil, range: Range<Int> = 0..<Int.max, fetching: Bool = true,
        _ body: (UnsafeRawBufferPointer) throws -> Void
    ) throws {
        var locations = try known ?? read { try $0.locations(of: blob.id) }
        var source: any PackSource = store
        var remotes: [(name: String, packs: RemotePacks)]?
        var rest = range
        while true {
            do {
                return try BlobReader(blob, at: locations, in: source).read(rest) { part in
                    try body(part)
                    rest = rest.dropFirst(part.count)
                }
            } catch let damage as DamagedBlob {
                let (isLive, current, holdings) = try withState {
                    (try $0.index.isLive(blob.id), try $0.index.locations(of: blob.id), try $0.packRecord())
                }
                guard isLive else {
                    throw CofferError(.notFound, "the item was changed or purged while it was being read.")
                }
                if current != locations {
                    locations = current
                } else if damage.packs.allSatisfy(holdings.holds) {
                    throw damage
                } else if remotes == nil, fetching {
                    let opened = try openRemotes().map { (name: $0.name, packs: RemotePacks($0.store)) }
                    (remotes, source) = (opened, JoinedSources([store] + opened.map(\.packs)))
                } else {
                    let causes = (remotes ?? []).map {
                        "\($0.name): \($0.packs.failure.map { "\($0)" } ?? "it has no whole copy")"
                    }
                    throw CofferError(
                        .unavailable,
                        "its content is not on this device, and no remote can give it now. \(causes.joined(separator: "; "))"
                            .trimmed)
                }
            }
        }
    }

    func bytes(of blob: Blob, at known: [BlobLocation]? = nil) throws -> [UInt8] {
        var bytes: [UInt8] = []
        try stream(blob, at: known) { bytes.append(contentsOf: $0) }
        return bytes
    }

    func packWriter(_ role: Pack.Role) -> PackWriter { PackWriter(role, in: store, names: keys.names) }

    private func openRemotes() throws -> [(name: String, store: any ObjectStore)] {
        try withState { try $0.syncRecord().remotes }.map { ($0.name, try open($0, to: "fetch", monitor: Monitor())) }
    }

    /// Makes no connection yet.
    ///
    /// - Parameter purpose: For the audit log. Nil for a sync, which is audited only if something crosses.
    func open(_ remote: Remote, to purpose: String?, monitor: Monitor) throws -> any ObjectStore {
        if let purpose {
            try withState {
                $0.audit(once: AuditEvent(.network, ["to": purpose], hashing: ["remote": remote.location]))
            }
        }
        let peers = try remote.isPeer ? withState { ($0.record?.identity, try $0.devices()) } : (nil, [])
        var access = StoreAccess(
            keys: keys, identity: peers.0, peers: trustedPeers + peers.1.filter { !$0.isThis }.compactMap(\.publicKey),
            isCancelled: monitor.isCancelled)
        if remote.isRelay {
            access.earlierAccounts = try withState { try $0.syncRecord().oldKeys }.reversed().map(\.account)
        }
        return try vault.open(remote, access: access)
    }
}

extension DamagedBlob {
    /// Where the damage is, for a message.
    var place: String {
        packs.first.map { "pack \($0.description.prefix(16))… is damaged or missing" }
            ?? "no fact says which pack holds it"
    }
}
