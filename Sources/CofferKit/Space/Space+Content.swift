import CofferStore

/// Getting content back.
extension Space {
    /// Hands the original's bytes to `body` in order, each part after it has been verified. `body` is not always
    /// called on the calling thread, and must not keep the pointer. A range is cut to the original's size.
    public func readOriginal(
        of id: Item.ID, range: Range<Int> = 0..<Int.max, _ body: (UnsafeRawBufferPointer) throws -> Void
    ) throws {
        guard try stream(.original, of: id, range: range, body) else {
            try requireComplete()
            throw CofferError(.notFound, "item \(id.short) has no file.")
        }
    }

    /// The whole original in memory.
    public func original(of id: Item.ID) throws -> [UInt8] {
        var bytes: [UInt8] = []
        try readOriginal(of: id) { bytes.append(contentsOf: $0) }
        return bytes
    }

    /// The text that was read from the item, a page at a time, or a note's own. It is empty if there is none.
    public func text(of id: Item.ID) throws -> [String] {
        if try open(id).mediaType == Note.mediaType { return [String(decoding: try original(of: id), as: UTF8.self)] }
        var bytes: [UInt8] = []
        return try stream(.text, of: id) { bytes.append(contentsOf: $0) } ? Pages.split(bytes) : []
    }

    /// A small upright JPEG, if the item has one and the mode does not hide it.
    public func thumbnail(of id: Item.ID) throws -> [UInt8]? {
        guard try mode() < .maximum else { return nil }
        var bytes: [UInt8] = []
        return try stream(.thumbnail, of: id, by: .preview) { bytes.append(contentsOf: $0) } ? bytes : nil
    }

    /// Returns false if the field has no blob.
    func stream(
        _ field: Field, of id: Item.ID, range: Range<Int> = 0..<Int.max, by way: WayOut = .viewing,
        _ body: (UnsafeRawBufferPointer) throws -> Void
    ) throws -> Bool {
        let found = try withState { state -> (ItemRecord, Blob, [BlobLocation])? in
            guard let record = try state.open(state.index.existingRecord(id), by: way).content,
                let blob = record.entry.blob(field)
            else { return nil }
            guard way != .viewing && way != .preview || !record.hasSecrets else {
                throw CofferError(
                    .locked, "the files of \(record.label) need the passphrase again. See `coffer card show`.")
            }
            return (record, blob, try state.index.locations(of: blob.id))
        }
        guard let (record, blob, locations) = found else { return false }
        try withPublicErrors {
            try record.namingDamage(to: field.name) {
                try storage.stream(blob, at: locations, range: range) { part in
                    if way.isOpening { try storage.requireUnlocked() }
                    try body(part)
                }
            }
        }
        return true
    }
}

extension ItemRecord {
    /// Says which item a damaged blob belongs to, and what can be done.
    func namingDamage<Result>(to field: String, _ body: () throws -> Result) throws -> Result {
        do {
            return try body()
        } catch let damage as DamagedBlob {
            let remedy =
                !Field.isRemade(field)
                ? "`coffer verify --repair` fetches it from a remote. Or put that pack back from a copy, or add the file again."
                : "Run `coffer verify --repair` to make it again."
            throw CofferError(.damaged, "the \(field) of \(label) cannot be read: \(damage.place). \(remedy)")
        } catch let error as CofferError where error.code == .unavailable {
            throw CofferError(.unavailable, "\(label): \(error)")
        }
    }
}
