import CofferKit

extension SyncStatus.RemoteStatus {
    var summary: String {
        let parts = [
            isBackup ? "backup" : nil, lastSync.map { "synced \(Timestamp.text($0))" } ?? "never synced",
            unsent == 0 ? nil : "\(counted(unsent, "object")) to go", problem.map { "failed: \($0)" },
            heldMail == 0 ? nil : "\(counted(heldMail, "message")) held (`coffer inbox held`)",
            discardedMail == 0 ? nil : "\(counted(discardedMail, "message")) discarded over a limit so far",
            deletion.map {
                "THE ACCOUNT WILL BE DELETED on \(Timestamp.text($0)), unless `coffer account delete --cancel`"
            },
        ]
        return parts.compactMap { $0 }.joined(separator: ", ")
    }
}

extension Device {
    var summary: String {
        let parts = [
            isThis ? "this device" : nil, lastWrite.map { "last wrote \(Timestamp.text($0))" } ?? "no write seen yet",
            mustJoinAgain ? "must join again" : nil,
        ]
        return parts.compactMap { $0 }.joined(separator: ", ")
    }
}

extension SyncStatus {
    /// The lines that `status` adds.
    var rows: [[String]] {
        let notes: [(String, String?)] = [
            (
                "Awaited",
                awaitedPacks == 0 ? nil : "\(counted(awaitedPacks, "pack")) of content; `coffer sync` fetches them"
            ),
            ("Elsewhere", bytesElsewhere == 0 ? nil : "\(byteCount(bytesElsewhere)), left to remotes by the size cap"),
            (
                "One copy",
                itemsWithOneCopy == 0
                    ? nil : "\(counted(itemsWithOneCopy, "item"))\(remotes.isEmpty ? ": add a remote" : "")"
            ),
            (
                "Backup",
                (lastBackup.map(Timestamp.text) ?? (isBackupStale ? "none yet" : nil)).map {
                    isBackupStale ? "stale: \($0)" : $0
                }
            ),
            ("Key", mustJoinAgain ? "rotated on another device: run `coffer device join`" : nil),
            ("Old key", hasOldSegments ? "its segments are still on the remotes: `coffer rotate --finish`" : nil),
        ]
        return remotes.map { ["Remote", "\($0.name): \($0.summary)"] }
            + notes.compactMap { name, text in text.map { [name, $0] } }
    }
}

extension Console {
    /// Tells what a sync did and what went wrong, and gives the exit code for it.
    @discardableResult
    func tell(_ report: SyncReport) -> Exit {
        for warning in report.warnings { say("Warning: \(warning)") }
        sayAll(report.failed, as: "Could not sync with")
        let counts = [
            "Sent \(counted(report.sent, "object"))", "received \(report.received)",
            report.mail == 0 ? nil : "filed \(counted(report.mail, "message"))",
            report.unsent == 0 ? nil : "\(report.unsent) still to go",
            report.awaited == 0 ? nil : "\(report.awaited) awaited",
            report.evicted == 0 ? nil : "left \(counted(report.evicted, "pack")) to remotes",
        ]
        if !report.synced.isEmpty { say(counts.compactMap { $0 }.joined(separator: ", ") + ".") }
        if report.conflicts > 0 {
            say("\(counted(report.conflicts, "item")) changed on two devices at once: see `coffer conflicts`.")
        }
        if report.wasCancelled { say("Interrupted. `coffer sync` carries on.") }
        if report.failed.contains(where: { $0.reason.contains("not paired") }) {
            say("If the key was rotated there, run `coffer device pair` on that device and `coffer device join` here.")
        }
        if report.foundDamage { return .damaged }
        guard !report.failed.isEmpty || report.wasCancelled else { return .done }
        return report.synced.isEmpty && report.sent + report.received == 0 && !report.wasCancelled ? .failed : .partly
    }
}
