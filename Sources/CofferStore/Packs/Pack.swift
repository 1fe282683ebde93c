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
    /// With its padding.
    package internal(set) var size = 0

    init(name: ObjectName, role: Role) { (self.name, self.role) = (name, role) }

    package init(from reader: inout ByteReader) throws {
        name = try ObjectName(from: &reader)
        guard let role = Role(rawValue: try reader.byte()) else { throw MalformedData() }
        (self.role, size) = (role, try reader.number())
        var total = 0
        extents = try reader.list { reader in
            let (blob, start, count): (Blob.ID, Int, Int) = (try reader.id(), try reader.number(), try reader.number())
            total += count
            guard count > 0, total <= Self.largest else { throw MalformedData() }
            return Extent(blob: blob, range: start..<start + count)
        }
        guard total > 0, (total...Self.largest).contains(size) else { throw MalformedData() }
    }

    package func encode(to writer: inout ByteWriter) {
        writer.raw(name.bytes)
        writer.byte(role.rawValue)
        writer.number(size)
        writer.list(extents) { writer, extent in
            writer.id(extent.blob)
            writer.number(extent.range.lowerBound)
            writer.number(extent.range.count)
        }
    }

    package var usedSize: Int { extents.reduce(0) { $0 + $1.range.count } }

    package func renamed(_ name: ObjectName) -> Pack {
        var pack = Pack(name: name, role: role)
        (pack.extents, pack.size) = (extents, size)
        return pack
    }

    /// Each extent's blob, and where in this pack it lies.
    package var locations: [(blob: Blob.ID, location: BlobLocation)] {
        var offset = 0
        return extents.map { extent in
            defer { offset += extent.range.count }
            return (extent.blob, BlobLocation(pack: name, offset: offset, range: extent.range))
        }
    }

    /// Whether some copy has the right size and padding. Blobs are verified with their own keys.
    package func hasIntactPadding(in source: any PackSource, names: [NameKey]) throws -> Bool {
        guard let padding = names.first(where: { $0.owns(name, as: .pack) })?.padding(for: name, count: size - usedSize)
        else { return false }
        var found = [UInt8](repeating: 0, count: padding.count + 2)
        // It reads from the last byte before the padding to one past it, so that the size is checked too.
        return try source.copies(ofPack: name, all: true).contains { copy in
            let count = try ignoringDamage { try found.withUnsafeMutableBytes { try copy($0, usedSize - 1) } }
            return count == padding.count + 1 && found.dropFirst().dropLast() == padding[...]
        }
    }
}

/// One place where a range of a blob's sealed bytes can be found.
package struct BlobLocation: Sendable, Hashable {
    package let pack: ObjectName
    /// Where the range begins in the pack.
    package let offset: Int
    package let range: Range<Int>

    package let isDead: Bool

    package init(pack: ObjectName, offset: Int, range: Range<Int>, isDead: Bool = false) {
        self.isDead = isDead
        (self.pack, self.offset, self.range) = (pack, offset, range)
    }

    /// What is left of this location without a range of the blob.
    package func parts(outside cut: Range<Int>) -> [BlobLocation] {
        [range.clamped(to: 0..<cut.lowerBound), range.clamped(to: cut.upperBound..<Int.max)].filter { !$0.isEmpty }.map
        {
            BlobLocation(pack: pack, offset: offset + $0.lowerBound - range.lowerBound, range: $0, isDead: isDead)
        }
    }
}
