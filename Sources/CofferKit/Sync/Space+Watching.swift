import CofferStore
import Glibc

extension Space {
    /// Syncs at once, then soon after each change here or on a relay, and every so often for changes elsewhere, until
    /// cancelled. A failure is handed over like a report, and the watch goes on.
    ///
    /// - Parameter interval: The seconds between looks at the remotes.
    /// - Parameter settling: The seconds for which changes here must have stopped.
    /// - Parameter isDue: Asked before each sync.
    package func watch(
        _ options: SyncOptions, interval: Int, settling: Int, monitor: Monitor, isDue: () -> Bool = { true },
        didSync: (Result<SyncReport, any Error>) throws -> Void
    ) rethrows {
        var options = options
        options.isAutomatic = true
        let uptime = vault.surroundings.uptime
        // A folder's time changes with its names, and asking for it needs no lock.
        func version() -> Int? { (try? vault.disk.status(of: storage.store.folder(for: .segment)))?.modified }
        var (seen, due) = (version(), uptime() + (settling > 1 ? settling * 1000 : 0))
        let feed = ChangeFeed(of: storage)
        while !monitor.isCancelled() {
            if feed.takeChange() { due = min(due, uptime()) }
            if version() != seen { (seen, due) = (version(), uptime() + settling * 1000) }
            guard uptime() >= due else {
                usleep(250_000)
                continue
            }
            let outcome = isDue() ? Result { try sync(options, monitor: monitor) } : nil
            try outcome.map(didSync)
            let synced = (try? outcome?.get().synced) ?? []
            feed.listen(to: synced.isEmpty ? [] : ((try? remotes()) ?? []).filter { synced.contains($0.name) })
            due = uptime() + interval * 1000
        }
    }

    /// What the agent does while it holds the key. `status` shows any failure, from the remote's record.
    func syncInBackground(didTransfer: @escaping @Sendable () -> Void) {
        watch(SyncOptions(), interval: 60, settling: 5, monitor: Monitor { if $0.done > 0 { didTransfer() } }) {
            let record = try? SyncRecord.file(for: keys, in: vault).read(SyncRecord.init).value
            return record?.remotes.isEmpty == false && record?.settings[Setting.autoSync.name] != "off"
        } didSync: { _ in
        }
    }
}
