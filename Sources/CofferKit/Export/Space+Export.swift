import CofferStore

/// What `Space.export` did.
public struct ExportReport: Sendable {
    /// One item that was written.
    public struct Exported: Sendable {
        /// The item.
        public let id: Item.ID
        /// Its file's path from the export's folder, if it has a file.
        public let file: String?
        /// The paths of its files that were cleaned.
        public internal(set) var stripped: [String] = []
        /// Its files that went as they are although others were being cleaned. Show these to the user.
        public internal(set) var notCleaned: [Skipped] = []
    }

    /// The items that were written.
    public internal(set) var exported: [Exported] = []
    /// The items that were not, or that went without their text.
    public internal(set) var skipped: [Skipped] = []
    /// The codes and cards that were left out, since their secrets were not asked for.
    public internal(set) var leftOut: [Item] = []
    /// The manifest's name in the export's folder.
    public internal(set) var manifest = ""
    /// Whether damage is why something was skipped.
    public internal(set) var foundDamage = false
    /// Whether the monitor stopped the work. The manifest then covers what was written.
    public internal(set) var wasCancelled = false
}

extension Space {
    /// Writes items as ordinary, unencrypted files under their own names and folders, with a manifest of their
    /// details and text. It replaces no file.
    ///
    /// - Parameter ids: The items, or nil for the whole space: its settings and the notes' history too, and its trash
    ///   below `.trash`.
    /// - Parameter secrets: With a confirmation, codes and cards are written too.
    /// - Parameter strip: What to take out of the copies, or nil for the `export.strip` setting. A file that cannot be
    ///   cleaned is skipped, and if that leaves nothing it throws `refused`. Under the setting alone, paperwork goes as
    ///   it is and is listed in `notCleaned`.
    public func export(
        _ ids: [Item.ID]? = nil, to folder: String, secrets: Confirmation? = nil, strip: Stripping? = nil,
        monitor: Monitor = Monitor()
    ) throws -> ExportReport {
        try export(ids, to: FilePath(folder), secrets: secrets, strip: strip, monitor: monitor)
    }

    package func export(
        _ ids: [Item.ID]?, to path: FilePath, secrets: Confirmation? = nil, strip: Stripping? = nil, monitor: Monitor
    ) throws
        -> ExportReport
    {
        let way = try secrets.map(wayOut) ?? .export
        let (chosen, size, space) = try withState { state in
            let index = state.index
            let size =
                try ids?.map { try index.existingRecord($0).release(by: .listing).item.size }
                ?? index.totals().map(\.size)
            return (try ids ?? index.ids(), size.reduce(0, +), try index.entry(.space))
        }
        var header = Manifest.Header(format: Manifest.format, version: Manifest.version)
        header.fields = space.fieldTypes.mapValues(\.rawValue)
        if ids == nil { header.settings = space.members(of: Field.settings).mapValues(\.text) }
        if ids == nil, case let kept = space.members(of: Field.albums), !kept.isEmpty {
            header.albums = kept.keys.sorted()
        }
        return try withPublicErrors {
            try vault.requireOutside(path)
            var run = ExportRun(
                storage: storage, target: try ExportFolder(path, on: vault.disk), way: way,
                stripper: try Stripper(strip, in: self, monitor: monitor), isWhole: ids == nil,
                meter: ByteMeter(monitor: monitor, stage: "Exporting", total: size))
            try run.write(chosen, under: header)
            return run.report
        }
    }

}

extension Vault {
    /// Writes one file that the user has asked for, for this user alone. It replaces none.
    package func writeExported(_ bytes: [UInt8], to path: FilePath) throws {
        try withPublicErrors {
            try requireOutside(path)
            guard try disk.status(of: path, followingLinks: false) == nil else { throw CofferError.nameTaken(path) }
            try disk.makeFolder(path.parent)
            try StagedFile.write(bytes, to: path, replacing: false, on: disk)
        }
    }

    /// Whether a folder or a file holds a manifest of Coffer's, whole or not.
    package func isOwnExport(_ path: FilePath) throws -> Bool {
        try withPublicErrors {
            try FolderSource(at: path, on: disk).manifests().contains { file in
                let start = String(decoding: try file.bytes(4096, at: 0).filter { $0 != 0 }, as: UTF8.self)
                let isListed = Manifest.isManifestName(file.path.lastComponent.description)
                return start.contains("\"\(Manifest.format)\"") || isListed && start.contains("\"items\"")
            }
        }
    }

    func requireOutside(_ path: FilePath) throws {
        if contains(path) {
            throw CofferError(.invalid, "\(path) is inside the vault's folder, where nothing readable may be written.")
        }
    }
}
