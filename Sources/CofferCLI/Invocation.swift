import CofferJSON
import CofferKit
import CofferStore
import CofferSync
import Glibc

/// One run of one command: what was typed, and the ways to the vault and the user.
struct Invocation {
    let arguments: Arguments
    let console: Console
    /// While a command holds this, the agent does not lock itself.
    let lease = Shared<Agent.Lease?>(nil)

    var wantsJSON: Bool { arguments.has(.json) }

    func vault() throws -> Vault {
        if let path = arguments.path(.vault) ?? Self.environment("COFFER_VAULT") {
            return Vault(syncingAt: path, surroundings: Self.surroundings)
        }
        let data = Self.environment("XDG_DATA_HOME") ?? Self.environment("HOME").map { $0 / ".local/share" }
        guard let data else { throw CofferError(.invalid, "HOME is not set, so name the vault with --vault.") }
        return Vault(syncingAt: data / "coffer", surroundings: Self.surroundings)
    }

    /// Opens the space by the passphrase's file, else through the agent, else by asking.
    func space() throws -> Space {
        try spaceWithoutAsking() ?? unlock()
    }

    func spaceWithoutAsking() throws -> Space? {
        try passphraseFile == nil ? spaceOfAgent() : unlock()
    }

    func spaceOfAgent() throws -> Space? {
        guard let (space, held) = try Agent(for: vault()).space() else { return nil }
        lease.value = held
        return try attend(space)
    }

    /// Opens the space with the passphrase itself, whether or not the agent is running, and files what was dropped.
    /// For this command alone, the passphrase also counts as given again.
    func unlock() throws -> Space {
        let vault = try vault()
        try vault.requireReadable()
        let space = try attend(vault.unlockConfirmed(passphrase()).space)
        if arguments.command?.filesDrops == true { fileDrops(in: space) }
        return space
    }

    /// Opens the space for something that gives out a secret. An agent does not stand in for the passphrase.
    func confirmedSpace() throws -> (space: Space, confirmation: Space.Confirmation) {
        if passphraseFile == nil, let space = try spaceWithoutAsking() {
            return (space, try confirmPassphrase(in: space, prompt: "Passphrase, to give out a secret: "))
        }
        let vault = try vault()
        try vault.requireReadable()
        let (space, confirmation) = try vault.unlockConfirmed(passphrase())
        return try (attend(space), confirmation)
    }

    @discardableResult
    func confirmPassphrase(in space: Space, prompt: String) throws -> Space.Confirmation {
        guard passphraseFile != nil || Prompt() != nil else {
            throw CofferError(.locked, "this needs the passphrase again. Use a terminal, or give --passphrase-file.")
        }
        return try space.confirm(passphrase(prompt: prompt))
    }

    func attend(_ space: Space) throws -> Space {
        space.askWhenNeeded { try meet($1, in: $0) }
        space.onNotice { [console] in console.say($0) }
        for file in arguments.paths(.folderPasswordFile) {
            try space.confirm(passwordOfAnyFolder: Self.passphrase(consuming: Self.secret(in: file)))
        }
        return space
    }

    /// The items that the operands or `--query` choose, or nil if neither was given.
    ///
    /// - Parameter missingNone: Whether to pass over a protected item would mislead, so that it is asked for instead.
    func chosenItems(in space: Space, inTrash: Bool = false, missingNone: Bool = false) throws -> [Item]? {
        if let query = arguments.text(.query) {
            guard arguments.operands.isEmpty else { throw arguments.misuse("name items or give --query, not both") }
            if missingNone { try space.requireWholeView(for: query) }
            var filter = ItemFilter()
            (filter.query, filter.inTrash) = (query, inTrash)
            let items = try space.items(filter)
            try space.requireComplete()
            guard !items.isEmpty else {
                throw CofferError(.notFound, "no item\(inTrash ? " in the trash" : "") matches \"\(query)\".")
            }
            return items
        }
        guard !arguments.operands.isEmpty else { return nil }
        var seen: Set<Item.ID> = []
        return try arguments.words.map { try space.item(named: $0, preferringTrash: inTrash) }.filter {
            seen.insert($0.id).inserted
        }
    }

    /// For a command that needs items. Usage is checked before a passphrase is asked for.
    func spaceAndItems(inTrash: Bool = false, missingNone: Bool = false) throws -> (Space, [Item]) {
        guard !arguments.operands.isEmpty || arguments.has(.query) else {
            throw arguments.misuse("name at least one item, or give --query")
        }
        let space = try space()
        return (space, try chosenItems(in: space, inTrash: inTrash, missingNone: missingNone) ?? [])
    }

    /// The item that the first operand names.
    func spaceAndItem(preferring kind: Item.Kind) throws -> (Space, Item) {
        let space = try space()
        return (space, try space.item(named: arguments.words[0], preferring: kind))
    }

    /// Throws unless the user agrees, on the terminal or with `--yes`.
    func confirm(_ question: String) throws {
        guard !arguments.has(.yes) else { return }
        guard let terminal = Prompt() else { throw CofferError(.invalid, "\(question) Add --yes to agree.") }
        guard try terminal.agrees(to: question) else { throw CofferError(.failed, "nothing was changed.") }
    }

    /// Runs long work with a progress bar. Ctrl-C then stops it in good order.
    func monitored<Result>(_ work: (Monitor) throws -> Result) rethrows -> Result {
        let bar = ProgressBar(console)
        Interruption.beginCatching()
        defer {
            Interruption.endCatching()
            console.showStatus(nil)
        }
        return try work(Monitor(onProgress: bar.show, isCancelled: { Interruption.isRequested }))
    }

    /// Runs what follows a change that is already made, so that a failure is not taken for "nothing changed".
    func finishing(advice: String = "`coffer sync` carries on.", _ rest: () throws -> Exit) throws -> Exit {
        do {
            return try rest()
        } catch let error as CofferError where Exit(error) == .failed {
            console.say("coffer: \(error)")
            console.say("What was done stays. \(advice)")
            return .partly
        }
    }

    /// The same for a first sync, which must not begin without its cap.
    func finishing(in space: Space, sizeCap: String?, _ rest: () throws -> Exit) throws -> Exit {
        guard let sizeCap else { return try finishing(rest) }
        let command = "coffer config set \(Setting.sizeCap.name) \(sizeCap.filter { $0 != " " })"
        return try finishing(advice: "Run `\(command)`, then `coffer sync`.") {
            try space.set(Setting.sizeCap.name, to: sizeCap)
            return try finishing(rest)
        }
    }

    /// Prints a result as JSON if that was asked for, and otherwise for people.
    func output(_ json: @autoclosure () -> JSON, otherwise text: () throws -> Void) rethrows {
        if wantsJSON { console.print(json()) } else { try text() }
    }

    static func environment(_ name: String) -> FilePath? {
        getenv(name).map { FilePath(cString: $0) }.flatMap { $0.bytes.isEmpty ? nil : $0 }
    }
}
