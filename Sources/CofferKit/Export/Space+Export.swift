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
    /// details and text. It replaces no file. Protected items must have been opened with `confirm`, and privileged
    /// ones get a watermark or are skipped.
    ///
    /// - Parameter ids: The items, or nil for the whole space: its settings and the notes' history too, and its trash
    ///   below `.trash`.
    /// - Parameter secrets: With a confirmation, codes and cards are written too.
    /// - Parameter strip: What to take out of the copies, or nil for the `export.strip` setting. A file that cannot be
    ///   cleaned is skipped, and if that leaves nothing it throws `refused`. Under the setting alone, paperwork goes as
    ///   it is and is listed in `notCleaned`.
    public func export(
        _ ids: [Item.ID]? = nil, to folder: String, secrets: Space.Confirmation? = nil, strip: Stripping? = nil,
        monitor: Monitor = Monitor()
    ) throws -> ExportReport {
        try export(ids, to: FilePath(folder), secrets: secrets, strip: strip, monitor: monitor)
    }

    package func export(
        _ ids: [Item.ID]?, to path: FilePath, secrets: Space.Confirmation? = nil, strip: Stripping? = nil,
        monitor: Monitor
    ) throws
        -> ExportReport
    {
        let secrets = try secrets.map(proof)
        try vault.requireOutside(path)
        var (chosen, size, header): ([Item.ID], Int, Manifest.Header) = ([], 0, .init())
        func plan(in state: State, _: Departure) throws {
            let (index, rules) = (state.index, try state.rules)
            chosen = try ids ?? index.ids()
            size = try (ids?.map { try index.existingRecord($0).original?.length ?? 0 } ?? index.totals().map(\.size))
                .reduce(0, +)
            header = Manifest.Header(of: try index.entry(.space), isWhole: ids == nil)
            for id in try ids ?? index.ids(where: "row IN (SELECT row FROM marks)") {
                let record = try index.existingRecord(id)
                guard secrets != nil || !record.hasSecrets else { continue }
                let marks = rules.policy.marks(of: record.entry).filter {
                    $0.isPassword || $0 == .protected && secrets == nil
                }
                try rules.require(marks, to: "export \(record.label)")
            }
        }
        let details = ["of": ids == nil ? "all" : "items", "secrets": secrets == nil ? "no" : "yes"]
        return try lettingOut(
            AuditEvent(.export, details, hashing: ["to": path.description], items: ids ?? []), check: plan
        ) { allowed in
            var (departure, rules) = allowed
            (departure.secrets, departure.watermarks) = (secrets, true)
            return try withPublicErrors {
                var run = ExportRun(
                    storage: storage, target: try ExportFolder(path, on: vault.disk), departure: departure,
                    rules: rules,
                    stripper: try Stripper(strip, in: self, monitor: monitor),
                    watermarker: Watermarker(in: self, monitor: monitor),
                    isWhole: ids == nil, meter: ByteMeter(monitor: monitor, stage: "Exporting", total: size))
                try run.write(chosen, under: header)
                return run.report
            }
        }
    }
}

extension Manifest.Header {
    fileprivate init(of space: Entry, isWhole: Bool) {
        self.init(format: Manifest.format, version: Manifest.version, fields: space.fieldTypes.mapValues(\.rawValue))
        guard isWhole else { return }
        settings = space.members(of: Field.settings).mapValues(\.text)
        if case let kept = space.members(of: Field.albums), !kept.isEmpty { albums = kept.keys.sorted() }
        guard case let marked = space.folderMarks, !marked.isEmpty else { return }
        marks = Dictionary(grouping: marked, by: \.folder).mapValues { Set($0.map(\.mark)).portable.map(\.stored) }
    }
}
