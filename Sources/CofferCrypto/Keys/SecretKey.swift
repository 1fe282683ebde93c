/// A 256-bit key.
package struct SecretKey: Sendable, Equatable {
    package static let size = 32
    package let bytes: SecretBytes

    package init?(_ bytes: SecretBytes) {
        guard bytes.count == Self.size else { return nil }
        self.bytes = bytes
    }

    package init?(copying bytes: some Collection<UInt8>) {
        self.init(SecretBytes(copying: bytes))
    }

    init<Failure>(filling fill: (UnsafeMutableRawBufferPointer) throws(Failure) -> Void) throws(Failure) {
        bytes = try SecretBytes(count: Self.size, filling: fill)
    }

    package static func random() -> SecretKey {
        SecretKey(filling: Random.fill)
    }

    /// The key for one purpose, by HKDF with no salt.
    package init(derivedFrom material: SecretBytes, for context: Context) {
        self.init { HKDF.derive(from: material, salt: [], info: context.bytes, into: $0) }
    }

    package func derived(for context: Context) -> SecretKey {
        SecretKey(derivedFrom: bytes, for: context)
    }
}
