/// One direction of a Noise session. Messages open only once, and only in the order in which they were sealed.
///
/// A copy shares the key and the counter, so at most one copy may ever seal a message that is sent.
package struct NoiseCipher: Sendable {
    package static let messageLimit = 65_535
    package static let payloadLimit = messageLimit - ChaChaPoly.tagSize

    private let key: SecretKey
    private var counter: UInt64

    init(key: SecretKey, counter: UInt64 = 0) { (self.key, self.counter) = (key, counter) }

    package mutating func seal(_ payload: [UInt8], associated: [UInt8] = []) throws(NoiseMisuse) -> [UInt8] {
        guard payload.count <= Self.payloadLimit else { throw .tooLong }
        guard counter < .max else { throw .exhausted }
        defer { counter += 1 }
        return ChaChaPoly.seal(payload, key: key, nonce: nonce, associated: associated)
    }

    /// A message that is refused leaves the counter where it was.
    package mutating func open(_ message: [UInt8], associated: [UInt8] = []) throws(CryptoError) -> [UInt8] {
        guard message.count <= Self.messageLimit, counter < .max else { throw .notAuthentic }
        let payload = try ChaChaPoly.open(message, key: key, nonce: nonce, associated: associated)
        counter += 1
        return payload
    }

    private var nonce: [UInt8] { [0, 0, 0, 0] + withUnsafeBytes(of: counter.littleEndian) { Array($0) } }
}
