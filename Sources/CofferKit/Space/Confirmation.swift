import CofferCrypto

/// Shows that a space's passphrase has just been given, which is what giving out a secret takes. It lasts 5 minutes.
///
/// It is a rule of the program, and not cryptography: whoever has the open space has its keys.
public struct Confirmation: Sendable {
    /// Made only by checking a confirmation against its space.
    struct Proof: Equatable {
        fileprivate init() {}
    }

    static let lifeMilliseconds = 300_000

    fileprivate let key: SecretKey
    fileprivate let uptime: Int
}

extension Vault {
    /// Opens a space as `unlock` does, with the confirmation that this gives.
    public func unlockConfirmed(_ passphrase: Passphrase) throws -> (space: Space, confirmation: Confirmation) {
        let space = try unlock(passphrase)
        return (space, Confirmation(key: space.keys.root, uptime: surroundings.uptime()))
    }
}

extension Space {
    /// Asks again. Another space's passphrase is as wrong as any other.
    public func confirm(_ passphrase: Passphrase) throws -> Confirmation {
        let confirmation = try vault.unlockConfirmed(passphrase).confirmation
        guard confirmation.key == keys.root else { throw Vault.wrongPassphrase }
        return confirmation
    }

    func wayOut(with confirmation: Confirmation) throws -> WayOut {
        let age = vault.surroundings.uptime() - confirmation.uptime
        guard confirmation.key == keys.root, age <= Confirmation.lifeMilliseconds else {
            throw CofferError(.locked, "the passphrase is needed again.")
        }
        return .confirmed(Confirmation.Proof())
    }
}
