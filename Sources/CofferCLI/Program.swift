import CSystem
import CofferCrypto
import CofferKit
import CofferStore
import CofferSync
import Glibc

/// The `coffer` program: it parses, calls CofferKit and prints.
package enum Program {
    static let version = programVersion
    /// How `unlock` starts the agent. It is not for users, and so not in the table of commands.
    static let agentArgument = "--serve-agent"
    /// How `finishSweep` is started in the background. Other users can see it, so it says no more.
    static let upkeepArgument = "--upkeep"

    /// What starts this program again for one of those.
    static func command(_ argument: String, for vault: Vault) throws -> [FilePath] {
        guard let program = FilePath("/proc/self/exe").resolved, let root = vault.root.resolved else {
            throw CofferError(.failed, "this program cannot find itself in /proc.")
        }
        return [program, FilePath(argument), root]
    }

    package static func main() -> Never {
        openStandardStreams()
        signal(SIGXFSZ, SIG_IGN)  // A limit on file size is then an error like a full disk.
        let arguments = (1..<max(1, Int(CommandLine.argc))).compactMap { CommandLine.unsafeArgv[$0] }.map {
            FilePath(cString: $0)
        }
        if arguments.count == 2, arguments[0].description == agentArgument {
            Agent.serve(Vault(syncingAt: arguments[1]))
        }
        if arguments.count == 2, arguments[0].description == Clipboard.keeperArgument {
            Clipboard.keep(for: Vault(at: arguments[1]))
        }
        if arguments.count == 2, arguments[0].description == upkeepArgument {
            exit(coffer_forbid_dumps() == 0 && (try? Vault(at: arguments[1]).finishSweep()) != nil ? 0 : 1)
        }
        OpenSSL.keepUntilExit()
        exit(run(arguments).rawValue)
    }

    private static func run(_ arguments: [FilePath]) -> Exit {
        let console = Console.shared
        do {
            guard coffer_forbid_dumps() == 0 else { throw CofferError(.failed, "core dumps could not be turned off.") }
            let outcome = Result { try dispatch(arguments, console) }
            try console.flush()
            return try outcome.get()
        } catch {
            let error = CofferError(error)
            console.say("coffer: \(error)")
            return Exit(error)
        }
    }

    private static func dispatch(_ words: [FilePath], _ console: Console) throws -> Exit {
        let arguments = try Arguments(words, commands: Command.all)
        if arguments.has(.version) {
            console.print("coffer \(version)")
        } else if arguments.has(.help) {
            console.print(arguments.command.map(Help.page) ?? Help.overview(of: arguments.group))
        } else if let command = arguments.command {
            let invocation = Invocation(arguments: arguments, console: console)
            defer { extendLifetime(invocation) }
            return try command.run(invocation)
        } else {
            console.say(Help.overview(of: arguments.group))
            return .usage
        }
        return .done
    }

    /// Were one closed, a file of the vault could take its number and be sent what was meant for the user.
    private static func openStandardStreams() {
        for descriptor in STDIN_FILENO...STDERR_FILENO where fcntl(descriptor, F_GETFD) < 0 {
            if open("/dev/null", O_RDONLY) != descriptor { exit(Exit.failed.rawValue) }
        }
    }
}
