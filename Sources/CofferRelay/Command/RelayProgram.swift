import CSystem
import CofferRelayMail
import CofferStore
import Glibc

package enum RelayProgram {
    /// Exits with 2 for wrong usage, and 1 for any other failure.
    package static func main() {
        if CommandLine.arguments.dropFirst() == [Examiner.argument] { Examiner.main() }
        umask(0o077)
        do {
            try systemCall("forbid core dumps of", FilePath("the relay"), coffer_forbid_dumps)
            try run(CommandLine.arguments.dropFirst())
        } catch let error as WrongUsage {
            Log.note("\(error). See: coffer-relay --help")
            exit(2)
        } catch {
            Log.note("\(error)")
            exit(1)
        }
    }

    private static func run(_ words: ArraySlice<String>) throws {
        let command = Command.all.first { $0.name == words.first }
        if words.contains("--help") || words.contains("-h") {
            return try Log.output(command?.help ?? Command.all.map(\.help).joined(separator: "\n\n"))
        }
        if words == ["--version"] { return try Log.output("coffer-relay \(programVersion)") }
        guard let command else {
            throw WrongUsage("the commands are " + Command.all.map(\.name).joined(separator: ", "))
        }
        try command.run(Arguments(words.dropFirst(), for: command))
    }
}
