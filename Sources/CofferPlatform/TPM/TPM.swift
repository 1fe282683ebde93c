import CTPM
import CofferCrypto

/// A TPM 2.0, which keeps secrets in its NV storage and signs with keys that never leave it.
///
/// Each call has its own connection and salted session, and leaves nothing loaded. The session hides secrets from
/// someone who listens on the bus. The TPM is not authenticated, so someone who stands in for it during `store` learns
/// the secret.
package struct TPM: Sendable {
    package static let standardAddress = "device:/dev/tpmrm0"
    /// The first block that the TCG's registry of handles leaves to the owner.
    private static let indices: ClosedRange<UInt32> = 0x0100_0000...0x013f_ffff
    private static let absence = PlatformError(.absent, "the TPM does not hold the secret; it may have been cleared")

    private let address: String

    /// Takes a TCTI string, which is checked on use.
    package init(address: String) { self.address = address }

    /// Keeps the secret at a free index, which it returns. Only `auth` reads or writes it.
    package func store(_ secret: SecretKey, auth: SecretKey) throws -> UInt32 {
        try connected { tpm in
            for _ in 0..<16 {
                let index = UInt32.random(in: Self.indices)
                let result = lend(auth, secret) { coffer_tpm_create(tpm, index, $0, $1) }
                if result.outcome == .taken { continue }
                try Self.check(result)
                return index
            }
            throw PlatformError(.other, "the TPM has no free index")
        }
    }

    package func secret(at index: UInt32, auth: SecretKey) throws -> SecretKey {
        var bytes = [UInt8](repeating: 0, count: SecretKey.size)
        defer { bytes.wipe() }
        try perform(at: index) { tpm in lend(auth) { coffer_tpm_read(tpm, index, $0, &bytes) } }
        guard let secret = SecretKey(copying: bytes) else { throw Self.absence }
        return secret
    }

    /// Overwrites the secret in one write.
    package func replace(at index: UInt32, auth: SecretKey, with secret: SecretKey) throws {
        try perform(at: index) { tpm in lend(auth, secret) { coffer_tpm_write(tpm, index, $0, $1) } }
    }

    /// Frees the index if `auth` is its auth value, and otherwise does nothing.
    package func remove(at index: UInt32, auth: SecretKey) throws {
        do {
            try perform(at: index) { tpm in lend(auth) { coffer_tpm_remove(tpm, index, $0) } }
        } catch let error as PlatformError where error.cause == .absent {}
    }

    /// Signs as `P256` does, with a key that this TPM derives from the seed anew each time, until it is cleared.
    ///
    /// A session can hide only a command's first parameter, and the key's template is the second. So someone who has
    /// listened on the bus can make this TPM, and no other, sign with the same key.
    package func sign(_ message: [UInt8], seed: SecretKey) throws -> (publicKey: [UInt8], signature: [UInt8]) {
        let (unique, auth) = (seed.derived(for: Context("tpm key")), seed.derived(for: Context("tpm key auth")))
        var numbers = [UInt8](repeating: 0, count: 4 * 32)
        try connected { tpm in
            try Self.check(lend(unique, auth) { coffer_tpm_sign(tpm, $0, $1, SHA256.hash(message), &numbers) })
        }
        func number(_ place: Int) -> [UInt8] { Array(numbers[(place * 32)...].prefix(32)) }
        return (P256.publicKey(x: number(0), y: number(1)), P256.signature(r: number(2), s: number(3)))
    }

    private func perform(at index: UInt32, _ command: (OpaquePointer) -> coffer_tpm_result) throws {
        try connected { tpm in
            guard Self.indices.contains(index) else { throw Self.absence }
            try Self.check(command(tpm))
        }
    }

    private func connected<Result>(_ body: (OpaquePointer) throws -> Result) throws -> Result {
        let address = try TPMAddress(address)
        try address.checkDevice()
        guard coffer_tpm_load() else { throw PlatformError(missing: .tpm) }
        var tpm: OpaquePointer?
        let result = coffer_tpm_open(address.library, address.options, &tpm)
        guard let tpm else { throw Self.error(for: result) }
        defer { coffer_tpm_close(tpm) }
        return try body(tpm)
    }

    private static func check(_ result: coffer_tpm_result) throws {
        if result.outcome != .done { throw error(for: result) }
    }

    private static func error(for result: coffer_tpm_result) -> PlatformError {
        switch result.outcome {
        case .unreachable: PlatformError(.unreachable, "the TPM cannot be reached")
        case .not_ours, .unwritten: absence
        case .full: PlatformError(.other, "the TPM's storage is full")
        case .owner_password:
            PlatformError(.refused, "the TPM has an owner password, which is not supported")
        case .done, .taken, .failed:
            PlatformError(.other, "the TPM failed with the code 0x\(String(result.code, radix: 16))")
        }
    }
}

private func lend<Result>(_ key: SecretKey, _ body: (UnsafePointer<UInt8>) -> Result) -> Result {
    var bytes = key.bytes.withBytes { Array($0) }
    defer { bytes.wipe() }
    return body(bytes)
}

private func lend<Result>(
    _ first: SecretKey, _ second: SecretKey, _ body: (UnsafePointer<UInt8>, UnsafePointer<UInt8>) -> Result
) -> Result {
    lend(first) { first in lend(second) { body(first, $0) } }
}
