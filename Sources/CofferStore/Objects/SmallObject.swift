import CofferCrypto

/// One value, padded and sealed whole: a slot, a local record, or the index's root.
package enum SmallObject {
    package static let largest = 16 << 20

    package static func seal(_ value: [UInt8], key: SecretKey, context: Context) -> [UInt8] {
        let prefix = ByteWriter.encode { $0.number(value.count) }
        var plain = [UInt8](repeating: 0, count: Padding.paddedPlainLength(prefix.count + value.count))
        defer { plain.wipe() }
        plain.replaceSubrange(0..<prefix.count, with: prefix)
        plain.replaceSubrange(prefix.count..<prefix.count + value.count, with: value)
        return SealedStream.seal(plain, key: key, context: context)
    }

    /// Nil if the bytes are not authentic, or not what `decode` expects. The opened bytes are wiped afterwards.
    package static func open<Value>(
        _ sealed: [UInt8], key: SecretKey, context: Context, decode: (inout ByteReader) throws -> Value
    ) -> Value? {
        guard var plain = try? SealedStream.open(sealed, key: key, context: context) else { return nil }
        defer { plain.wipe() }
        var reader = ByteReader(plain)
        guard let length = try? reader.number() else { return nil }
        let end = reader.remaining - length
        let value = try? decode(&reader)
        return reader.remaining == end ? value : nil
    }
}
