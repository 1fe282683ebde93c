import CofferStore

/// The body of the reply to `list`.
enum Listing {
    static let sizeLimit = 256 << 20
    /// An object takes more room in memory than on the wire, so their number has a limit of its own.
    static let countLimit = 2_000_000

    static func encode(_ objects: [ListedObject]) throws(StoreError) -> [UInt8] {
        let bytes = ByteWriter.encode { writer in
            writer.list(objects) { writer, object in
                writer.text(object.key)
                writer.number(max(object.size, 0))
                writer.text(object.stamp)
            }
        }
        guard objects.count <= countLimit, bytes.count <= sizeLimit else {
            throw StoreError(.other, "the other device has too many objects to list")
        }
        return bytes
    }

    static func decode(_ bytes: [UInt8]) throws -> [ListedObject] {
        try ByteReader.decode(bytes) { reader in
            let count = try reader.number()
            guard count <= min(countLimit, reader.remaining) else { throw MalformedData() }
            return try (0..<count).map { _ in
                ListedObject(key: try reader.text(), size: try reader.number(), stamp: try reader.text())
            }
        }
    }
}
