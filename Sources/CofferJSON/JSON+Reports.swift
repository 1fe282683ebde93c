import CofferKit

extension JSON {
    package init(_ report: VerifyReport) {
        let problems = JSON(report.problems) {
            ["problem": JSON($0.description), "item": $0.item.map { JSON($0) } ?? .null]
        }
        self = [
            "ok": JSON(report.problems.isEmpty), "items": JSON(report.items), "bytes": JSON(report.bytes),
            "elsewhere": JSON(report.itemsElsewhere), "problems": problems, "repairs": JSON(report.repairs),
        ]
    }

    package init(_ report: AddReport) {
        let duplicates = JSON(report.duplicates) {
            [
                "source": JSON($0.source),
                "reason": JSON("it is stored already, as \($0.item.id.short) \($0.item.title)"),
                "id": JSON($0.item.id.description),
            ]
        }
        self = ["added": JSON(report.added), "duplicates": duplicates, "skipped": JSON(report.skipped)]
    }

    package init(_ entry: AuditEntry) {
        self = [
            "number": JSON(entry.number), "time": JSON(Timestamp.text(entry.time)), "event": JSON(entry.event),
            "items": JSON(entry.items.map(\.description)), "details": JSON(entry.details) { JSON($0) },
        ]
    }

    package init(_ report: AuditReport) {
        self = [
            "ok": JSON(report.problem == nil), "entries": JSON(report.entries), "pruned": JSON(report.pruned),
            "unsigned": JSON(report.unsigned), "keys": JSON(report.keys),
            "witnesses": JSON(report.witnesses) { JSON($0) },
            "broken_entry": JSON(report.brokenEntry), "problem": JSON(report.problem),
        ]
    }

    package init(
        _ status: Status, _ sync: SyncStatus, devices: [Device], mode: Mode, of vault: Vault,
        adding extra: [(String, JSON)]
    ) {
        let kinds = Dictionary(uniqueKeysWithValues: status.kinds.map { ($0.rawValue, $1) })
        let members: KeyValuePairs<String, JSON> = [
            "vault": JSON(vault.path), "locked": JSON(false), "items": JSON(status.items),
            "kinds": JSON(kinds) { JSON($0) }, "size": JSON(status.size), "unread": JSON(status.unread),
            "trash": JSON(status.trashed), "conflicts": JSON(status.conflicts),
            "awaited": JSON(status.awaited + sync.awaitedPacks),
            "waiting": JSON(sync.remotes.map(\.unsent).reduce(0, +)), "remotes": JSON(sync.remotes) { JSON($0) },
            "devices": JSON(devices) { JSON($0) }, "one_copy": JSON(sync.itemsWithOneCopy),
            "elsewhere": JSON(sync.bytesElsewhere),
            "last_backup": JSON(sync.lastBackup.map(Timestamp.text)), "backup_stale": JSON(sync.isBackupStale),
            "must_join_again": JSON(sync.mustJoinAgain),
            "damage": JSON(status.damage), "mode": JSON(mode.description),
        ]
        self = .object(members.map { ($0, $1) } + extra)
    }

    package init(counts: [String: Int]) {
        self.init(counts.inFolderOrder) { ["name": JSON($0.name), "count": JSON($0.count)] }
    }

    package init(markedFolders folders: [String: [Mark]]) {
        self.init(folders.sorted { $0.key < $1.key }) {
            ["folder": JSON($0.key), "marks": JSON($0.value.map(\.description))]
        }
    }
}

extension [String: Int] {
    /// By name, with a folder's subfolders right after it.
    package var inFolderOrder: [(name: String, count: Int)] {
        map { (name: $0, count: $1, order: $0.lowercased().split(separator: "/")) }
            .sorted { $0.order == $1.order ? $0.name < $1.name : $0.order.lexicographicallyPrecedes($1.order) }
            .map { ($0.name, $0.count) }
    }
}
