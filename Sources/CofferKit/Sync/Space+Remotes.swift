import CofferRelayMessages
import CofferStore

extension Space {
    /// Adds a remote on this device, once it has answered. Its location and credentials are sealed.
    ///
    /// - Parameter location: An absolute path, or an address that `CofferSync` opens.
    /// - Parameter isBackup: Whether nothing is ever to be deleted there.
    /// - Parameter invite: From a relay's operator, if the space has no account there yet. It is not stored.
    public func addRemote(
        _ name: String, location: String, credentials: [String: String] = [:], isBackup: Bool = false,
        invite: String? = nil
    )
        throws
    {
        var remote = Remote(
            name: try Label.name(name, of: "remote's name"), location: location, credentials: credentials,
            isBackup: isBackup)
        try withPublicErrors {
            guard invite == nil || remote.isRelay else {
                throw CofferError(.invalid, "an invite is for a relay, which has an https:// address and no password.")
            }
            try vault.requireOutside(remote)
            _ = try identity()
            try storage.withState { try $0.syncRecord().requireRoom(for: remote) }
            // A copy of everything will go there.
            let store = try lettingOut(AuditEvent(.network, ["to": "add"], hashing: ["remote": location])) { _ in
                try storage.open(remote, to: nil, monitor: Monitor())
            }
            try (store as? any RelayAccount)?.register(invite: invite?.trimmed) ?? store.prepare()
            _ = try store.list(ObjectRole.segment.folder)
            if let relay = store as? any RelayAccount { try noteAccount(on: relay, exists: true) }
            if try !isBackup && Checkpoint.exists(in: store, names: storage.withState { try $0.nameKeys() }) {
                remote.isBackup = true
                notify("\(name) holds a backup of this space, so this device too will only ever add to it.")
            }
            try storage.withState { state in
                try state.updateSyncRecord { record in
                    try record.requireRoom(for: remote)
                    record.remotes.append(remote)
                }
            }
        }
    }

    /// Replaces a remote's credentials, once the new ones have worked.
    public func setCredentials(_ credentials: [String: String], ofRemote name: String) throws {
        try withPublicErrors {
            var remote = try remote(named: name)
            remote.credentials = credentials
            _ = try storage.open(remote, to: "login", monitor: Monitor()).list(ObjectRole.segment.folder)
            try storage.withState {
                try $0.updateRecord(of: remote) {
                    $0.credentials = credentials
                    if !$0.lastProblem.isEmpty { $0.lastProblem = "not tried again since the new login" }
                }
            }
        }
    }

    /// Exchanges facts and content with this device's remotes, and files the inbox's mail. One that fails does not stop the others.
    public func sync(_ options: SyncOptions = SyncOptions(), monitor: Monitor = Monitor()) throws -> SyncReport {
        try withPublicErrors {
            let run = SyncRun(storage, options: options, monitor: monitor)
            do {
                return try fileMail(after: run.perform(), options: options, monitor: monitor)
            } catch let error as SystemError where error.isFullDisk && run.report.sent + run.report.received > 0 {
                // What has moved stays, so this sync is partly done.
                for session in run.sessions { run.fail(session, because: error) }
                run.report.synced = []
                return run.report
            }
        }
    }

    /// Keeps a folder's originals on this device whatever its size cap, or stops doing so. The next sync acts on it.
    public func pin(folder: String, _ isPinned: Bool = true) throws {
        let folder = try Label.folder(folder)
        try withState { state in
            if isPinned { try state.requireMayLook(forFolder: folder) }
            guard try !isPinned || !state.index.ids(inOrBelow: folder).isEmpty else {
                throw CofferError(.notFound, "there is no folder \"\(folder)\".")
            }
            try state.updateSyncRecord {
                $0.pinnedFolders = $0.pinnedFolders.filter { $0.folded != folder.folded } + (isPinned ? [folder] : [])
            }
        }
    }

    package func remotes() throws -> [Remote] { try withState { try $0.syncRecord().remotes } }

    package func remote(named name: String) throws -> Remote {
        try withState { try $0.syncRecord().chosenRemotes([name])[0] }
    }

}

extension SyncRecord {
    fileprivate func requireRoom(for remote: Remote) throws {
        guard let twin = remotes.first(where: { $0.name == remote.name || $0.location == remote.location }) else {
            return
        }
        throw CofferError(.failed, "there is already a remote \"\(twin.name)\", at \(twin.location).")
    }
}

extension Vault {
    /// A vault's own folder is no second copy, and deleting "there" would be deleting here.
    package func requireOutside(_ remote: Remote) throws {
        guard remote.location.hasPrefix("/") else { return }
        let folder = FilePath(remote.location)
        if contains(folder) || (try? disk.status(of: folder / VaultHeader.fileName)) != nil {
            throw CofferError(
                .invalid, "\(folder) is a vault's own folder or inside it. A remote needs a folder of its own.")
        }
    }

}
