import CofferStore

extension Vault {
    /// A rotation keeps the names of packs. So one space under two of its keys would own the same files twice, and
    /// either could delete what the other needs. A key owns packs by their names too, whether or not its facts have them.
    func requireNoSharedPack(with invitation: Invitation, as identity: DeviceIdentity, monitor: Monitor) throws {
        guard try !holdsSpace(of: invitation.phrase) else { return }
        let refusal = CofferError(
            .failed,
            "this vault has files of that space already, as it does under an earlier or a later key. "
                + "Use an empty folder, with --vault. Nothing was changed.")
        let incoming = Storage(vault: self, keys: SpaceKeys(invitation.phrase))
        let (packs, segments) = (try store.list(.pack).map(\.name), try store.list(.segment).map(\.name))
        guard !packs.contains(where: { incoming.keys.names.owns($0, as: .pack) }) else { throw refusal }

        guard let source = invitation.source else { return }
        let access = StoreAccess(
            keys: incoming.keys, identity: identity, peers: invitation.host.map { [$0] } ?? [],
            isCancelled: monitor.isCancelled)
        let (remote, packIDs) = (try open(source, access: access), Set(packs.map(\.id)))
        let claim = try store.claimStaging()
        defer { extendLifetime(claim) }
        for (name, copies) in Dictionary(grouping: try remote.list(ObjectRole.segment.folder), by: \.name) {
            guard let name, incoming.keys.names.owns(name, as: .segment) else { continue }
            let reader = try incoming.read(segment: copies, from: remote, keys: incoming.keys, monitor: monitor)
            while let entry = try reader?.next(where: { $0 == .space || $0.kind == .pack }) {
                let hasEarlierKey = entry.earlierNameKeys.map(NameKey.init).contains { names in
                    segments.contains { names.owns($0, as: .segment) }
                }
                let hasPack = entry.subject.kind == .pack && packIDs.contains(Identifier(entry.subject.id))
                if hasEarlierKey || hasPack { throw refusal }
            }
        }
    }
}
