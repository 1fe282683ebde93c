import CofferCrypto
import CofferStore

/// What a device needs in order to join a space.
package struct Invitation: Sendable {
    package let phrase: RecoveryPhrase
    /// The heads that the space had then. The newcomer awaits them, so no store can start it on an older view.
    package var heads: Set<Identifier<ObjectName>> = []
    /// Where the space can be had, beside any remotes that the device has already.
    package var source: Remote?
    package var deviceName: String?
    /// The key of the device that invited it, which it must trust before any fact says so.
    package var host: [UInt8]?

    package init(phrase: RecoveryPhrase) { self.phrase = phrase }
}

extension Vault {
    /// Makes a vault for a space that is elsewhere. Its facts have arrived on return; a sync brings the rest.
    package func join(
        _ invitation: Invitation, as identity: DeviceIdentity = .random(), passphrase: Passphrase,
        cost: PassphraseCost = .standard,
        monitor: Monitor = Monitor()
    ) throws -> Space {
        let space = try create(phrase: invitation.phrase, passphrase: passphrase, cost: cost) { keys in
            try begin(invitation, as: identity, from: SyncRecord(), keys: keys)
        }
        try withPublicErrors { try space.storage.receiveFacts(trusting: invitation.host, monitor: monitor) }
        return space
    }

    /// Moves a device to the key that its space was rotated to, with the facts that it wrote itself and no others.
    /// Returns the space, and how many facts came along.
    package func rejoin(_ invitation: Invitation, passphrase: Passphrase, monitor: Monitor = Monitor()) throws -> (
        space: Space, carried: Int
    ) {
        try withPublicErrors {
            let opened = try enter(passphrase).open(in: self)
            return try rejoin(
                invitation, from: Storage(vault: self, keys: opened.keys), slot: opened.slot, monitor: monitor)
        }
    }

    func rejoin(_ invitation: Invitation, from old: Storage, slot: Slot, monitor: Monitor) throws -> (
        space: Space, carried: Int
    ) {
        let new = Storage(vault: self, keys: SpaceKeys(invitation.phrase))
        guard new.keys.root != old.keys.root else {
            throw CofferError(.failed, "this vault has that space already. Run `coffer sync`.")
        }
        try old.withState { state in
            try state.requireWritable()
            guard let identity = state.record?.identity else { throw CofferError(MalformedData()) }
            guard try disk.status(of: SlotRecord.file(for: new.keys, in: self).path) == nil else {
                throw CofferError(.failed, "that space cannot be joined from this vault. Use another --vault.")
            }
            try begin(invitation, as: identity, from: state.syncRecord().movedToNewKey(), keys: new.keys)
        }
        try new.receiveFacts(trusting: invitation.host, monitor: monitor)
        let carried = try old.withState { before in
            try new.withState(lockedBy: before) { after in
                let lineages = try [before, after].map {
                    try $0.index.entry(.space).earlierNameKeys + [$0.keys.nameSecret]
                }
                guard !after.known.isEmpty, after.health.allowsFreeing else {
                    throw CofferError(
                        .failed,
                        "the space under its new key has not all arrived. Nothing was changed: sync the other device, and try again."
                    )
                }
                guard lineages[0].contains(where: lineages[1].contains) else {
                    throw CofferError(
                        .failed, "that is another space than the one in this vault. Join it from an empty --vault.")
                }
                guard !lineages[0].contains(new.keys.nameSecret) else {
                    throw CofferError(
                        .failed, "that is an older key of this space. It is the other device that must join this one.")
                }
                let entries = try CarryOver(from: before, to: after).entries()
                try KeyChange.perform(from: old.keys, slot: slot, to: invitation.phrase, in: self) {
                    try after.write { entries.forEach($0.merge) }
                    let holdings = try before.packRecord()
                    try after.updatePackRecord { $0.awaited.formUnion(holdings.awaited.union(holdings.elsewhere)) }
                }
                return entries.filter { $0.subject.kind != .pack }.map(\.facts.count).reduce(0, +)
            }
        }
        return (settled(new.keys), carried)
    }

    /// Writes the local records of a space that has no segment here yet. The caller holds the lock.
    private func begin(_ invitation: Invitation, as identity: DeviceIdentity, from earlier: SyncRecord, keys: SpaceKeys)
        throws
    {
        var sync = earlier
        if let source = invitation.source { sync.adopt(source) }
        if let name = invitation.deviceName { sync.settings[Setting.deviceName.name] = name }
        try sync.write(for: keys, in: self)
        try DeviceRecord(identity: identity, place: DeviceRecord.place(of: self), expected: invitation.heads).write(
            for: keys, in: self)
    }
}

extension Storage {
    fileprivate func receiveFacts(trusting host: [UInt8]?, monitor: Monitor) throws {
        var options = SyncOptions()
        (options.onlyReceives, options.onlyFacts) = (true, true)
        trust(host)
        let report = try SyncRun(self, options: options, monitor: monitor).perform()
        if report.wasCancelled { throw CofferError.cancelled }
        for failure in report.failed { notices.post("\(failure.source): \(failure.reason)") }
    }
}

/// Picks out what a device wrote under an old key that the new state lacks.
private struct CarryOver {
    let from: State
    let to: State

    func entries() throws -> [Entry] {
        guard let identity = from.record?.identity else { return [] }
        let author = Author(identity)
        var entries: [Entry] = []
        try from.index.forEachEntry { old in
            guard old.subject.kind != .pack, old.subject.kind != .device else { return }
            // An edit that was moved out of a purged item goes back to where it was made, and moves again if need be.
            for subject in [old.subject] + (old.rescuedFrom.map { [$0] } ?? []) {
                let own = old.facts.filter { author.wrote($0, about: subject) }
                guard !own.isEmpty else { continue }
                let current = try to.index.entry(subject)
                let new = own.filter { !current.facts.contains($0) && !current.replaced.contains($0.version) }
                guard !new.isEmpty else { continue }
                // Only what these facts could have replaced: anything else may be a removed device's doing.
                let seen = subject == old.subject ? old.replaced : try from.index.entry(subject).replaced
                let rivals = current.facts.filter { fact in new.contains { $0.field == fact.field } }.map(\.version)
                let isPurge = new.contains { $0.rule == .tombstone }
                entries.append(Entry(subject, facts: new, replacing: isPurge ? seen : seen.intersection(rivals)))
            }
        }
        // Where the new blobs lie, whoever packed them: a wrong place could only fail to verify.
        var packs: Set<ObjectName> = []
        for location in try entries.flatMap(\.blobs).flatMap({ try from.index.locations(of: $0.id) })
        where try !location.isDead || from.store.hasCopy(of: location.pack, as: .pack) {
            packs.insert(location.pack)
        }
        // Repacking may have left this device with the only copy of older blobs.
        for pack in try from.index.packsInPlay() where try from.store.hasCopy(of: pack.name, as: .pack) {
            if try from.index.entry(.pack(pack.name)).pack?.extents.contains(where: { try to.index.isLive($0.blob) })
                == true
            {
                packs.insert(pack.name)
            }
        }
        for name in packs where try to.index.entry(.pack(name)).pack == nil {
            entries.append(
                Entry(
                    .pack(name),
                    facts: try from.index.entry(.pack(name)).facts.filter { $0.field == Field.contents.name }))
        }
        return entries
    }
}
