import CofferStore

extension Vault {
    /// A rotation keeps the names of packs. So one space under two of its keys would own the same files twice, and
    /// either could delete what the other needs.
    func requireNoSharedPack(with invitation: Invitation, as identity: DeviceIdentity, monitor: Monitor) throws {
        guard let source = invitation.source, try !holdsSpace(of: invitation.phrase) else { return }
        let incoming = Storage(vault: self, keys: SpaceKeys(invitation.phrase))
        let access = StoreAccess(
            keys: incoming.keys, identity: identity, peers: invitation.host.map { [$0] } ?? [],
            isCancelled: monitor.isCancelled)
        let (remote, here) = (try open(source, access: access), Set(try store.list(.pack).map(\.name.id)))
        let claim = try store.claimStaging()
        defer { extendLifetime(claim) }
        for (name, copies) in Dictionary(grouping: try remote.list(ObjectRole.segment.folder), by: \.name) {
            guard let name, incoming.keys.names.owns(name, as: .segment),
                let file = try incoming.download(segment: copies, from: remote, keys: incoming.keys, monitor: monitor)
            else { continue }
            defer { extendLifetime(file) }
            let reader = try SegmentReader(.init(name: name, path: file.temporary), on: disk, keys: incoming.keys)
            while let entry = try reader.next(where: { $0.kind == .pack }) {
                guard here.contains(Identifier(entry.subject.id)) else { continue }
                throw CofferError(
                    .failed,
                    "this vault has files of that space already, as it does under an earlier or a later key. "
                        + "Use an empty folder, with --vault. Nothing was changed.")
            }
        }
    }
}
