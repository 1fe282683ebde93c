/// One side of a Noise handshake with 25519, ChaChaPoly and SHA256.
///
/// Any failure ends the handshake. A copy can try to read a message and be thrown away, but of all the copies only
/// one may send what it writes: they share an ephemeral key, and two payloads would share a nonce.
package struct NoiseHandshake: Sendable {
    package enum Pattern: Sendable {
        /// The initiator knows the responder's static key, and proves its own in the third message.
        case xk
        /// Both know a pre-shared key, and learn each other's static key. The first message can be replayed, and
        /// proves only the pre-shared key: the initiator proves its static key with its first transport message.
        case ixPsk0
    }

    /// The other side's static key, once it is known.
    package private(set) var remoteStatic: [UInt8]?
    /// Once the handshake is complete, the same on both sides and in no other session. It is not a secret.
    package var handshakeHash: [UInt8] { transcript.hash }

    private let pattern: Pattern
    private let isInitiator: Bool
    private let staticKey: SecretKey
    private let ephemeral: SecretKey
    private let presharedKey: SecretKey?
    private var remoteEphemeral: [UInt8]?
    private var transcript: NoiseTranscript
    /// The number of messages so far, or nil after a failure.
    private var position: Int? = 0

    /// Only the initiator of `xk` uses `remoteStatic`, and only `ixPsk0` uses `presharedKey`.
    package init(
        _ pattern: Pattern, isInitiator: Bool, prologue: [UInt8], staticKey: SecretKey, remoteStatic: [UInt8]? = nil,
        presharedKey: SecretKey? = nil, ephemeral: SecretKey = .random()
    ) {
        (self.pattern, self.isInitiator, self.staticKey) = (pattern, isInitiator, staticKey)
        (self.presharedKey, self.ephemeral) = (presharedKey, ephemeral)
        transcript = NoiseTranscript(protocolName: "Noise_\(pattern.name)_25519_ChaChaPoly_SHA256")
        transcript.mixHash(prologue)
        if pattern == .xk {
            if isInitiator { self.remoteStatic = remoteStatic }
            transcript.mixHash(isInitiator ? remoteStatic ?? [] : X25519.publicKey(of: staticKey))
        }
    }

    /// The next message. Throws `NoiseMisuse`, or `CryptoError.notAuthentic` for a key that X25519 refuses.
    package mutating func write(_ payload: [UInt8]) throws -> [UInt8] {
        guard let index = takeTurn(writing: true) else { throw NoiseMisuse.outOfTurn }
        var message: [UInt8] = []
        for token in pattern.messages[index] {
            switch token {
            case .ephemeral:
                let key = X25519.publicKey(of: ephemeral)
                mixEphemeral(key)
                message += key
            case .static: message += try transcript.seal(X25519.publicKey(of: staticKey))
            case .mix(let source):
                guard let secret = try secret(from: source) else { throw NoiseMisuse.missingKey }
                mix(secret, from: source)
            }
        }
        message += try transcript.seal(payload)
        guard message.count <= NoiseCipher.messageLimit else { throw NoiseMisuse.tooLong }
        position = index + 1
        return message
    }

    /// The payload of the other side's next message. Throws `CryptoError.notAuthentic` on anything wrong.
    package mutating func read(_ message: [UInt8]) throws -> [UInt8] {
        guard let index = takeTurn(writing: false), message.count <= NoiseCipher.messageLimit else {
            throw CryptoError.notAuthentic
        }
        var rest = message[...]
        func take(_ count: Int) throws(CryptoError) -> [UInt8] {
            guard rest.count >= count else { throw .notAuthentic }
            defer { rest = rest.dropFirst(count) }
            return Array(rest.prefix(count))
        }
        // Read into a copy, so that a key from a message that fails later on is never shown as `remoteStatic`.
        var next = self
        for token in pattern.messages[index] {
            switch token {
            case .ephemeral:
                let key = try take(X25519.publicKeySize)
                next.mixEphemeral(key)
                next.remoteEphemeral = key
            case .static: next.remoteStatic = try next.transcript.open(take(X25519.publicKeySize + ChaChaPoly.tagSize))
            case .mix(let source):
                guard let secret = try next.secret(from: source) else { throw CryptoError.notAuthentic }
                next.mix(secret, from: source)
            }
        }
        let payload = try next.transcript.open(Array(rest))
        next.position = index + 1
        self = next
        return payload
    }

    /// The ciphers of the session, or nil until the handshake is complete. Each call starts their counters at 0, so
    /// send with those of one call only.
    package func split() -> (sending: NoiseCipher, receiving: NoiseCipher)? {
        guard position == pattern.messages.count else { return nil }
        let (initiator, responder) = transcript.split()
        return isInitiator ? (initiator, responder) : (responder, initiator)
    }

    /// The number of the message that is due. The handshake counts as failed until the caller sets `position` again.
    private mutating func takeTurn(writing: Bool) -> Int? {
        guard let index = position, index < pattern.messages.count else { return nil }
        position = nil
        return (index.isMultiple(of: 2) == isInitiator) == writing ? index : nil
    }

    private mutating func mixEphemeral(_ key: [UInt8]) {
        transcript.mixHash(key)
        if pattern == .ixPsk0 { transcript.mixKey(SecretBytes(copying: key)) }
    }

    private func secret(from source: Pattern.Source) throws(CryptoError) -> SecretKey? {
        guard case .agreement(let initiator, let responder) = source else { return presharedKey }
        let (ours, theirs) = isInitiator ? (initiator, responder) : (responder, initiator)
        guard let publicKey = theirs == .ephemeral ? remoteEphemeral : remoteStatic else { return nil }
        return try X25519.agree(ours == .ephemeral ? ephemeral : staticKey, with: publicKey)
    }

    private mutating func mix(_ secret: SecretKey, from source: Pattern.Source) {
        switch source {
        case .preshared: transcript.mixKeyAndHash(secret.bytes)
        case .agreement: transcript.mixKey(secret.bytes)
        }
    }
}
