import CofferCrypto
import CofferStore

/// The one gate for every passphrase and folder password. It is a rule of the program: whoever can copy the vault's
/// folder and its device secret can guess without it.
struct Gate {
    static let fileName = "tries"

    let vault: Vault

    /// Looks at an entry, and spends a try if it opens nothing.
    ///
    /// - Parameter look: Gives nil for a wrong entry. With an empty bucket it is handed the round, and may then accept
    ///   only a space that was recovered in that round.
    func attempt<Value>(orThrow wrong: CofferError, _ look: (_ round: Identifier<Tries>?) throws -> Value?) throws
        -> Value
    {
        let (value, refusal) = try vault.whileLocked { () -> (Value?, CofferError?) in
            let (stored, present) = try read()
            let refusal = self.refusal(by: present)
            if let value = try refusal == nil ? look(nil) : (try? look(present.round)) {
                // What has dripped in is kept against a restart. On a read-only disk it only has to drip in again.
                if present != stored { try? write(present) }
                return (value, nil)
            }
            try write(spending(present, asFailure: true))
            return (nil, refusal)
        }
        if let value { return value }
        if let refusal { throw refusal }
        FailedTries(vault: vault).record()
        throw wrong
    }

    /// Spends a try on setting or testing a passphrase, since the answer tells whether it opens something.
    ///
    /// - Parameter phrase: Whose recovery phrase has been shown, if any. That gets past an empty bucket: the first space's
    ///   always, and any other five times, since whoever is at the keyboard can bring a space of their own.
    @discardableResult
    func spend(withPhraseOf phrase: PhraseOwner? = nil) throws -> Identifier<Tries> {
        try vault.whileLocked {
            var present = try read().present
            if phrase != .first, let refusal = refusal(by: present) {
                guard phrase == .another else { throw refusal }
                guard present.passes < Tries.most else {
                    let wait = counted(present.minutesToNext(uptime: clock.uptime), "minute")
                    throw CofferError(
                        .locked, "too many tries. Try again in \(wait), or recover into an empty folder with --vault.")
                }
                present.pass()
            }
            try write(spending(present, asFailure: false))
            return present.round
        }
    }

    /// Nil while a wrong passphrase would still leave a try.
    func shortage() throws -> String? {
        let tries = try vault.whileLocked { try read().present }
        guard tries.left <= 1 else { return nil }
        let wait = counted(tries.minutesToNext(uptime: clock.uptime), "minute")
        return "Warning: setting or testing a passphrase uses a try, and "
            + (tries.left == 1
                ? "only one is left. The next comes back in \(wait)."
                : "none is left. For \(wait) every passphrase is refused, a duress one too.")
    }

    enum PhraseOwner {
        case first, another

        init(_ keys: SpaceKeys, in vault: Vault) throws {
            self =
                try SlotRecord.read(for: keys, in: vault)?.isFirst ?? vault.isFirstOrHasNone(keys) ? .first : .another
        }
    }

    /// Gives a new vault a full bucket. The caller holds the lock.
    func begin() throws { try write(Tries(), to: path) }

    private var path: FilePath { vault.root / Self.fileName }
    private var clock: (bootID: [UInt8], uptime: Int) { (vault.surroundings.bootID(), vault.surroundings.uptime()) }

    private func spending(_ tries: Tries, asFailure: Bool) -> Tries {
        var tries = tries
        tries.spend(asFailure: asFailure, bootID: clock.bootID, uptime: clock.uptime)
        return tries
    }

    private func refusal(by tries: Tries) -> CofferError? {
        guard tries.left == 0 else { return nil }
        let wait = counted(tries.minutesToNext(uptime: clock.uptime), "minute")
        return CofferError(
            .locked, "too many tries. Try again in \(wait), or run `coffer recover` with your twelve words.")
    }

    private func read() throws -> (stored: Tries?, present: Tries) {
        var stored: Tries?
        for place in [try standIn(creating: false), path].compactMap({ $0 }) where stored == nil {
            let bytes = try ignoringDamage { try vault.disk.contents(of: place, limit: 4096) } ?? []
            let value = Array(bytes.dropLast(SHA256.size))
            if bytes == value + SHA256.hash(value) { stored = try? ByteReader.decode(value, Tries.init) }
        }
        let (bootID, uptime) = clock
        return (stored, stored?.refilled(bootID: bootID, uptime: uptime) ?? .last(bootID: bootID, uptime: uptime))
    }

    /// A full or read-only disk must not give tries for nothing, so the count then goes on in memory.
    private func write(_ tries: Tries) throws {
        do {
            try write(tries, to: path)
            if let standIn = try standIn(creating: false) { try Disk.real.remove(standIn) }
        } catch let error as SystemError {
            guard let standIn = try standIn(creating: true) else { throw error }
            try write(tries, to: standIn, on: .real)
        }
    }

    private func write(_ tries: Tries, to place: FilePath, on disk: Disk? = nil) throws {
        let value = ByteWriter.encode(tries.encode)
        try StagedFile.write(value + SHA256.hash(value), to: place, replacing: true, on: disk ?? vault.disk)
    }

    private func standIn(creating: Bool) throws -> FilePath? {
        try RuntimeFolder.inMemory(creating: creating).map {
            $0 / "t\(try RuntimeFolder.prefix(for: vault))\(try vault.header().shortName.hex)"
        }
    }
}
