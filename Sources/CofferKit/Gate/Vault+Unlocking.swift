import CofferPlatform
import CofferStore

extension Vault {
    static let wrongPassphrase = CofferError(
        .locked, "wrong passphrase. If it is forgotten, run `coffer recover` with your twelve words.")

    /// Opens the space that the passphrase belongs to. A wrong one spends one of the vault's five tries.
    ///
    /// Protected items stay closed: see `Space.confirm`.
    public func unlock(_ passphrase: Passphrase) throws -> Space {
        try withPublicErrors { try admit(passphrase).space }
    }

    /// Opens a space and gives its phrase too, which the agent cannot. The travel mode refuses that.
    public func unlockWithPhrase(_ passphrase: Passphrase) throws -> (space: Space, phrase: RecoveryPhrase) {
        try withPublicErrors {
            let (space, opened) = try admit(passphrase)
            _ = try space.didConfirm()
            return try space.lettingOut(AuditEvent(.phrase)) { _ in (space, opened.phrase) }
        }
    }

    /// The one way into a space for a passphrase.
    func admit(_ passphrase: Passphrase) throws -> (space: Space, opened: OpenedSlot) {
        var (opened, secret, newest) = try open(passphrase)
        let space = Space(vault: self, keys: opened.keys)
        let settings = try DeviceRules(of: opened.keys, in: self)
        try settings.requireTrustedNetwork(in: self)
        if settings.mode >= .travel, let service = settings.pamService {
            try authenticate(with: service, of: space)
        }
        if settings.isDamaged { space.notify("Warning: the mode and the trusted networks could not be checked.") }
        if opened.file.name != newest.name {
            do {
                opened = try move(opened, to: newest)
            } catch {
                space.notify("The slot could not be moved to the vault's newest cost: \(CofferError(error))")
            }
        }
        // Whatever keeps the state from being read is reported by the first use of the space.
        guard (try? space.withState { $0.audit(AuditEvent(.unlock)) }) != nil, opened.record?.isFirst == true else {
            return (space, opened)
        }
        do {
            if !settings.isDamaged {
                try whileLocked { try Camera(vault: self).publish(settings.camera, under: secret) }
            }
            try FailedTries(vault: self).report(to: space)
        } catch {
            space.notify("Warning: failed tries could not be recorded: \(CofferError(error))")
        }
        return (space, opened)
    }

    /// Passes the gate, and does what a duress passphrase calls for before anything shows.
    ///
    /// - Parameter keys: The only space whose passphrase is right. Any space's duress passphrase still acts.
    func open(_ passphrase: Passphrase, of keys: SpaceKeys? = nil) throws -> (
        opened: OpenedSlot, secret: DeviceSecret, newest: LocalFile
    ) {
        var entered = try EnteredPassphrase(passphrase, in: self)
        var secret = entered.secret
        defer { Sweep(under: secret, in: self).resume() }
        let found = try Gate(vault: self).attempt(orThrow: Self.wrongPassphrase) { round -> OpenedSlot? in
            try entered.renewSecret()
            secret = entered.secret
            guard let found = try entered.find(), round == nil || round == found.record?.recoveredIn else { return nil }
            if found.slot.isDuress { return try Takeover(vault: self).begin(found, entered, secret: &secret) }
            guard keys == nil || keys?.root == found.keys.root else { return nil }
            // To refuse a hidden space in any other words would show that it exists.
            let isShown =
                try found.record?.isFirst != false || DeviceRules(of: found.keys, in: self).trustsNetwork(in: self)
            return isShown ? found : nil
        }
        let opened = try Takeover(vault: self).finishIfBegun(found)
        guard keys == nil || keys?.root == opened.keys.root else { throw Self.wrongPassphrase }
        return (opened, secret, entered.newest(under: secret))
    }

    /// Asks a PAM service, such as one for a fingerprint or a security key.
    func authenticate(with service: String, of space: Space) throws {
        do {
            try PAM.authenticate(service: service, converse: surroundings.converse)
        } catch let error as PlatformError {
            try? space.withState { $0.audit(AuditEvent(.failedTry, ["by": "pam"])) }
            throw CofferError(.locked, "the PAM service \(service) did not let you in: \(error).")
        }
    }
}
