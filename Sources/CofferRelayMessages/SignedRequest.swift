import CofferCrypto
import CofferStore

/// The `Authorization` header of a request to a relay: `Coffer KEY.TIME.NONCE.DIGEST.SIGNATURE`, with the time in
/// decimal seconds since 1970 and the rest in lower-case hex.
package struct SignedRequest: Sendable {
    /// How far a request's time may be from the relay's, in seconds.
    package static let tolerance = 300
    private static let scheme = "Coffer "
    private static let nonceSize = 16

    package let key: [UInt8]
    package let time: Int
    package let nonce: [UInt8]
    /// The body's SHA-256. It is in the head so that a stranger is refused before any of a body is read.
    package let digest: [UInt8]
    private var signature: [UInt8] = []

    /// - Parameter host: As in the `Host` header, so that one relay cannot pass a request on to another.
    /// - Parameter target: The path and any query, as sent.
    package init(method: String, host: String, target: String, digest: [UInt8], time: Int, by signer: Ed25519) {
        (key, self.time, nonce, self.digest) = (signer.publicKey, time, Random.bytes(Self.nonceSize), digest)
        signature = signer.sign(message(method: method, host: host, target: target))
    }

    /// Nil unless it is spelt exactly as `header` would spell it.
    package init?(header: String) {
        let parts = header.utf8.dropFirst(Self.scheme.utf8.count).split(separator: UInt8(ascii: "."))
        guard parts.count == 5, let key = [UInt8](hex: parts[0]), let nonce = [UInt8](hex: parts[2]),
            let time = UInt32(String(decoding: parts[1], as: UTF8.self)), let digest = [UInt8](hex: parts[3]),
            let signature = [UInt8](hex: parts[4]), nonce.count == Self.nonceSize, digest.count == SHA256.size
        else { return nil }
        (self.key, self.time, self.nonce, self.digest, self.signature) = (key, Int(time), nonce, digest, signature)
        guard self.header == header else { return nil }
    }

    package var header: String {
        Self.scheme + [key.hex, "\(time)", nonce.hex, digest.hex, signature.hex].joined(separator: ".")
    }

    package func isAuthentic(method: String, host: String, target: String) -> Bool {
        Ed25519.isValid(signature, of: message(method: method, host: host, target: target), by: key)
    }

    private func message(method: String, host: String, target: String) -> [UInt8] {
        let lines = [method, host.lowercased(), target, "\(time)", nonce.hex, digest.hex]
        return Context("relay request", id: Array(lines.joined(separator: "\n").utf8)).bytes
    }
}
