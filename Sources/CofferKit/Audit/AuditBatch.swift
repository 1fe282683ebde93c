import CofferCrypto
import CofferPlatform
import CofferStore

/// The end of a chain: how many entries it has, and the hash of the last.
struct AuditHead: Equatable {
    var count = 0
    var hash = [UInt8](repeating: 0, count: SHA256.size)

    /// The line of the next entry, to which the head moves on.
    mutating func append(_ text: String, at time: Int) -> String {
        let line = "\(count + 1) \(Timestamp.text(time)) \(hash.hex) \(text)"
        self = AuditHead(count: count + 1, hash: Self.hash(of: line))
        return line
    }

    static func hash(of line: String) -> [UInt8] { SHA256.hash(Array(line.utf8) + [0x0a]) }

    /// What a device signs: of its own chain, or as a witness of another's.
    func statement(witnessing device: Device.ID? = nil) -> [UInt8] {
        Array("coffer-audit-1 \(device.map { "witness \($0)" } ?? "head") \(count) \(hash.hex)\n".utf8)
    }
}

/// A head, with an ECDSA P-256 signature of its statement.
struct SignedHead: Equatable {
    let head: AuditHead
    let publicKey: [UInt8]
    let signature: [UInt8]

    /// Signs in the TPM if that has the device secret. Either way the key comes from the device's own.
    init(_ head: AuditHead, witnessing device: Device.ID? = nil, as identity: DeviceIdentity, in vault: Vault) throws {
        let (seed, statement) = (
            identity.secret.derived(for: Context("audit signer")), head.statement(witnessing: device)
        )
        self.head = head
        guard case .tpm(let address, _, _) = try DeviceSecret.home(in: vault) else {
            (publicKey, signature) = P256.sign(statement, seed: seed)
            return
        }
        (publicKey, signature) = try TPM(address: address).sign(statement, seed: seed)
    }

    func isAuthentic(witnessing device: Device.ID? = nil) -> Bool {
        P256.verify(signature, of: head.statement(witnessing: device), by: publicKey)
    }

    /// The SHA-256 of the public key.
    var fingerprint: String { SHA256.hash(publicKey).hex }

    init(from reader: inout ByteReader) throws {
        head = AuditHead(count: try reader.number(), hash: Array(try reader.raw(SHA256.size)))
        (publicKey, signature) = (try reader.counted(), try reader.counted())
    }

    func encode(to writer: inout ByteWriter) {
        writer.number(head.count)
        writer.raw(head.hash)
        writer.counted(publicKey)
        writer.counted(signature)
    }
}

/// Entries in a row, and the signed head after the last.
struct AuditBatch: Equatable {
    var lines: [String]
    let end: SignedHead

    func encode(to writer: inout ByteWriter) {
        writer.list(lines) { $0.text($1) }
        end.encode(to: &writer)
    }
}

extension AuditBatch {
    init(from reader: inout ByteReader) throws {
        (lines, end) = (try reader.list { try $0.text() }, try SignedHead(from: &reader))
    }
}
