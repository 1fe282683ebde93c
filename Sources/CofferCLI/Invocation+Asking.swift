import CofferAssist
import CofferKit
import CofferPlatform
import CofferStore

/// Giving a space what it asks for in the middle of a command.
extension Invocation {
    /// A passphrase that this command was given has answered already, so only the terminal is left for that.
    func meet(_ challenge: Challenge, in space: Space) throws {
        console.showStatus(nil)
        if case .password(let folder) = challenge.need {
            return try givePassword(of: folder, to: space, else: challenge.error)
        }
        guard Prompt() != nil else {
            let reveal = challenge.need == .proof ? ", or run `coffer reveal` first" : ""
            throw CofferError(.locked, "\(challenge.error) Use a terminal or --passphrase-file\(reveal).")
        }
        if challenge.need == .proof, tryPAM(in: space) { return }
        try space.confirm(passphrase(prompt: "Passphrase, to \(challenge.purpose.escaped()): "))
    }

    /// If the service fails, the passphrase can still answer.
    func tryPAM(in space: Space) -> Bool {
        do {
            return try space.confirmByPAM()
        } catch {
            console.say("\(CofferError(error))")
            return false
        }
    }

    func givePassword(of folder: String, to space: Space, in file: FilePath? = nil, else missing: CofferError) throws {
        guard
            let bytes = try file.map(Self.secret)
                ?? Prompt()?.askSecret("Password of the folder \"\(folder.escaped())\": ")
        else { throw CofferError(.locked, "\(missing) Use a terminal or --folder-password-file.") }
        try space.confirm(password: Self.passphrase(consuming: bytes), ofFolder: folder)
    }

    /// What a vault takes from a command: its terminal for PAM, and a process that outlives it.
    static var surroundings: Surroundings {
        var surroundings = Surroundings()
        surroundings.converse = { message in
            switch message {
            case .secret(let question): return try? Prompt()?.askSecret(question.escaped())
            case .visible(let question): return (try? Prompt()?.ask(question.escaped())).map { Array($0.utf8) }
            case .notice(let text):
                Console.shared.say(text)
                return []
            }
        }
        surroundings.sweepInBackground = { vault in
            // Nothing may show, and the next passphrase starts it again.
            _ = try? DetachedProcess.start(Program.command(Program.upkeepArgument, for: vault))
        }
        surroundings.didRead = { $0.nameNewItems($1, monitor: $2) }
        return surroundings
    }
}
