/// The password of an age file. Its bytes are used as they are, since `age` does not normalise them either.
package struct AgePassword: Sendable {
    /// 1 GiB of memory.
    package static let largestWorkFactor = 20
    static let stanzaType = "scrypt"
    /// 256 MiB, as `age` chooses.
    private static let workFactor = 18
    private static let saltSize = 16

    private let bytes: SecretBytes

    package init(_ bytes: [UInt8]) { self.bytes = SecretBytes(copying: bytes) }

    func wrap(_ fileKey: AgeFileKey) throws -> AgeHeader.Stanza {
        let salt = Random.bytes(Self.saltSize)
        let key = try wrappingKey(salt: salt, workFactor: Self.workFactor)
        return AgeHeader.Stanza(
            type: Self.stanzaType, value: salt, others: ["\(Self.workFactor)"], body: fileKey.wrapped(under: key))
    }

    /// Nil if the stanza is for another password, or for none.
    func unwrap(_ stanza: AgeHeader.Stanza) throws -> AgeFileKey? {
        guard stanza.type == Self.stanzaType else { return nil }
        let (salt, workFactor) = try Self.parameters(of: stanza)
        return AgeFileKey(unwrapping: stanza.body, under: try wrappingKey(salt: salt, workFactor: workFactor))
    }

    static func parameters(of stanza: AgeHeader.Stanza) throws(AgeError) -> (salt: [UInt8], workFactor: Int) {
        let salt = try stanza.value(size: saltSize, argumentCount: 3)
        guard let factor = Int(stanza.arguments[2]), factor > 0, "\(factor)" == stanza.arguments[2] else {
            throw .damagedHeader
        }
        guard factor <= largestWorkFactor else { throw .excessiveWork }
        return (salt, factor)
    }

    private func wrappingKey(salt: [UInt8], workFactor: Int) throws -> SecretKey {
        try Scrypt.stretch(bytes, salt: Array("age-encryption.org/v1/scrypt".utf8) + salt, workFactor: workFactor)
    }
}
