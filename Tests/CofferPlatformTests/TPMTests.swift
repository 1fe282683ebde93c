import CofferCrypto
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferPlatform

struct TPMTests {
    private let server: TPMServer
    private let tpm: TPM
    private let secret = SecretKey.random()
    private let auth = SecretKey.random()
    private let message = Array("a checkpoint".utf8)

    init() throws {
        server = try TPMServer()
        tpm = TPM(address: server.address)
    }

    private func indices() throws -> [UInt32] {
        try server.run("getcap", "handles-nv-index").split(separator: "\n").compactMap {
            UInt32($0.dropFirst("- 0x".count), radix: 16)
        }
    }

    private func leftovers() throws -> String {
        try ["transient", "loaded-session", "saved-session", "persistent"].map {
            try server.run("getcap", "handles-\($0)")
        }.joined()
    }

    @Test func aSecretIsStoredReplacedAndRemoved() throws {
        let (index, next) = (try tpm.store(secret, auth: auth), SecretKey.random())
        #expect(try indices() == [index])
        #expect(try tpm.secret(at: index, auth: auth) == secret)
        try tpm.replace(at: index, auth: auth, with: next)
        #expect(try tpm.secret(at: index, auth: auth) == next)
        try tpm.remove(at: index, auth: auth)
        try tpm.remove(at: index, auth: auth)
        #expect(try indices() == [])
        #expect(try failure { try tpm.secret(at: index, auth: auth) }?.cause == .absent)
        #expect(try leftovers() == "")
    }

    @Test func aTPMDropsTheZerosThatEndAnAuthValueAndItStillWorks() throws {
        let auth = try #require(SecretKey(copying: Random.bytes(30) + [0, 0]))
        #expect(try tpm.secret(at: tpm.store(secret, auth: auth), auth: auth) == secret)
    }

    @Test func anotherAuthValueReadsChangesAndRemovesNothingAndCausesNoLockout() throws {
        let index = try tpm.store(secret, auth: auth)
        for _ in 0..<3 {
            #expect(try failure { try tpm.secret(at: index, auth: .random()) }?.cause == .absent)
            #expect(try failure { try tpm.replace(at: index, auth: .random(), with: .random()) }?.cause == .absent)
            try tpm.remove(at: index, auth: .random())
        }
        #expect(try tpm.secret(at: index, auth: auth) == secret)
        #expect(try server.run("getcap", "properties-variable").contains("LOCKOUT_COUNTER: 0x0\n"))
        #expect(try leftovers() == "")
    }

    @Test func anotherProgramsIndexIsNotEvenTried() throws {
        try server.run("nvdefine", "0x1000007", "--size=32", "--attributes=authread|authwrite", "--index-auth=theirs")
        #expect(try failure { try tpm.replace(at: 0x100_0007, auth: auth, with: secret) }?.cause == .absent)
        try tpm.remove(at: 0x100_0007, auth: auth)
        #expect(try indices() == [0x100_0007])
        #expect(try server.run("getcap", "properties-variable").contains("LOCKOUT_COUNTER: 0x0\n"))
        #expect(try failure { try tpm.secret(at: 0x4000_0001, auth: auth) }?.cause == .absent)
    }

    @Test func anIndexThatWasNeverWrittenIsAbsentAndOnlyItsOwnerRemovesIt() throws {
        try server.run(
            "nvdefine", "0x1000007", "--size=32", "--attributes=authread|authwrite|no_da|writeall",
            "--index-auth=hex:\(auth.array.hex)")
        #expect(try failure { try tpm.secret(at: 0x100_0007, auth: auth) }?.cause == .absent)
        try tpm.remove(at: 0x100_0007, auth: .random())
        #expect(try indices() == [0x100_0007])
        try tpm.remove(at: 0x100_0007, auth: auth)
        #expect(try indices() == [])
    }

    @Test func aClearedTPMIsAbsentAndAStoppedOneUnreachable() throws {
        let (index, key) = (try tpm.store(secret, auth: auth), try tpm.sign(message, seed: secret).publicKey)
        try server.clear()
        #expect(try failure { try tpm.secret(at: index, auth: auth) }?.cause == .absent)
        #expect(try tpm.sign(message, seed: secret).publicKey != key)
        server.stop()
        #expect(try failure { try tpm.secret(at: index, auth: auth) }?.cause == .unreachable)
        #expect(try failure { try tpm.remove(at: index, auth: auth) }?.cause == .unreachable)
    }

    @Test func anOwnerPasswordIsNamedAndStopsOnlyWhatNeedsTheOwner() throws {
        let index = try tpm.store(secret, auth: auth)
        try server.run("changeauth", "--object-context=owner", "password")
        for error in [
            try failure { try tpm.store(secret, auth: auth) }, try failure { try tpm.sign(message, seed: secret) },
            try failure { try tpm.remove(at: index, auth: auth) },
        ] {
            #expect(error?.cause == .refused && error?.description.contains("owner password") == true)
        }
        try tpm.replace(at: index, auth: auth, with: auth)
        #expect(try tpm.secret(at: index, auth: auth) == auth)
        #expect(try leftovers() == "")
    }

    @Test func noSecretCrossesTheBusInTheClear() throws {
        let (index, next) = (try tpm.store(secret, auth: auth), SecretKey.random())
        try tpm.replace(at: index, auth: auth, with: next)
        _ = try tpm.secret(at: index, auth: auth)
        _ = try tpm.sign(message, seed: secret)
        let traffic = try server.traffic()
        #expect(traffic.holds(withUnsafeBytes(of: index.bigEndian) { Array($0) }))
        for key in [secret, auth, next, secret.derived(for: Context("tpm key auth"))] {
            #expect(!traffic.holds(key.array))
        }
    }

    @Test func aSeedGivesOneKeyWhoseSignaturesOpenSSLAccepts() throws {
        let signed = try (0..<8).map { _ in try tpm.sign(message, seed: secret) }
        let (key, signature) = signed[0]
        #expect(signed.allSatisfy { $0.publicKey == key && P256.verify($0.signature, of: message, by: key) })
        #expect(try tpm.sign(message, seed: auth).publicKey != key)
        let scratch = try Scratch()
        let command = [
            "openssl", "dgst", "-sha256", "-verify", try scratch.write("key", P256.pem(of: key)), "-signature",
            try scratch.write("signature", signature),
        ]
        #expect(try Peer.run(command, input: message) == Array("Verified OK\n".utf8))
        #expect(try leftovers() == "")
        extendLifetime(scratch)
    }

    @Test func theLibrariesPrintNothingEvenWhenAskedTo() throws {
        let output = try probe("tpm", server.address, environment: ["TSS2_LOG=all+trace"])
        #expect(output == "absent: the TPM does not hold the secret; it may have been cleared")
        server.stop()
        #expect(try probe("tpm", server.address) == "unreachable: the TPM cannot be reached")
    }
}

/// These only parse, or name files of their own, so that a broken check reaches nothing.
struct TPMAddressTests {
    @Test(arguments: [
        TPM.standardAddress, "tabrmd", "tabrmd:bus_type=system", "swtpm:host=127.0.0.1,port=2321", "swtpm:port=2321",
        "mssim:host=::1,port=2321", "swtpm:path=/run/tpm",
    ])
    func aTPMOnThisMachineIsAccepted(address: String) throws {
        #expect(try TPMAddress(address).library == "libtss2-tcti-\(address.prefix { $0 != ":" }).so.0")
    }

    @Test(arguments: [
        "", ":", "cmd:true", "pcap:device:/dev/tpmrm0", "/lib/tcti.so", "libtss2-tcti-cmd.so.0:true", "device",
        "device:", "device:tpm0", "device:/dev/tpm0\0", "tabrmd/../x", "tabrmd:other=1", "swtpm", "swtpm:",
        "swtpm:host=tpm.invalid", "swtpm:host=127.0.0.1.invalid", "swtpm:host=127.0.0.1,host=tpm.invalid",
        "swtpm:host=127.0.0.1=x", "mssim:port=65536", "swtpm:path=tpm", "swtpm:path=/tpm,,host=tpm.invalid",
    ])
    func anythingElseIsRefused(address: String) throws {
        #expect(try failure { try TPMAddress(address) }?.cause == .other)
    }

    @Test func aFileThatIsNoTPMIsNotWrittenTo() throws {
        let scratch = try Scratch()
        let tpm = TPM(address: "device:\(scratch["tpm0"])")
        #expect(try failure { try tpm.store(.random(), auth: .random()) }?.cause == .unreachable)
        try scratch.write("tpm0", "letter")
        #expect(try failure { try tpm.store(.random(), auth: .random()) }?.cause == .other)
        #expect(try contents(of: scratch["tpm0"]) == Array("letter".utf8))
    }
}
