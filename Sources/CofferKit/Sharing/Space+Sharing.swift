import CofferStore

extension Space {
    /// Writes items to one age file, around a tar of what `export` would write for them.
    ///
    /// It is all or nothing: if one item is damaged or withheld, or the monitor stops the work, it throws and leaves no
    /// file. It replaces none either.
    ///
    /// - Parameter strip: As for `export`, but one file that cannot be cleaned refuses the whole share.
    public func share(
        _ ids: [Item.ID], to file: String, sealedTo seal: ShareSeal, strip: Stripping? = nil,
        monitor: Monitor = Monitor()
    ) throws
        -> [ExportReport.Exported]
    {
        try share(ids, to: FilePath(file), sealedTo: seal, strip: strip, monitor: monitor)
    }

    /// Takes in an age file around a tar of an export, as `importExport` takes its folder. The whole file is verified
    /// before anything is stored, and no plaintext is written. Settings in it are left out.
    ///
    /// - Parameter reads: Whether to make thumbnails, and read items that come without text.
    public func importShare(at file: String, key: ShareKey, reads: Bool = true, monitor: Monitor = Monitor()) throws
        -> AddReport
    {
        guard let share = try withPublicErrors({ try ShareFile(at: FilePath(file), on: vault.disk) }) else {
            throw CofferError(.failed, "there is no age file at \(file).")
        }
        var options = AddOptions()
        options.reads = reads
        return try importShare(share, key: key, options: options, monitor: monitor)
    }

    package func share(
        _ ids: [Item.ID], to path: FilePath, sealedTo seal: ShareSeal, strip: Stripping? = nil, monitor: Monitor
    ) throws
        -> [ExportReport.Exported]
    {
        let chosen = ids.withoutRepeats()
        var header = Manifest.Header(format: Manifest.format, version: Manifest.version)
        var size = 0
        try withPublicErrors { try requireFree(forShare: path) }
        func plan(in state: State, _ departure: Departure) throws {
            var (fieldsInUse, departure): (Set<String>, Departure) = ([], departure)
            (size, departure.isShare) = (0, true)
            for id in chosen {
                let item = try state.rules.release(state.index.existingRecord(id), by: .leaving(departure)).item
                size += item.size
                fieldsInUse.formUnion(item.fields.keys)
            }
            // The names of the other fields would tell the receiver about items that were not shared.
            header.fields = try state.index.entry(.space).fieldTypes.filter { fieldsInUse.contains($0.key) }
                .mapValues(\.rawValue)
        }
        return try lettingOut(AuditEvent(.share, hashing: ["to": path.description], items: chosen), check: plan) {
            allowed in
            var (departure, rules) = allowed
            departure.isShare = true
            return try withPublicErrors {
                let writer = try ShareWriter(path, sealedTo: seal, on: vault.disk)
                var run = ExportRun(
                    storage: storage,
                    target: TarExport(
                        spoolingIn: path.parent, on: vault.disk, now: vault.surroundings.now(), to: writer.append),
                    departure: departure, rules: rules, stripper: try Stripper(strip, in: self, monitor: monitor),
                    watermarker: Watermarker(in: self, monitor: monitor), isWhole: false,
                    meter: ByteMeter(monitor: monitor, stage: "Sharing", total: size))
                try run.write(chosen, under: header)
                try writer.finish()
                return run.report.exported
            }
        }
    }

    /// Throws if a share could not be written there, so that nobody types a password in vain.
    package func requireFree(forShare path: FilePath) throws {
        guard try vault.disk.status(of: path, followingLinks: false) == nil else { throw CofferError.nameTaken(path) }
        guard path.bytes.last != UInt8(ascii: "/") else {
            throw CofferError(.invalid, "\(path) names a folder, and a share is one file.")
        }
        try vault.requireOutside(path)
    }

    package func importShare(_ share: ShareFile, key: ShareKey, options: AddOptions, monitor: Monitor) throws
        -> AddReport
    {
        try importExport(named: share.path, options: options, monitor: monitor) {
            try TarSource(share.open(with: key, monitor: monitor), monitor: monitor)
        }
    }
}
