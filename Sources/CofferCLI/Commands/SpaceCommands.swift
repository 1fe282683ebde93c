import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let otherPassphraseFile = Option(
        newPassphraseFile.name, "FILE", "Take the other space's passphrase from a file", completion: .files)
    fileprivate static let duressFile = Option(
        newPassphraseFile.name, "FILE", "Take the duress passphrase from a file", completion: .files)
}

/// Hidden spaces, and the passphrase that erases them.
extension Command {
    static let hidingCommands = [spaceCreate, spaceErase, move, filler, duressSet, duressTest, duressRemove]

    private static let spaceCreate = Command(
        name: "space create", summary: "Make a hidden space, with a passphrase and a phrase of its own",
        details: """
            The passphrase alone decides which space opens, and nothing lists them. A hidden space is
            deniable only within the volume of the vault's filler, only with remotes of its own, and not to
            someone who studies file times or sees the disk twice.
            """,
        options: [.newPassphraseFile], examples: ["coffer space create"]
    ) { call in
        let space = try call.space()
        let (passphrase, phrase) = (try call.newPassphrase(orCurrentFile: false), RecoveryPhrase.random())
        _ = try space.createSpace(phrase: phrase, passphrase: passphrase) { try call.handOver(phrase) }
        call.console.say(
            """
            Made a hidden space. `coffer unlock` with its passphrase opens it.
            Beyond a few megabytes its files stand out: `coffer filler SIZE` gives them more cover.
            Give it remotes of its own. File times, or two looks at the disk, can still give it away.
            """)
        try space.vault.warningOfFewTries().map { call.console.say($0) }
        return .done
    }

    private static let spaceErase = Command(
        name: "space erase", summary: "Delete the open space from this device",
        details: "Its remotes and other devices keep it, and `coffer recover --from` brings it back from a remote.",
        filesDrops: false, examples: ["coffer space erase"]
    ) { call in
        let space = try call.space()
        let (status, unsynced, dropped) = (try space.status(), try space.unsyncedItems(), try space.waitingDrops())
        if unsynced + dropped > 0 {
            let files = dropped == 0 ? "" : " and \(counted(dropped, "dropped file"))"
            call.console.say(
                "Warning: \(counted(unsynced, "item"))\(files) that no remote has in full would be lost for good.")
        }
        let count = status.items + status.trashed
        if unsynced < count {
            call.console.say(
                "What remotes have is known from the last sync. `coffer verify --remote NAME` checks one now.")
        }
        try call.confirm("Erase this space, with its \(counted(count, "item")), from this device?")
        try space.erase()
        _ = try? ClipboardSocket.clear(for: space.vault)
        call.output(["erased": JSON(true), "items": JSON(count), "unsynced": JSON(unsynced)]) {}
        call.console.say("Erased. The vault's folder stays.")
        return .done
    }

    private static let move = Command(
        name: "move", operands: "ITEM…", summary: "Move items to another space of this vault",
        details: """
            The other space's passphrase says which. The items are sealed again there, and then purged
            here. Backups of this space, and its remotes until they sync, still have them.
            """,
        options: [.otherPassphraseFile, .query],
        examples: ["coffer move passport", "coffer move --query folder:Private"]
    ) { call in
        guard call.arguments.has(.otherPassphraseFile) || Prompt() != nil else {
            throw call.arguments.misuse(
                "with no terminal, give the other space's passphrase with --new-passphrase-file")
        }
        let (space, items) = try call.spaceAndItems(missingNone: true)
        let other = try space.vault.unlock(call.secondPassphrase(prompt: "Passphrase of the space to move to: "))
        other.onNotice(call.console.say)
        let report = try call.monitored { try space.move(items.map(\.id), to: other, monitor: $0) }
        _ = call.report(report.purged) { "Moved \($0)." }
        guard let reason = report.unfinished else { return .done }
        call.console.say("Not finished: \(reason)")
        return .partly
    }

    private static let filler = Command(
        name: "filler", operands: "SIZE", summary: "Add random files, as cover for a hidden space",
        details: """
            It adds from SIZE to half as much again. Nothing records which files they are, so they can
            never be removed. Add several times what a hidden space is to hold.
            """,
        examples: ["coffer filler 500MB"]
    ) { call in
        guard let bytes = Setting.bytes(in: call.arguments.words[0]) else {
            throw call.arguments.misuse("SIZE is such as 200MB or 2GB")
        }
        let space = try call.space()
        try call.monitored { try space.addFiller(bytes: bytes, monitor: $0) }
        call.output(["added": JSON(true)]) { call.console.say("Added the filler.") }
        return .done
    }

    private static let duressSet = Command(
        name: "duress set", summary: "Give a space a second passphrase that erases every other space",
        details: """
            Given at any prompt, it opens this space like any unlock, becomes its only passphrase, and erases
            every other space on this device. Remotes are untouched. Copies of the vault's folder that were
            made earlier are beyond it. It asks for the ordinary passphrase even when the vault is unlocked.
            """,
        options: [.duressFile], examples: ["coffer duress set"]
    ) { call in
        let (vault, passphrase) = try call.ordinaryPassphrase(beforeAnother: true)
        try vault.setDuress(passphrase, to: call.newPassphrase(orCurrentFile: false, called: "Duress passphrase"))
        call.output(["set": JSON(true)]) {}
        call.console.say(
            """
            The duress passphrase is set. Typing it anywhere but at the second prompt of `coffer duress test`
            erases every other space on this device, and only their remotes and phrases bring them back.
            Copies of the vault's folder that were made earlier are beyond it.
            """)
        try vault.warningOfFewTries().map { call.console.say($0) }
        return .done
    }

    private static let duressTest = Command(
        name: "duress test", summary: "Check the duress passphrase, and erase nothing",
        details: """
            It asks first for the ORDINARY passphrase, and then for the one to test. At that first prompt, or
            in --passphrase-file, the duress passphrase erases as it does anywhere. It exits with 3 if the
            one tested is not this space's duress passphrase.
            """,
        options: [.duressFile], examples: ["coffer duress test"]
    ) { call in
        let (vault, passphrase) = try call.ordinaryPassphrase(beforeAnother: true)
        let isDuress = try vault.testDuress(
            passphrase, candidate: call.secondPassphrase(prompt: "Duress passphrase to test: "))
        call.output(["duress": JSON(isDuress)]) {}
        call.console.say("That is\(isDuress ? "" : " not") this space's duress passphrase. Nothing was erased.")
        try vault.warningOfFewTries().map { call.console.say($0) }
        return isDuress ? .done : .locked
    }

    private static let duressRemove = Command(
        name: "duress remove", summary: "Leave a space without a duress passphrase",
        details: "It says the same whether or not there was one.", examples: ["coffer duress remove"]
    ) { call in
        let (vault, passphrase) = try call.ordinaryPassphrase(beforeAnother: false)
        try vault.removeDuress(passphrase)
        call.output(["set": JSON(false)]) { call.console.say("This space has no duress passphrase now.") }
        return .done
    }
}

extension Invocation {
    /// Usage is checked first, so that a duress passphrase given in the wrong file does not get as far as being used.
    fileprivate func ordinaryPassphrase(beforeAnother: Bool) throws -> (Vault, Passphrase) {
        guard !beforeAnother || arguments.has(.duressFile) || Prompt() != nil && passphraseFile == nil else {
            throw arguments.misuse(
                "give the ordinary passphrase with --passphrase-file, and the duress one with --new-passphrase-file")
        }
        let vault = try vault()
        try vault.requireReadable()
        guard passphraseFile != nil || Prompt() != nil else {
            throw CofferError(.locked, "this needs the passphrase again. Use a terminal, or give --passphrase-file.")
        }
        return (vault, try passphrase(prompt: "Ordinary passphrase (NOT the duress one): "))
    }

    fileprivate func secondPassphrase(prompt: String) throws -> Passphrase {
        Self.passphrase(
            consuming: try arguments.path(.newPassphraseFile).map(Self.secret) ?? Prompt()?.askSecret(prompt) ?? [])
    }
}
