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
    /// Brings in a space that is elsewhere: into a new vault, or beside the spaces of one that exists. Its facts have
    /// arrived on return; a sync brings the rest.
    ///
    /// - Parameter isRecovery: Whether the user has given the phrase, and not been sent it.
    package func join(
        _ invitation: Invitation, as identity: DeviceIdentity = .random(), passphrase: Passphrase,
        cost: PassphraseCost = .standard, isRecovery: Bool = false,
        monitor: Monitor = Monitor()
    ) throws -> Space {
        func begin(_ keys: SpaceKeys) throws {
            try self.begin(invitation, on: DeviceRecord(identity: identity, place: []), from: SyncRecord(), keys: keys)
        }
        let isBesideOthers = try exists()
        if isBesideOthers {
            try withPublicErrors { try requireNoSharedPack(with: invitation, as: identity, monitor: monitor) }
        }
        let space =
            try isBesideOthers
            ? addSpace(phrase: invitation.phrase, passphrase: passphrase, isRecovery: isRecovery, begin: begin)
            : create(phrase: invitation.phrase, passphrase: passphrase, cost: cost, begin: begin)
        try space.withState { $0.audit(AuditEvent(isRecovery ? .recover : .pair)) }
        try withPublicErrors { try space.storage.receiveFacts(trusting: invitation.host, monitor: monitor) }
        return space
    }

    /// Moves a device to the key that its space was rotated to, with the facts that it wrote itself and no others.
    /// Returns the space, and how many facts came along.
    package func rejoin(_ invitation: Invitation, passphrase: Passphrase, monitor: Monitor = Monitor()) throws -> (
        space: Space, carried: Int
    ) {
        try withPublicErrors {
            let (space, opened) = try admit(passphrase)
            return try rejoin(
                invitation, from: space.storage, slot: opened.slot, monitor: monitor)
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
            guard let device = state.record else { throw CofferError(MalformedData()) }
            guard try disk.status(of: SlotRecord.file(for: new.keys, in: self).path) == nil else {
                throw CofferError(.failed, "that space cannot be joined from this vault. Use another --vault.")
            }
            try begin(invitation, on: device, from: state.syncRecordForNewKey(merged: []), keys: new.keys)
        }
        try new.receiveFacts(trusting: invitation.host, monitor: monitor)
        let (carried, itemsLeft) = try old.whileSyncing(monitor: monitor) {
            try old.withState { before in
                try new.withState(lockedBy: before) { after in
                    try after.requireSuccessor(of: before)
                    let (entries, itemsLeft) = try CarryOver(from: before, to: after).entries()
                    try KeyChange.perform(from: old.keys, slot: slot, to: invitation.phrase, in: self) {
                        try after.write { entries.forEach($0.merge) }
                        // Afresh, since packs may have come and gone after an earlier try took the new facts in.
                        try before.packRecord().write(for: new.keys, in: self)
                        try after.expect(after.index.packNames(includingDead: false))
                    }
                    return (entries.filter { $0.subject.kind != .pack }.map(\.facts.count).reduce(0, +), itemsLeft)
                }
            }
        }
        let space = settled(new.keys)
        if itemsLeft > 0 {
            space.notify(
                "\(counted(itemsLeft, "item")) that other devices made under the old key did not come along. They come when "
                    + "those devices join again, and the old phrase still recovers them from a remote that has them.")
        }
        return (space, carried)
    }

    /// Writes the local records of a space that has no segment here yet. The caller holds the lock.
    private func begin(_ invitation: Invitation, on device: DeviceRecord, from earlier: SyncRecord, keys: SpaceKeys)
        throws
    {
        var sync = earlier
        if let source = invitation.source { sync.adopt(source) }
        if let name = invitation.deviceName { sync.settings[Setting.deviceName.name] = name }
        try sync.write(for: keys, in: self)
        try DeviceRecord(
            identity: device.identity, place: DeviceRecord.place(of: self), expected: invitation.heads,
            auditKey: device.auditKey
        ).write(
            for: keys, in: self)
    }
}

extension State {
    /// Throws unless this is the whole state of the same space under a later key, and the earlier one can be read.
    fileprivate func requireSuccessor(of earlier: State) throws {
        try earlier.requireWritable()
        let lineages = try [earlier, self].map { try $0.index.entry(.space).earlierNameKeys + [$0.keys.nameSecret] }
        guard !known.isEmpty, health.allowsFreeing else {
            throw CofferError(
                .failed,
                "the space under its new key has not all arrived. Nothing was changed: sync the other device and try again. With no remote but that device, join with a code."
            )
        }
        guard lineages[0].contains(where: lineages[1].contains) else {
            throw CofferError(
                .failed, "that is another space than the one in this vault. Join it from an empty --vault.")
        }
        guard !lineages[0].contains(keys.nameSecret) else {
            throw CofferError(
                .failed, "that is an older key of this space. It is the other device that must join this one.")
        }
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
