import CofferCrypto
import CofferStore

/// Folders that open with a password of their own, for which the passphrase does not stand in. It is a rule of the
/// program: the folder's items are sealed under the space's keys like any others.
extension Space {
    /// Gives a folder a password, in place of any that it has, which must have been given. It spends a try.
    public func setPassword(_ password: Passphrase, ofFolder folder: String) throws {
        try password.requireUsable()
        let folder = try Label.markable(folder)
        func passwords(under rules: Rules) throws -> Set<Mark> {
            let own: Set<Mark> = rules.policy.folders[folder.folded, default: []].filter(\.isPassword)
            // Otherwise whoever found the space unlocked could shut its user out.
            try rules.require(own.isEmpty ? [.protected] : own, to: "set the password of \"\(folder)\"")
            return own
        }
        _ = try withState { try passwords(under: $0.rules) }
        if let warning = try withState({ try $0.warningOfEmpty(folder: folder) }) { notify(warning) }
        let verifier = try withPublicErrors {
            try Gate(vault: vault).spend()
            return try Verifier(of: password, cost: vault.currentCost())
        }
        try change { transaction in
            let own = try passwords(under: transaction.rules)
            for mark in own.isEmpty ? [.newPassword()] : own {
                let value = Assignment(Field.verifiers[mark.stored], bytes: ByteWriter.encode(verifier.encode))
                try transaction.set(
                    [value] + (own.isEmpty ? [Assignment(.mark(mark, onFolder: folder), true)] : []), on: .space)
            }
            transaction.audit(AuditEvent(.mark, ["as": "password"], hashing: ["folder": folder.folded]))
        }
    }

    /// Takes a folder's password away. It must have been given, unless the space's phrase is.
    public func removePassword(ofFolder folder: String, phrase: RecoveryPhrase? = nil) throws {
        guard phrase.map({ SpaceKeys($0).root == keys.root }) != false else {
            throw CofferError(.locked, "that is not this space's phrase.")
        }
        try change {
            try $0.unmark(folder: folder, lacking: "has no password", asks: phrase == nil, where: \.isPassword)
        }
    }

    /// Opens a folder with its password, for the `protect.time` setting. A wrong one spends a try.
    public func confirm(password: Passphrase, ofFolder folder: String) throws {
        try confirm(password: password, of: Label.markable(folder))
    }

    /// Opens every folder that has this password. Only one that fits none spends a try.
    package func confirm(passwordOfAnyFolder password: Passphrase) throws { try confirm(password: password, of: nil) }

    private func confirm(password: Passphrase, of folder: String?) throws {
        let (verifiers, seconds) = try withState { state in
            let (policy, space) = (try state.rules.policy, try state.index.entry(.space))
            let marks = folder.map(policy.marks(ofFolder:)) ?? Set(policy.folders.values.joined())
            let verifiers = marks.filter(\.isPassword).flatMap { mark in
                // Passwords that were set on two devices at once both work, until one is set again.
                space.facts.filter { $0.field == Field.verifiers[mark.stored].name }.compactMap { fact in
                    (try? ByteReader.decode(fact.value, Verifier.init)).map { (mark: mark, verifier: $0) }
                }
            }
            return (verifiers, policy.seconds)
        }
        guard !verifiers.isEmpty else {
            guard let folder else { return }
            throw CofferError(.notFound, "the folder \"\(folder)\" has no password.")
        }
        try withPublicErrors {
            let entered = try EnteredPassphrase(password, in: vault)
            let fitting = try verifiers.filter { try $0.verifier.accepts(password) }.map(\.mark)
            let wrong = CofferError(
                .locked,
                folder.map { "wrong password for the folder \"\($0)\"." } ?? "wrong password: no folder has it.")
            let isDuress = try Gate(vault: vault).attempt(orThrow: wrong) { round -> Bool? in
                guard round == nil else { return nil }
                return !fitting.isEmpty ? false : (try? entered.find())?.slot.isDuress == true ? true : nil
            }
            guard !isDuress else {
                _ = try vault.open(password)
                throw wrong
            }
            try withState { state in
                for mark in fitting { try storage.clearance.open(mark, seconds: seconds) }
                state.audit(
                    AuditEvent(.confirm, ["by": "password"], hashing: folder.map { ["folder": $0.folded] } ?? [:]))
            }
        }
    }
}

private struct Verifier {
    let cost: PassphraseCost
    let salt: [UInt8]
    let digest: SecretKey

    init(of password: Passphrase, cost: PassphraseCost) throws {
        (self.cost, salt) = (cost, Random.bytes(Argon2id.saltSize))
        digest = try cost.function.stretch(password.bytes, salt: salt)
    }

    init(from reader: inout ByteReader) throws {
        cost = try PassphraseCost(mebibytes: reader.number(), passes: reader.number())
        (salt, digest) = (Array(try reader.raw(Argon2id.saltSize)), try reader.key())
    }

    func encode(to writer: inout ByteWriter) {
        writer.number(cost.mebibytes)
        writer.number(cost.passes)
        writer.raw(salt)
        writer.key(digest)
    }

    func accepts(_ password: Passphrase) throws -> Bool {
        try cost.function.stretch(password.bytes, salt: salt) == digest
    }
}
