import CofferKit

extension JSON {
    package init(_ remote: SyncStatus.RemoteStatus) {
        self = [
            "name": JSON(remote.name), "location": JSON(remote.location), "backup": JSON(remote.isBackup),
            "last_sync": JSON(remote.lastSync.map(Timestamp.text)), "waiting": JSON(remote.unsent),
            "problem": JSON(remote.problem), "relay": JSON(remote.isRelay),
            "deletion": JSON(remote.deletion.map(Timestamp.text)), "held_mail": JSON(remote.heldMail),
        ]
    }

    /// A remote as a recovery sheet has it.
    package init(_ remote: Remote, needs: String) {
        self = [
            "name": JSON(remote.name), "location": JSON(remote.location), "backup": JSON(remote.isBackup),
            "needs": JSON(needs),
        ]
    }

    package init(_ device: Device) {
        self = [
            "id": JSON(device.id), "name": JSON(device.name), "this": JSON(device.isThis),
            "last_write": JSON(device.lastWrite.map(Timestamp.text)), "must_join_again": JSON(device.mustJoinAgain),
        ]
    }

    package init(_ report: SyncReport, adding extra: [(String, JSON)] = []) {
        let members: [(String, JSON)] = [
            ("sent", JSON(report.sent)), ("received", JSON(report.received)),
            ("waiting", JSON(report.unsent + report.awaited)),
            ("conflicts", JSON(report.conflicts)), ("awaited", JSON(report.awaited)), ("evicted", JSON(report.evicted)),
            ("mail", JSON(report.mail)), ("warnings", JSON(report.warnings)), ("failed", JSON(report.failed)),
        ]
        self = .object(extra + members)
    }

    package init(_ conflict: Conflict) {
        let sides = JSON(conflict.sides) {
            ["value": JSON($0.value), "device": JSON($0.device), "time": JSON(Timestamp.text($0.time))]
        }
        self.init(conflict.item, adding: [("field", JSON(conflict.field)), ("sides", sides)])
    }
}
