import CofferCrypto
import CofferStore
import CofferTestSupport
import Testing

struct P256Tests {
    private let message = Array("a checkpoint".utf8)

    private func signedByOpenSSL(curve: String) throws -> (publicKey: [UInt8], signature: [UInt8], pem: [UInt8]) {
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        let key = try scratch.write(
            "key", Peer.run(["openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:\(curve)"]))
        return (
            try Peer.run(["openssl", "pkey", "-in", key, "-pubout", "-outform", "DER"]),
            try Peer.run(["openssl", "dgst", "-sha256", "-sign", key], input: message),
            try Peer.run(["openssl", "pkey", "-in", key, "-pubout"])
        )
    }

    @Test(arguments: [0, 1000])
    func openSSLAcceptsASignature(length: Int) throws {
        let (scratch, message) = (try Scratch(), Random.bytes(length))
        defer { extendLifetime(scratch) }
        let (key, signature) = P256.sign(message, seed: .random())
        let command = [
            "openssl", "dgst", "-sha256", "-verify", try scratch.write("key", P256.pem(of: key)), "-signature",
            try scratch.write("signature", signature),
        ]
        #expect(try Peer.run(command, input: message) == Array("Verified OK\n".utf8))
        #expect(P256.verify(signature, of: message, by: key))
    }

    @Test func openSSLsSignatureIsAcceptedOnThisCurveOnly() throws {
        let (key, signature, pem) = try signedByOpenSSL(curve: "P-256")
        #expect(P256.verify(signature, of: message, by: key))
        #expect(Array(P256.pem(of: key).utf8) == pem)
        for curve in ["secp256k1", "P-384"] {
            let (key, signature, _) = try signedByOpenSSL(curve: curve)
            #expect(!P256.verify(signature, of: message, by: key))
        }
    }

    @Test func aSeedsKeyIsItsDerivedScalar() throws {
        let seed = [UInt8](0..<32)
        let scalar = try Peer.run([
            "openssl", "kdf", "-binary", "-keylen", "32", "-kdfopt", "digest:SHA256", "-kdfopt", "hexkey:\(seed.hex)",
            "-kdfopt", "hexinfo:\(Array("coffer/1/p-256 key\0".utf8).hex)", "HKDF",
        ])
        // An ECPrivateKey of RFC 5915, with no public key in it.
        let privateKey = try #require([UInt8](hex: "30310201010420\(scalar.hex)a00a06082a8648ce3d030107".utf8))
        let expected = try Peer.run(
            ["openssl", "pkey", "-inform", "DER", "-pubout", "-outform", "DER"], input: privateKey)
        #expect(P256.sign(message, seed: try #require(SecretKey(copying: seed))).publicKey == expected)
    }

    @Test func anyChangeIsRefused() {
        func variants(of bytes: [UInt8]) -> [[UInt8]] {
            let flipped = bytes.indices.map { Array(bytes[..<$0] + [bytes[$0] ^ 1] + bytes[($0 + 1)...]) }
            return flipped + [[], bytes + [0], bytes.dropLast()]
        }
        let (key, signature) = P256.sign(message, seed: .random())
        #expect(!variants(of: key).contains { P256.verify(signature, of: message, by: $0) })
        #expect(!variants(of: signature).contains { P256.verify($0, of: message, by: key) })
        #expect(!variants(of: message).contains { P256.verify(signature, of: $0, by: key) })
        #expect(!P256.verify(P256.signature(r: [0], s: [0]), of: message, by: key))
    }

    @Test func numbersAreEncodedAsDERWantsThem() {
        #expect(P256.signature(r: [0, 0, 0x7f], s: [0, 0x80]).hex == "300702017f02020080")
        #expect(P256.signature(r: [0, 0], s: [1, 0]).hex == "300702010002020100")
    }
}
