import CofferJSON
import CofferKit
import CofferStore

extension Option {
    static let memory = Option(
        "kdf-memory", "MIB", "Memory for one try of the passphrase: 64 to 4096, normally 256")
    static let passes = Option("kdf-passes", "N", "Passes over that memory: 2 to 16, normally 3")
    fileprivate static let idle = Option(
        "idle", "TIME", "Lock after this long without use, instead of the lock.idle setting")
}

/// Making a vault, and the ways into it.
extension Command {
    static let initialise = Command(
        name: "init", summary: "Make a new vault",
        details: """
            Shows a recovery phrase of twelve words, once. With those words and the vault's folder,
            everything can be got back. Without them or the passphrase, nothing can.
            """,
        options: [.newPassphraseFile, .memory, .passes],
        examples: [
            "coffer init", "coffer init --vault /media/usb/vault", "coffer init --passphrase-file secret --json",
        ]
    ) { call in
        let (vault, cost) = (try call.vault(), try call.cost(from: .standard) ?? .standard)
        try vault.requireRoomForNewVault()
        let passphrase = try call.newPassphrase(orCurrentFile: true)
        let phrase = RecoveryPhrase.random()
        try call.handOver(phrase, with: [("vault", JSON(vault.path))])
        _ = try vault.create(phrase: phrase, passphrase: passphrase, cost: cost)
        call.console.say("Made a vault at \(vault.path).")
        call.console.say("Next: `coffer unlock`, then `coffer add FOLDER`.")
        return .done
    }

    static let unlock = Command(
        name: "unlock", summary: "Give the passphrase once, for the commands that follow",
        details:
            "Starts an agent that holds the key for your commands, until it is idle, the screen locks, the\nmachine sleeps or you run `coffer lock`. The passphrase alone decides which space opens.",
        options: [.idle], examples: ["coffer unlock", "coffer unlock --idle 2h"]
    ) { call in
        let given = try call.arguments.text(.idle).map(Setting.idleTime.checked)
        let (idle, seconds) = try call.startAgent(holding: call.unlock(), idle: given)
        call.output(["locked": JSON(false), "idle_seconds": JSON(seconds)]) {
            call.console.say("Unlocked, until \(idle) without use or `coffer lock`.")
        }
        return .done
    }

    static let lock = Command(
        name: "lock", summary: "Make the agent forget the key, and end every open view", examples: ["coffer lock"]
    ) {
        call in
        let vault = try call.vault()
        let agent = Result { try Agent(for: vault).lock() }
        if (try? ClipboardSocket.clear(for: vault)) != true {
            call.console.say("Warning: the clipboard could not be cleared, and may still hold a secret.")
        }
        let wasUnlocked = try agent.get()
        call.output(["locked": JSON(true)]) { call.console.say(wasUnlocked ? "Locked." : "It was locked already.") }
        return .done
    }

    static let passphrase = Command(
        name: "passphrase", summary: "Change the passphrase",
        details:
            "The recovery phrase stays the same. A copy of the vault made earlier still opens with the old passphrase.",
        options: [.newPassphraseFile, .memory, .passes],
        examples: ["coffer passphrase", "coffer passphrase --kdf-memory 1024"]
    ) { call in
        let vault = try call.vault()
        let cost = try call.cost(from: vault.currentCost())
        let old = try call.passphrase(prompt: "Current passphrase: ")
        try vault.changePassphrase(from: old, to: call.newPassphrase(orCurrentFile: false), cost: cost)
        call.output(["changed": JSON(true)]) { call.console.say("The passphrase is changed.") }
        try vault.warningOfFewTries().map { call.console.say($0) }
        return .done
    }

}

extension Invocation {
    /// Returns how long the agent may be idle, as the user wrote it and in seconds.
    func startAgent(holding space: Space, idle given: String?) throws -> (String, Int) {
        let idle = try given ?? space.settings()[Setting.idleTime.name] ?? Setting.idleTime.standard
        let seconds = Setting.seconds(in: idle) ?? 1
        try Agent(for: space.vault).start(
            holding: space, idleSeconds: seconds, command: Program.command(Program.agentArgument, for: space.vault))
        return (idle, seconds)
    }

    /// Gives the user a new phrase before anything depends on it: on a terminal with a check, and otherwise as output.
    func handOver(_ phrase: RecoveryPhrase, with extra: [(String, JSON)] = []) throws {
        if console.isTerminal, !wantsJSON, !arguments.has(.yes), let terminal = Prompt() {
            return try terminal.teach(phrase)
        }
        console.say("Write down this recovery phrase. It opens everything:")
        let words = phrase.words.joined(separator: " ")
        output(.object([("phrase", JSON(words))] + extra)) { console.print(words) }
        try console.flush()
    }

    func cost(from standard: PassphraseCost) throws -> PassphraseCost? {
        let (memory, passes) = (try arguments.count(.memory), try arguments.count(.passes))
        guard memory != nil || passes != nil else { return nil }
        return try PassphraseCost(mebibytes: memory ?? standard.mebibytes, passes: passes ?? standard.passes)
    }
}
