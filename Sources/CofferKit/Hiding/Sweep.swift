import CofferStore

/// The files that were foreign when a duress passphrase was used, which are yet to be deleted.
///
/// The list is sealed under the new device secret, so it does not exist until that has been swapped in, and from then
/// on any entry of a passphrase or phrase finds it.
struct Sweep {
    private let file: LocalFile
    private let vault: Vault

    init(under secret: DeviceSecret, in vault: Vault) {
        (file, self.vault) = (LocalFile("sweep", under: secret.key, in: vault), vault)
    }

    func plan(_ paths: [String]) throws { try file.write(file.seal { $0.list(paths) { $0.text($1) } }) }

    func resume() {
        if (try? vault.disk.status(of: file.path)) != nil { vault.surroundings.sweepInBackground(vault) }
    }

    func finish() throws {
        guard let paths = try file.read({ try $0.list { try $0.text() } }).value else { return }
        let batches = paths.filter { Label.components(ofConfinedPath: $0) != nil }.map { vault.root / $0 }.batches(
            of: 64)
        for batch in batches {
            let isOver = try vault.whileLocked {
                // Once another process has finished, a space may have come back under the same names.
                guard try vault.disk.status(of: file.path) != nil else { return true }
                for path in batch { try vault.disk.remove(path) }
                for folder in Set(batch.map(\.parent)) where try vault.disk.status(of: folder) != nil {
                    try vault.disk.flushFolder(folder)
                }
                return false
            }
            if isOver { return }
        }
        try vault.writeStockOfFiller()
        try vault.whileLocked {
            try vault.disk.remove(file.path)
            try vault.disk.flushFolder(file.path.parent)
        }
    }
}

extension Vault {
    /// Deletes what a duress passphrase has left to be deleted, if anything.
    package func finishSweep() throws {
        try withPublicErrors { try Sweep(under: deviceSecret(), in: self).finish() }
    }
}
