import CofferCrypto
import CofferStore

/// What a rotation leaves beside the old key's segments. Its name comes from that key, so a device finds it in the
/// listing, before it takes in anything that a removed device may have written since.
enum RotationNotice {
    static let error = CofferError(
        .rotated,
        "this space's key was rotated on another device, so this one can no longer sync. Nothing is lost: run "
            + "`coffer device pair` there and `coffer device join` here, and your changes come along.")

    static func name(for keys: SpaceKeys) -> ObjectName {
        ObjectName(derivedFrom: keys.root, for: Context("rotation notice name"))
    }

    static func seal(time: Int, keys: SpaceKeys) -> [UInt8] {
        SmallObject.seal(ByteWriter.encode { $0.int64(time) }, key: keys.segments, context: Context("rotation notice"))
    }

    static func time(in store: any ObjectStore, listing: [ListedObject], keys: SpaceKeys) throws -> Int? {
        let name = name(for: keys)
        for copy in listing where copy.name == name {
            let sealed = try store.read(copy.key, range: 0..<Padding.smallest) ?? []
            if let time = SmallObject.open(
                sealed, key: keys.segments, context: Context("rotation notice"), decode: { try $0.int64() })
            {
                return time
            }
        }
        return nil
    }
}
