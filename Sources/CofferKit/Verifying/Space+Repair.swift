import CofferStore

extension Space {
    /// Mends what can be mended from the remotes and from the vault itself, and then verifies it.
    ///
    /// - Parameter givingUpLostSegments: Whether to go on without segments that nothing here can bring back. Their
    ///   files stay, but content that only they referred to is freed for good.
    public func repair(givingUpLostSegments: Bool = false, monitor: Monitor = Monitor()) throws -> VerifyReport {
        var report = try verify(monitor: monitor)
        var repairs = try withState { try $0.setAsideDamagedRecords() }
        if !report.problems.isEmpty {
            repairs += try withPublicErrors { try mendFromRemotes(after: report, monitor: monitor) }
            if !repairs.isEmpty { report = try verify(monitor: monitor) }
        }
        repairs += try withState { try $0.repairSegments(givingUp: givingUpLostSegments) }
        if try withState({ !$0.health.isDamaged }) {
            if try withPublicErrors(renewDropKey) { repairs.append("Wrote the public drop key again.") }
            repairs += try repairPacks(after: report, monitor: monitor)
        }
        if !repairs.isEmpty {
            try withState { $0.audit(AuditEvent(.repair)) }
            report = try verify(monitor: monitor)
        }
        report.repairs = repairs
        return report
    }

    private func repairPacks(after report: VerifyReport, monitor: Monitor) throws -> [String] {
        var repairs: [String] = []
        try withState { state in
            try state.write { transaction in
                for (id, fields) in report.itemsToReadAgain {
                    try transaction.unset(fields + [.reading], on: .item(id))
                }
            }
        }
        let rewritten = try withState { state in
            // Packs that damage once kept from being freed get another look.
            try state.index.reconsiderPacks()
            try state.doUpkeep(forcingRepackOf: report.packsToRewrite)
            return try report.packsToRewrite.count { try state.index.entry(.pack($0)).flag(.dead) }
        }
        if rewritten > 0 { repairs.append("Rewrote \(counted(rewritten, "pack")).") }
        if !report.itemsToReadAgain.isEmpty {
            let count = report.itemsToReadAgain.count
            let read = try read(Array(report.itemsToReadAgain.keys), monitor: monitor).read.count
            repairs.append(
                "Dropped the damaged text or thumbnail of \(counted(count, "item")), and read \(read) again.")
        }
        return repairs
    }
}

extension State {
    fileprivate func setAsideDamagedRecords() throws -> [String] {
        let lists = [
            (SyncRecord.file, "Set aside the list of remotes: add them again."),
            (PackRecord.file, "Set aside the list of packs that are elsewhere."),
        ]
        let log = try record.map { try AuditLog(of: $0, in: storage.vault).unreadableFiles() } ?? []
        for file in log { try storage.vault.setAside(file.path) }
        return try log.map { _ in "Set aside part of the audit log: see `coffer audit verify`." }
            + lists.filter { try $0.0(keys, storage.vault).isDamaged() }.map { file, message in
                try storage.vault.setAside(file(keys, storage.vault).path)
                return message
            }
    }

    fileprivate func repairSegments(givingUp: Bool) throws -> [String] {
        let lost = health.lost.union(health.awaited)
        // Any write could hide a loss, by pinning what is left.
        guard givingUp || health.lost.isEmpty && (lost.isEmpty || !health.isRecordDamaged) else { return [] }
        var repairs: [String] = []
        var mended = try record ?? DeviceRecord(place: DeviceRecord.place(of: storage.vault))
        if record == nil { repairs.append("Wrote a new record for this device.") }
        if givingUp, !lost.isEmpty {
            mended.givenUp.formUnion(lost)
            repairs.append("Gave up \(counted(lost.count, "segment")).")
        }
        try save(mended)
        let mendable = health.damaged.subtracting(lost)
        // What could be read of a segment that is given up must not depend on it any longer.
        if !mendable.isEmpty || givingUp && !lost.isEmpty { try replaceAllFromIndex() }
        if !mendable.isEmpty { repairs.append("Mended \(counted(mendable.count, "segment")) from the index.") }
        try catchUp()
        return repairs
    }
}
