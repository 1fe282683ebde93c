import CofferStore
import CofferTestSupport
import Testing

@testable import CofferCrypto

struct NoiseTests {
    static let patterns: [NoiseHandshake.Pattern] = [.xk, .ixPsk0]

    func key(_ byte: UInt8) -> SecretKey { SecretKey { $0.initializeMemory(as: UInt8.self, repeating: byte) } }

    /// The initiator, then the responder.
    func sides(_ pattern: NoiseHandshake.Pattern, prologue: String = "prologue", psk: UInt8 = 5, ephemeral: UInt8 = 4)
        -> [NoiseHandshake]
    {
        [
            NoiseHandshake(
                pattern, isInitiator: true, prologue: Array("prologue".utf8), staticKey: key(1),
                remoteStatic: X25519.publicKey(of: key(3)), presharedKey: key(5), ephemeral: key(2)),
            NoiseHandshake(
                pattern, isInitiator: false, prologue: Array(prologue.utf8), staticKey: key(3), presharedKey: key(psk),
                ephemeral: key(ephemeral)),
        ]
    }

    /// Sends the payloads in turns, through the handshake and beyond, and returns the messages in hexadecimal.
    func converse(_ sides: inout [NoiseHandshake], _ payloads: [[UInt8]]) throws -> [String] {
        var ciphers: [(sending: NoiseCipher, receiving: NoiseCipher)] = []
        return try payloads.enumerated().map { index, payload in
            let (from, to) = (index % 2, 1 - index % 2)
            if ciphers.isEmpty { ciphers = sides.compactMap { $0.split() } }
            let message = try ciphers.isEmpty ? sides[from].write(payload) : ciphers[from].sending.seal(payload)
            let read = try ciphers.isEmpty ? sides[to].read(message) : ciphers[to].receiving.open(message)
            #expect(read == payload)
            return message.hex
        }
    }

    /// The message with each byte altered, cut at each length, and extended.
    func damaged(_ message: [UInt8]) -> [[UInt8]] {
        message.indices.flatMap { index -> [[UInt8]] in
            var altered = message
            altered[index] ^= 0x80
            return [altered, Array(message[..<index])]
        } + [message + [0]]
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func xkAgreesWithThePublishedVectors() throws {
        let file = try #require(SharedSamples.json("vectors/noise-vectors.json") as? [String: Any])
        let vectors = try #require(file["vectors"] as? [[String: Any]]).filter {
            $0["protocol_name"] as? String == "Noise_XK_25519_ChaChaPoly_SHA256"
        }
        #expect(vectors.count == 2)
        func bytes(_ value: Any?) -> [UInt8] { [UInt8](hex: (value as? String ?? "").utf8) ?? [] }
        for vector in vectors {
            var sides = try ["init", "resp"].map { side in
                NoiseHandshake(
                    .xk, isInitiator: side == "init", prologue: bytes(vector["\(side)_prologue"]),
                    staticKey: try #require(SecretKey(copying: bytes(vector["\(side)_static"]))),
                    remoteStatic: bytes(vector["init_remote_static"]),
                    ephemeral: try #require(SecretKey(copying: bytes(vector["\(side)_ephemeral"]))))
            }
            let messages = try #require(vector["messages"] as? [[String: String]])
            #expect(try converse(&sides, messages.map { bytes($0["payload"]) }) == messages.map { $0["ciphertext"] })
            if let hash = vector["handshake_hash"] as? String { #expect(sides[0].handshakeHash.hex == hash) }
        }
    }

    /// The expected bytes were generated from the same keys with the Python package noiseprotocol 0.3.1.
    @Test func ixPsk0AgreesWithAnotherImplementation() throws {
        var sides = sides(.ixPsk0)
        let expected = [
            "ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d5948d6d6d588669b620fe28bbbc7198375030f"
                + "d24a96550790781285b9412e655cdbca69c0e8f6bfdf4986e7874fcc56c418d29e3d6a3c639bd19d42bcfb088e9f9054b5",
            "ac01b2209e86354fb853237b5de0f4fab13c7fcbf433a61c019369617fecf10b6fd6e9870549812c2a684037fdc002b821b3"
                + "60082ab078ed95fbd461be03f6f7ba3d4e3dbd3888bc9ee06cdf9560199653819ea30a9381e2009d5cb995641513893d96",
            "44068db961e2213a899b41dcedd6ccb6165fc0ba17", "3d5142046fc12dfe09251c3927694dadadc2ecf4",
        ]
        #expect(try converse(&sides, ["one", "two", "three", "four"].map { Array($0.utf8) }) == expected)
        #expect(sides[1].handshakeHash.hex == "059fbcfe7c10929ee5c5c510724c435f8dbfed5c5cbc89e353f7135cf6b30c38")
    }

    @Test(arguments: patterns) func everyAlteredOrCutHandshakeMessageIsRefused(pattern: NoiseHandshake.Pattern) throws {
        var sides = sides(pattern)
        for index in pattern.messages.indices {
            #expect(sides.allSatisfy { $0.split() == nil })
            let (message, reader) = (try sides[index % 2].write([7]), 1 - index % 2)
            for bad in damaged(message) {
                var copy = sides[reader]
                #expect(throws: CryptoError.notAuthentic) { try copy.read(bad) }
                #expect(copy.remoteStatic == sides[reader].remoteStatic)
                #expect(throws: CryptoError.notAuthentic, "a failure is final") { try copy.read(message) }
            }
            #expect(try sides[reader].read(message) == [7])
            var copy = sides[reader]
            #expect(throws: CryptoError.notAuthentic) { try copy.read(message) }
        }
        #expect(sides.map(\.remoteStatic) == [key(3), key(1)].map(X25519.publicKey))
    }

    @Test func aRecordedHandshakeCannotBeReplayedToAResponder() throws {
        var recorded = sides(.xk)
        let messages = try converse(&recorded, [[], [], []]).compactMap { [UInt8](hex: $0.utf8) }
        var responder = sides(.xk, ephemeral: 9)[1]
        _ = try (responder.read(messages[0]), responder.write([]))
        #expect(throws: CryptoError.notAuthentic) { try responder.read(messages[2]) }
    }

    @Test func anotherPrologueOrPresharedKeyIsRefused() throws {
        for var sides in [sides(.xk, prologue: "other"), sides(.ixPsk0, prologue: "other"), sides(.ixPsk0, psk: 6)] {
            #expect(throws: CryptoError.notAuthentic) { try converse(&sides, [[]]) }
        }
    }

    @Test func transportMessagesOpenOnlyWholeOnceAndInOrder() throws {
        var sides = sides(.xk)
        _ = try converse(&sides, [[], [], []])
        var (sender, receiver) = (try #require(sides[0].split()), try #require(sides[1].split()))
        let (first, second) = (try sender.sending.seal([1]), try sender.sending.seal([2]))
        for bad in damaged(first) + [second, try receiver.sending.seal([1])] {
            #expect(throws: CryptoError.notAuthentic) { try receiver.receiving.open(bad) }
        }
        #expect(try receiver.receiving.open(first) == [1])
        #expect(throws: CryptoError.notAuthentic) { try receiver.receiving.open(first) }
        #expect(try receiver.receiving.open(second) == [2])
    }

    @Test(arguments: patterns) func misuseThrowsInsteadOfSending(pattern: NoiseHandshake.Pattern) {
        var sides = sides(pattern)
        #expect(throws: NoiseMisuse.outOfTurn) { try sides[1].write([]) }
        #expect(throws: NoiseMisuse.tooLong) { try sides[0].write(noise(NoiseCipher.payloadLimit)) }
        var keyless = NoiseHandshake(pattern, isInitiator: true, prologue: [], staticKey: key(1))
        #expect(throws: NoiseMisuse.missingKey) { try keyless.write([]) }
        var spent = NoiseCipher(key: key(1), counter: .max)
        #expect(throws: NoiseMisuse.exhausted) { try spent.seal([]) }
    }

    @Test func x25519RefusesKeysOfLowOrderOrTheWrongLength() {
        let zeros = [UInt8](repeating: 0, count: 31)
        for bad in [[0] + zeros, [1] + zeros, [], zeros, [9, 0] + zeros] {
            #expect(throws: CryptoError.notAuthentic) { try X25519.agree(key(1), with: bad) }
        }
    }
}
