import CofferCrypto
import CofferStore

/// What became of each file that was to be dropped.
public struct DropReport: Sendable {
    /// The files that are sealed and on the disk.
    public internal(set) var dropped: [String] = []
    /// The files that are not.
    public internal(set) var skipped: [Skipped] = []
}

/// Putting files in without the passphrase.
extension Vault {
    /// The public drop key, as `age -r` takes it.
    public func dropKey() throws -> String { try dropRecipient().text }

    /// Seals files, and all the files below directories, to the drop key. `Space.fileDrops` takes them in.
    ///
    /// - Parameter folder: Takes the place of a directory's own name.
    public func drop(_ paths: [String], folder: String? = nil, tags: [String] = [], monitor: Monitor = Monitor()) throws
        -> DropReport
    {
        let (recipient, base) = (try dropRecipient(), try folder.map(Label.folder))
        let tags = try tags.map { try Label.name($0, of: "tag") }
        let walk = try withPublicErrors { try FileWalk(paths.map { FilePath($0) }, outside: self, monitor: monitor) }
        var report = DropReport(skipped: walk.skipped)
        for file in walk.files {
            do {
                let slip = DropBox.Slip(
                    name: file.path.lastComponent.description, folder: file.folder(below: base), tags: tags)
                try DropBox(vault: self).drop(file.path, with: slip, to: recipient, monitor: monitor)
                report.dropped.append(file.path.description)
            } catch {
                report.skipped.append(Skipped(file.path.description, because: error))
            }
        }
        return report
    }

    func dropRecipient() throws -> AgeRecipient {
        try requireReadable()
        guard let recipient = try withPublicErrors(DropBox(vault: self).recipient) else {
            throw CofferError(
                .damaged, "the vault's drop key, drop.pub, is damaged or missing. `coffer unlock` writes it again.")
        }
        return recipient
    }
}
