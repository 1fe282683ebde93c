import CKeyring
import CofferCrypto
import CofferStore

/// One secret in the desktop's keyring, which is any Secret Service on the session bus.
///
/// A locked keyring asks the user for its password. While it is unlocked, every program of this user can read it.
package struct Keyring: Sendable {
    private let id: [UInt8]
    private let answerSeconds: Int32
    private static let promptSeconds: Int32 = 120

    /// The id is the item's only attribute, and can be read while the keyring is locked.
    package init(id: [UInt8]) { self.init(id: id, answerSeconds: 15) }

    package init(id: [UInt8], answerSeconds: Int32) { (self.id, self.answerSeconds) = (id, answerSeconds) }

    /// Replaces the secret, or else adds it to the default collection. The service has taken it on return.
    package func store(_ secret: SecretKey) throws {
        var bytes = secret.bytes.withBytes { Array($0) }
        defer { bytes.wipe() }
        try perform(.store, &bytes)
    }

    package func secret() throws -> SecretKey {
        var bytes = [UInt8](repeating: 0, count: SecretKey.size)
        defer { bytes.wipe() }
        try perform(.fetch, &bytes)
        guard let secret = SecretKey(copying: bytes) else { throw Self.absence }
        return secret
    }

    /// Removes the secret, if it is there.
    package func remove() throws {
        var unused = [UInt8](repeating: 0, count: SecretKey.size)
        try perform(.remove, &unused)
    }

    private static let absence = PlatformError(.absent, "the keyring does not hold the secret")
    private static let noBus = PlatformError(.unreachable, "the keyring cannot be reached without a session bus")

    private func perform(_ action: coffer_keyring_action, _ secret: inout [UInt8]) throws {
        guard BusAddress.session != nil else { throw Self.noBus }
        switch coffer_keyring_perform(action, id.hex, &secret, answerSeconds, Self.promptSeconds) {
        case .done: return
        case .no_library: throw PlatformError(missing: .keyring)
        case .no_bus: throw Self.noBus
        case .no_service: throw PlatformError(.unreachable, "no keyring is running in this session")
        case .no_answer: throw PlatformError(.unreachable, "the keyring did not answer in time")
        case .locked: throw PlatformError(.refused, "the keyring is locked")
        case .absent: throw Self.absence
        case .malformed: throw PlatformError(.absent, "the keyring holds something else for the secret")
        case .failed:
            throw PlatformError(.other, "the keyring turned the request down, or has no default collection")
        }
    }
}
