import CofferCrypto

extension Space {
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
}

extension Vault {
    /// Opens a space as `unlock` does, and counts the passphrase as given again too.
    public func unlockConfirmed(_ passphrase: Passphrase) throws -> (space: Space, confirmation: Space.Confirmation) {
        let space = try unlock(passphrase)
        return (space, try space.didConfirm())
    }
}

/// Asking again. A method that needs one of these throws `locked`, having changed nothing.
extension Space {
    /// Takes the passphrase again. Another space's is as wrong as any other.
    ///
    /// For the `protect.time` setting, that opens protected items, and allows one action that needs the passphrase
    /// itself: loosening a setting, or an export in the `away` mode.
    @discardableResult
    public func confirm(_ passphrase: Passphrase) throws -> Space.Confirmation {
        try requireOwn(passphrase)
        try withState { $0.audit(AuditEvent(.confirm, ["by": "passphrase"])) }
        return try didConfirm()
    }

    /// Opens protected items through the PAM service of the `device.pam` setting. Returns false if there is none.
    package func confirmByPAM() throws -> Bool {
        guard let service = try withState({ try $0.rules.device.pamService }) else { return false }
        try vault.authenticate(with: service, of: self)
        try withState { state in
            try storage.clearance.open(.protected, seconds: state.rules.policy.seconds)
            state.audit(AuditEvent(.confirm, ["by": "pam"]))
        }
        return true
    }

    /// Throws unless it is this space's passphrase. It opens nothing.
    package func requireOwn(_ passphrase: Passphrase) throws {
        _ = try withPublicErrors { try vault.open(passphrase, of: keys) }
    }

    /// For a program that keeps a confirmation between requests: it ends when protected items close.
    package func stillCounting(_ confirmation: Space.Confirmation?) throws -> Space.Confirmation {
        guard let confirmation, (try? proof(from: confirmation)) != nil,
            try withPublicErrors({ try storage.clearance.openMarks().contains(.protected) })
        else { throw Challenge(need: .passphrase, purpose: "give out a secret").error }
        return confirmation
    }

    func didConfirm() throws -> Space.Confirmation {
        // Whatever keeps the state from being read is reported by the next use of the space.
        let seconds = (try? withState { try $0.rules.policy.seconds }) ?? 1
        try withPublicErrors {
            try vault.whileLocked { try storage.clearance.open(.protected, seconds: seconds, byPassphrase: true) }
        }
        return Space.Confirmation(key: keys.root, uptime: vault.surroundings.uptime())
    }

    func proof(from confirmation: Space.Confirmation) throws -> Space.Confirmation.Proof {
        let age = vault.surroundings.uptime() - confirmation.uptime
        guard confirmation.key == keys.root, age <= Space.Confirmation.lifeMilliseconds else {
            throw CofferError(.locked, "the passphrase is needed again.")
        }
        return Space.Confirmation.Proof()
    }
}
