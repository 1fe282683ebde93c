import CofferKit
import CofferStore
import Glibc

/// The user's editor: a line for sh, to which arguments are added as git does.
struct EditorCommand {
    let line: String
    /// Nil if the line is more than one command, so that there is no telling what gets the arguments.
    private let program: String?
    private let kind: EditorKind?

    /// Words that can stand before a program's name.
    private static let preludes: Set = ["env", "exec", "command"]

    /// The editor for a user who has named none.
    static var fallback: String? { ["nano", "vi"].first { Subprocess.locate($0) != nil } }

    static func chosen() throws -> EditorCommand {
        let lines = ["VISUAL", "EDITOR"].compactMap { Invocation.environment($0)?.description }
        if let line = lines.first(where: { !$0.allSatisfy(\.isWhitespace) }) { return EditorCommand(line) }
        guard isatty(STDIN_FILENO) == 1 else {
            throw CofferError(.invalid, "there is no terminal for an editor. Set EDITOR to one that needs none.")
        }
        guard let name = fallback else {
            throw CofferError(.failed, "neither nano nor vi is installed. Set EDITOR to your editor.")
        }
        return EditorCommand(name)
    }

    private init(_ line: String) {
        self.line = line
        program = Self.words(of: line)?.first {
            !$0.contains("=") && !Self.preludes.contains(FilePath($0).lastComponent.description)
        }
        // The file comes first, since `vi` and `editor` are links to one of several.
        let paths = program.map { [Subprocess.locate($0)?.resolved, FilePath($0)] } ?? []
        kind = paths.compactMap { $0.flatMap { EditorKind(program: $0.lastComponent.description) } }.first
    }

    /// A script that runs with no terminal is spared the doubt about editors that are not known.
    var warning: String? {
        switch kind {
        case .handingOff:
            "Warning: \(program ?? line) may hand the file to a program that is already running, which can keep copies "
                + "of it on disk. Unless it waits until you close the file, your changes are not stored."
        case nil where isatty(STDIN_FILENO) == 1:
            "Warning: Coffer cannot keep \(program ?? line) from writing backups to disk, as it can vim, nvim, nano, "
                + "emacs and micro."
        default: nil
        }
    }

    /// - Parameter file: In a folder that the editor may fill.
    func start(on file: FilePath) throws -> Subprocess {
        let folder = file.parent
        // The editor takes the shell's place where it can, so that signals reach it. Otherwise the shell must outlast
        // a Ctrl-C that the editor survives.
        let lead =
            switch Self.words(of: line)?.first {
            case nil, "exec", "command", ":": "trap : INT QUIT; "
            case let first? where first.contains("="): "exec env "
            default: "exec "
            }
        let script = lead + line + " \"$@\""
        let options = try kind?.options(confiningTo: folder) ?? []
        return try Subprocess(
            ["/bin/sh", "-c", script, "sh"].map { FilePath($0) } + options + [file],
            setting: ["TMPDIR": folder, "XDG_STATE_HOME": folder, "XDG_CACHE_HOME": folder])
    }

    /// The words of one simple command, without their quotes. Nil for anything more.
    private static func words(of line: String) -> [String]? {
        var (words, quote, isEscaped) = ([""], Character?.none, false)
        for character in line {
            if isEscaped {
                words[words.count - 1].append(character)
                isEscaped = false
            } else if character == "\\", quote != "'" {
                isEscaped = true
            } else if character == quote || (quote == nil && "'\"".contains(character)) {
                quote = quote == nil ? character : nil
            } else if quote == nil, ";&|()`\n".contains(character) {
                return nil
            } else if quote == nil, character.isWhitespace {
                words.append("")
            } else {
                words[words.count - 1].append(character)
            }
        }
        return words.filter { !$0.isEmpty }
    }
}
