import CofferStore

/// What `Space.export` did.
public struct ExportReport: Sendable {
    /// One item that was written.
    public struct Exported: Sendable {
        /// The item.
        public let id: Item.ID
        /// Its file's path from the export's folder, if it has a file.
        public let file: String?
    }

    /// The items that were written.
    public internal(set) var exported: [Exported] = []
    /// The items that were not, or that went without their text.
    public internal(set) var skipped: [Skipped] = []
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
    /// - Parameter ids: The items, or nil for the whole space: its settings too, and its trash below `.trash`.
    public func export(_ ids: [Item.ID]? = nil, to folder: String, monitor: Monitor = Monitor()) throws -> ExportReport
    {
        try export(ids, to: FilePath(folder), monitor: monitor)
    }

    package func export(_ ids: [Item.ID]?, to path: FilePath, monitor: Monitor) throws -> ExportReport {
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
        return try withPublicErrors {
            try requireOutsideVault(path)
            var run = ExportRun(
                storage: storage, target: try ExportFolder(path, on: vault.disk), way: .export,
                separatesTrash: ids == nil,
                meter: ByteMeter(monitor: monitor, stage: "Exporting", total: size))
            try run.write(chosen, under: header)
            return run.report
        }
    }

    func requireOutsideVault(_ path: FilePath) throws {
        if vault.contains(path) {
            throw CofferError(.invalid, "\(path) is inside the vault's folder, where nothing readable may be written.")
        }
    }
}
