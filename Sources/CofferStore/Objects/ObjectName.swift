import CofferCrypto

/// An object's name: 64 hex digits that look random to anyone without the key that made them.
package struct ObjectName: Hashable, Comparable, Sendable, CustomStringConvertible {
    package static let size = 32

    package let id: Identifier<ObjectName>
    private let tag: Identifier<ObjectName>

    package init?(bytes: some Collection<UInt8>) {
        guard bytes.count == Self.size, let id = Identifier<Self>(bytes: Array(bytes.prefix(16))),
            let tag = Identifier<Self>(bytes: Array(bytes.dropFirst(16)))
        else { return nil }
        (self.id, self.tag) = (id, tag)
    }

    /// The name that a file's name begins with. Sync tools and healing add suffixes.
    package init?(file: FilePath) {
        guard let bytes = [UInt8](hex: file.bytes.prefix(2 * Self.size)) else { return nil }
        self.init(bytes: bytes)
    }

    package init(from reader: inout ByteReader) throws {
        (id, tag) = (try reader.id(), try reader.id())
    }

    /// The one name that a secret yields for a purpose.
    package init(derivedFrom key: SecretKey, for context: Context) {
        self.init(digest: key.derived(for: context).bytes.withBytes { Array($0) })
    }

    /// A name that no key owns.
    package static func random() -> ObjectName { ObjectName(digest: Random.bytes(size)) }

    fileprivate init(digest: [UInt8]) {
        guard let name = ObjectName(bytes: digest.prefix(Self.size)) else { preconditionFailure("short digest") }
        self = name
    }

    package var bytes: [UInt8] { id.bytes + tag.bytes }
    package var description: String { bytes.hex }

    package static func < (left: Self, right: Self) -> Bool { (left.id, left.tag) < (right.id, right.tag) }
}

/// Makes one space's names, and picks them out of a pool that other spaces share.
package struct NameKey: Sendable {
    private let key: SecretKey

    package init(_ key: SecretKey) { self.key = key }

    package func name(_ id: Identifier<ObjectName> = .random(), for role: ObjectRole) -> ObjectName {
        ObjectName(digest: id.bytes + HMAC.tag(for: Context(role.rawValue, id: id.bytes).bytes, under: key))
    }

    package func owns(_ name: ObjectName, as role: ObjectRole) -> Bool {
        self.name(name.id, for: role) == name
    }

    /// What follows a pack's blobs. It looks random, and yet it can be verified like every other stored byte.
    package func padding(for pack: ObjectName, count: Int) -> [UInt8] {
        key.derived(for: Context("padding", id: pack.bytes)).keyStream(count: count)
    }
}

package enum ObjectRole: String, Sendable {
    case segment, pack, checkpoint
}
