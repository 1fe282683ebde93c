/// What a pack holds: parts of sealed blobs end to end, and then padding.
package struct Pack: Sendable, Equatable {
    package static let largest = 32 << 20

    /// Originals never share a pack with what was derived from them.
    package enum Role: UInt8, Sendable {
        case originals = 1
        case derived = 2
    }

    /// A range of one blob's sealed bytes.
    package struct Extent: Sendable, Equatable {
        package let blob: Blob.ID
        package var range: Range<Int>
    }

    package let name: ObjectName
    package let role: Role
    package var extents: [Extent] = []

    init(name: ObjectName, role: Role) { (self.name, self.role) = (name, role) }

    package init(from reader: inout ByteReader) throws {
        name = try ObjectName(from: &reader)
        guard let role = Role(rawValue: try reader.byte()) else { throw MalformedData() }
        self.role = role
        var total = 0
        extents = try reader.list { reader in
            let (blob, start, count): (Blob.ID, Int, Int) = (try reader.id(), try reader.number(), try reader.number())
            total += count
            guard count > 0, total <= Self.largest else { throw MalformedData() }
            return Extent(blob: blob, range: start..<start + count)
        }
    }

    package func encode(to writer: inout ByteWriter) {
        writer.raw(name.bytes)
        writer.byte(role.rawValue)
        writer.list(extents) { writer, extent in
            writer.id(extent.blob)
            writer.number(extent.range.lowerBound)
            writer.number(extent.range.count)
        }
    }

    package var usedSize: Int { extents.reduce(0) { $0 + $1.range.count } }
    package var size: Int { Padding.paddedSize(usedSize) }

    /// Each extent's blob, and where in this pack it lies.
    package var locations: [(blob: Blob.ID, location: BlobLocation)] {
        var offset = 0
        return extents.map { extent in
            defer { offset += extent.range.count }
            return (extent.blob, BlobLocation(pack: name, offset: offset, range: extent.range))
        }
    }

    /// Whether some copy has the right size and padding. Blobs are verified with their own keys.
    package func hasIntactPadding(in store: FolderStore, names: NameKey) throws -> Bool {
        let padding = names.padding(for: name, count: size - usedSize)
        return try store.copies(of: name, as: .pack).contains { copy in
            try ignoringDamage { try store.disk.open(copy).read(padding.count + 1, at: usedSize) } == padding
        }
    }
}

/// One place where a range of a blob's sealed bytes can be found.
package struct BlobLocation: Sendable, Hashable {
    package let pack: ObjectName
    /// Where the range begins in the pack.
    package let offset: Int
    package let range: Range<Int>

    package init(pack: ObjectName, offset: Int, range: Range<Int>) {
        (self.pack, self.offset, self.range) = (pack, offset, range)
    }
}
