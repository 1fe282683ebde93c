import CofferCrypto
import CofferStore
import Synchronization

/// A connection after its Noise_XK handshake, for one thread at a time. After any failure it is of no further use.
final class Channel: Sendable {
    static let prologue = Context("peer").bytes
    /// A stranger holds one of the responder's threads for no longer than this.
    private static let responderSeconds = 5
    /// Longer, since the connection may first have to wait for such a thread.
    private static let initiatorSeconds = 20
    /// The other side's store may be slow to flush a large object.
    private static let idleSeconds = 120

    /// The static key that the other side proved.
    let peer: [UInt8]
    private let connection: Connection
    private let sending: Mutex<NoiseCipher>
    private let receiving: Mutex<NoiseCipher>

    /// Nil if the other side does not hold the secret of `peer`. It has then learnt nothing about this one.
    static func initiate(over connection: Connection, staticKey: SecretKey, peer: [UInt8]) throws -> Channel? {
        var handshake = NoiseHandshake(
            .xk, isInitiator: true, prologue: prologue, staticKey: staticKey, remoteStatic: peer)
        do {
            try connection.send(handshake.write([]))
            guard try handshake.read(connection.receive(seconds: initiatorSeconds)).isEmpty else { return nil }
            try connection.send(handshake.write([]))
        } catch is CryptoError {
            return nil
        }
        return Channel(connection, after: handshake)
    }

    /// Nil if the other side meant another device, or proved no key. Whether `peer` is welcome is for the caller to say.
    static func respond(over connection: Connection, staticKey: SecretKey) throws -> Channel? {
        let deadline = ContinuousClock.now + .seconds(responderSeconds)
        var handshake = NoiseHandshake(.xk, isInitiator: false, prologue: prologue, staticKey: staticKey)
        do {
            guard try handshake.read(connection.receive(until: deadline)).isEmpty else { return nil }
            try connection.send(handshake.write([]))
            guard try handshake.read(connection.receive(until: deadline)).isEmpty else { return nil }
        } catch is CryptoError {
            // An empty frame lets the initiator tell a wrong key from a cut connection.
            try connection.send([])
            return nil
        }
        return Channel(connection, after: handshake)
    }

    private init?(_ connection: Connection, after handshake: NoiseHandshake) {
        guard let ciphers = handshake.split(), let peer = handshake.remoteStatic else { return nil }
        self.connection = connection
        self.peer = peer
        sending = Mutex(ciphers.sending)
        receiving = Mutex(ciphers.receiving)
    }

    func send(_ message: [UInt8]) throws { try connection.send(sending.withLock { try $0.seal(message) }) }

    func receive() throws -> [UInt8] {
        let frame = try connection.receive(seconds: Self.idleSeconds)
        do {
            return try receiving.withLock { try $0.open(frame) }
        } catch {
            throw StoreError(.other, "a message from \(connection.address) was altered on its way")
        }
    }

    /// Sends bytes whose size was announced, in full messages but for the last.
    func sendBody(_ body: Payload, size: Int) throws {
        for offset in stride(from: 0, to: size, by: NoiseCipher.payloadLimit) {
            var part = [UInt8](repeating: 0, count: min(NoiseCipher.payloadLimit, size - offset))
            guard try part.withUnsafeMutableBytes({ try body.read(into: $0, at: offset) }) == part.count else {
                throw StoreError(.other, "a file became shorter while it was being sent")
            }
            try send(part)
        }
    }

    /// The caller has checked `size` against a limit. Memory is taken only as the bytes arrive.
    func receiveBody(size: Int) throws -> [UInt8] {
        var body: [UInt8] = []
        while body.count < size {
            let part = try receive()
            guard part.count == min(NoiseCipher.payloadLimit, size - body.count) else { throw MalformedData() }
            body += part
        }
        return body
    }
}
