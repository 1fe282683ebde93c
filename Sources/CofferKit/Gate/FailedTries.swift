import CofferCrypto
import CofferStore

/// Wrong passphrases, each sealed to the drop key until the first space is next unlocked.
struct FailedTries {
    static let folderName = "failed"
    /// More are counted by the gate, and not recorded.
    private static let mostWaiting = 1000

    let vault: Vault

    private var folder: FilePath { vault.root / Self.folderName }

    /// Whoever typed the passphrase is not told whether this worked.
    func record() {
        let now = vault.surroundings.now()
        guard let recipient = try? DropBox(vault: vault).recipient(),
            ((try? vault.disk.list(folder).count) ?? 0) < Self.mostWaiting
        else { return }
        try? write(time: now, to: recipient)
        try? Camera(vault: vault).takePicture(at: now, for: recipient)
    }

    /// Tells the first space's user, notes them in its audit log, and deletes them.
    func report(to space: Space) throws {
        let paths = try vault.disk.list(folder).filter { $0.description.hasSuffix(".age") }.map { folder / $0 }
        guard !paths.isEmpty else { return }
        let key = ShareKey(key: .identities(try space.dropIdentities()))
        // One that cannot be read still stands for a try.
        let times = paths.map { path in
            try? ByteReader.decode(
                ShareFile(at: path, on: vault.disk)?.open(with: key, monitor: Monitor()).bytes(9, at: 0) ?? []
            ) {
                try $0.int64()
            }
        }.sorted { $0 ?? .min < $1 ?? .min }.map { $0.map { Timestamp.text($0) } }
        let shown = times.suffix(5).map { $0.map { $0.prefix(19) + "Z" } ?? "an unknown time" }
        space.notify(
            "Warning: a wrong passphrase was given \(counted(times.count, "time")) since the last unlock, "
                + "\(times.count > shown.count ? "last " : "")at \(shown.joined(separator: ", ")).")
        try space.withState { state in
            try state.auditLog?.append(times.map { AuditEvent(.failedTry, ["at": $0 ?? "unknown"]) })
            for path in paths { try vault.disk.remove(path) }
        }
    }

    private func write(time: Int, to recipient: AgeRecipient) throws {
        var sealed: [UInt8] = []
        let age = try AgeWriter(to: .recipients([recipient])) { sealed += $0 }
        try ByteWriter.encode { $0.int64(time) }.withUnsafeBytes(age.append)
        try age.finish()
        try StagedFile.write(sealed, to: folder / "\(Random.bytes(16).hex).age", replacing: false, on: vault.disk)
    }
}
