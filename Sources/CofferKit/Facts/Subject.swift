import CofferStore

/// What a fact is about: an item, a pack, a device, a request of the assistant, or the space itself.
struct Subject: Hashable, Comparable, Sendable {
    /// Open, so that kinds of subject from a later build are carried along.
    struct Kind: Hashable, Sendable {
        static let space = Kind(code: 0)
        static let pack = Kind(code: 1)
        static let item = Kind(code: 2)
        static let device = Kind(code: 3)
        static let crossing = Kind(code: 4)
        let code: UInt8
    }

    static let space = Subject(kind: .space, id: .zero)

    let kind: Kind
    let id: Identifier<Subject>

    static func pack(_ name: ObjectName) -> Subject { Subject(kind: .pack, id: Identifier(name.id)) }
    static func item(_ id: Item.ID) -> Subject { Subject(kind: .item, id: id.value) }

    var bytes: [UInt8] { [kind.code] + id.bytes }

    static func < (left: Self, right: Self) -> Bool { (left.kind.code, left.id) < (right.kind.code, right.id) }
}

extension Subject {
    init(from reader: inout ByteReader) throws {
        self.init(kind: Kind(code: try reader.byte()), id: try reader.id())
    }
}
