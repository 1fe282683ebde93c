import CofferStore

extension Storage {
    /// Streams a blob without holding the vault's lock. If another command repacks it meanwhile, reading goes on
    /// from its new place.
    func stream(
        _ blob: Blob, at known: [BlobLocation]? = nil, range: Range<Int> = 0..<Int.max,
        _ body: (UnsafeRawBufferPointer) throws -> Void
    ) throws {
        var locations = try known ?? read { try $0.locations(of: blob.id) }
        var rest = range
        while true {
            do {
                return try BlobReader(blob, at: locations, in: store).read(rest) { part in
                    try body(part)
                    rest = rest.dropFirst(part.count)
                }
            } catch let damage as DamagedBlob {
                let (isLive, current) = try read { (try $0.isLive(blob.id), try $0.locations(of: blob.id)) }
                guard isLive else {
                    throw CofferError(.notFound, "the item was changed or purged while it was being read.")
                }
                guard current != locations else { throw damage }
                locations = current
            }
        }
    }

    func bytes(of blob: Blob, at known: [BlobLocation]? = nil) throws -> [UInt8] {
        var bytes: [UInt8] = []
        try stream(blob, at: known) { bytes.append(contentsOf: $0) }
        return bytes
    }

    func packWriter(_ role: Pack.Role) -> PackWriter { PackWriter(role, in: store, names: keys.names) }
}

extension DamagedBlob {
    /// Where the damage is, for a message.
    var place: String {
        packs.first.map { "pack \($0.description.prefix(16))… is damaged or missing" }
            ?? "no fact says which pack holds it"
    }
}
