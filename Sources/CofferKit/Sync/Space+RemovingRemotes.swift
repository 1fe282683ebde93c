import CofferStore

extension Space {
    /// Forgets a remote. It is refused while that remote has the only copy of something.
    ///
    /// - Parameter erasing: Whether to delete this space's objects there too. Other files are left alone.
    /// - Returns: How many objects were deleted.
    @discardableResult
    public func removeRemote(_ name: String, erasing: Bool = false, monitor: Monitor = Monitor()) throws -> Int {
        try withPublicErrors {
            let remote = try remote(named: name)
            if erasing, remote.isRelay { try requireNothingButObjects(on: remote) }
            if erasing { try requireSafeToErase(remote, monitor: monitor) }
            return try storage.whileSyncing(monitor: monitor) {
                try storage.withState { try $0.requireCopiesBeyond(remote) }
                if erasing { try requireUnheldPacksElsewhere(than: remote, monitor: monitor) }
                let count = erasing ? try erase(remote, monitor: monitor) : 0
                try storage.withState { state in
                    try state.index.setPacks([], on: remote)
                    try state.updateSyncRecord { $0.remotes.removeAll { $0.id == remote.id } }
                }
                if remote.isRelay {
                    notify(
                        "The account there stays, with any links and inbox. To end those, add it again and run `coffer account delete`."
                    )
                }
                return count
            }
        }
    }

    /// Takes in what is only there, and checks that all of it is whole here.
    private func requireSafeToErase(_ remote: Remote, monitor: Monitor) throws {
        guard !remote.isPeer else {
            throw CofferError(.invalid, "a peer is another device, and is not erased from here.")
        }
        var options = SyncOptions()
        (options.remotes, options.onlyReceives, options.refills) = ([remote.name], true, true)
        let report = try sync(options, monitor: monitor)
        if let failure = report.failed.first {
            throw CofferError(.failed, "\(remote.name) was not erased: \(failure.reason)")
        }
        guard try verify(monitor: monitor).problems.isEmpty else {
            throw CofferError(
                .damaged,
                "\(remote.name) was not erased, since this device's own copy is damaged. Run `coffer verify --repair`.")
        }
    }

    /// What is remembered of the other remotes will not do when the copy on this one is about to go.
    private func requireUnheldPacksElsewhere(than remote: Remote, monitor: Monitor) throws {
        var (left, others) = try storage.withState { state in
            let holdings = try state.packRecord()
            return (
                try state.index.packNames(includingDead: false).filter { !holdings.holds($0) },
                try state.syncRecord().remotes.filter { $0.id != remote.id && !$0.isPeer && $0.deletion == 0 }
            )
        }
        while !left.isEmpty, let other = others.popLast() {
            let session = try RemoteSession(other, of: storage, meter: TransferMeter(monitor), to: "verify")
            left = try left.filter { name in
                try monitor.checkCancellation()
                return (try? session.covers(name)) != true
            }
        }
        guard left.isEmpty else {
            throw CofferError(
                .failed, "\(remote.name) was not erased: some originals are neither here nor intact on another remote.")
        }
    }

    private func erase(_ remote: Remote, monitor: Monitor) throws -> Int {
        let (store, names) = (
            try storage.open(remote, to: "erase", monitor: monitor), try storage.withState { try $0.nameKeys() }
        )
        var count = 0
        // Facts go first, so that what a cut leaves behind can no longer be opened.
        for role in [ObjectRole.checkpoint, .segment, .pack] {
            let own = try store.list(role.folder).filter { object in
                ObjectName(file: FilePath(object.key).lastComponent).map { name in
                    names.contains { $0.owns(name, as: role) }
                } ?? false
            }
            try own.transfer { object in
                try monitor.checkCancellation()
                try store.delete(object.key)
            } then: { _, _ in
                count += 1
            }
        }
        return count
    }
}

extension State {
    func requireCopiesBeyond(_ remote: Remote) throws {
        let holdings = try packRecord()
        let others = Set(
            try syncRecord().remotes.filter { $0.id != remote.id && !$0.isPeer && $0.deletion == 0 }.flatMap(
                index.packs(on:)))
        let only = try index.packsInPlay().filter {
            !$0.isDead && !holdings.holds($0.name) && !others.contains($0.name)
        }
        let (there, isKnown) = (try index.packs(on: remote), try index.lastListing(of: remote) != nil)
        guard !only.contains(where: { isKnown ? there.contains($0.name) : holdings.elsewhere.contains($0.name.id) })
        else {
            throw CofferError(
                .failed,
                "\(remote.name) has the only copy of some originals. Sync to another remote first, or lift device.size-cap and sync."
            )
        }
    }
}
