/// The manual page, in roff, made from the table of commands.
enum Manual {
    /// Every variable that `coffer` reads. The packaging refuses a program that reads one which is not here.
    private static let variables = [
        ("COFFER_VAULT", "The vault, unless --vault names one."),
        ("COFFER_PASSPHRASE_FILE", "A file with the passphrase, unless --passphrase-file names one."),
        ("COFFER_WORKER", "The path of coffer-worker, if it is not installed with coffer."),
        ("COFFER_CLIPBOARD_SECONDS", "How long a secret stays on the clipboard, from 1 to the usual 60."),
        ("HOME, XDG_DATA_HOME", "Where the vault normally is."),
        ("XDG_RUNTIME_DIR", "Where the agent listens, and where a note is while it is edited."),
        ("VISUAL, EDITOR", "The editor for notes."),
        ("XDG_CONFIG_HOME, MICRO_CONFIG_HOME", "Where that editor's settings are."),
        ("DISPLAY, WAYLAND_DISPLAY, BROWSER", "Whether there is a clipboard, and a browser to open."),
        ("DBUS_SESSION_BUS_ADDRESS, DBUS_SYSTEM_BUS_ADDRESS", "Where the keyring is, and word of a locked screen."),
        ("TPM2TOOLS_TCTI", "The TPM to move the device secret to, unless --tcti names one."),
        ("TESSDATA_PREFIX", "The folder of OCR languages, instead of the system's."),
        ("PATH", "Where the editor, the clipboard tools and xdg-open are."),
        ("NO_COLOR, TERM", "Whether colour and progress are shown."),
    ]

    private static let exits: [(Exit, String)] = [
        (.done, "Done."), (.failed, "Failed, with nothing changed."), (.usage, "Wrong usage."),
        (.locked, "Locked, or a wrong passphrase, phrase or password."), (.damaged, "Damaged or tampered data."),
        (.partly, "Partly done, or interrupted."), (.refused, "Refused by a mark, a mode or another rule."),
    ]

    private static let processes = [
        (Program.agentArgument, "The agent, which holds the key while the vault is unlocked."),
        (Clipboard.keeperArgument, "Clears the clipboard when a secret's time is up."),
        (Program.upkeepArgument, "Finishes work on the vault's folder after a passphrase has been given."),
    ]

    static var page: String {
        var lines = [
            ".TH COFFER 1 \"\" \"Coffer \(Program.version)\"", ".nh", ".ad l", ".SH NAME",
            #"coffer \- private vault for paperwork, photos, notes and sign-in codes"#,
            ".SH SYNOPSIS", ".B coffer", "COMMAND [OPTIONS]",
            ".SH DESCRIPTION", text(Help.purpose), text(Help.item), ".SH OPTIONS", "Every command takes these.",
        ]
        lines += list(Option.global.map(Help.row))
        for (title, commands) in Command.sections {
            lines += [".SH \(title.uppercased())"] + commands.flatMap(entry)
        }
        lines += [".SH ENVIRONMENT"] + list(variables)
        lines += [".SH EXIT STATUS"] + list(exits.map { ("\($0.rawValue)", $1) })
        lines += [".SH PROCESSES", "Coffer starts itself again with these arguments. They are not for typing."]
        lines += list(processes)
        lines += [".SH SEE ALSO", ".BR coffer\\-reader (1),", ".BR coffer\\-relay (8),"]
        return (lines + ["and the pages in share/doc/coffer."]).joined(separator: "\n")
    }

    private static func entry(for command: Command) -> [String] {
        var lines = [".SS \"\(text(command.usage))\"", text(command.summary + ".")]
        // Indented lines are laid out by hand, and keep their breaks.
        for line in command.details.split(separator: "\n") {
            let indent = line.prefix { $0 == " " }.count
            let words = text(String(line.dropFirst(indent)))
            lines += indent == 0 ? [words] : [".RS \(indent)", words, ".RE"]
        }
        lines += list(command.options.map(Help.row))
        return lines + [".PP", "Examples:", ".RS 2"] + command.examples.flatMap { [text($0), ".br"] } + [".RE"]
    }

    private static func list(_ rows: [(String, String)]) -> [String] {
        rows.flatMap { [".TP", "\\fB\(text($0))\\fR", text($1)] }
    }

    /// Keeps roff from reading text as a request, and from changing the hyphens and quotes that a user would copy.
    private static func text(_ plain: String) -> String {
        let named: [Unicode.Scalar: String] = [
            "\\": #"\e"#, "-": #"\-"#, "'": #"\(aq"#, "\"": #"\(dq"#, "`": #"\(ga"#, "~": #"\(ti"#, "^": #"\(ha"#,
            "…": "...",
        ]
        let parts = plain.unicodeScalars.map { scalar in
            let code = String(scalar.value, radix: 16, uppercase: true)
            let padding = String(repeating: "0", count: max(0, 4 - code.count))
            return named[scalar] ?? (scalar.isASCII ? String(scalar) : "\\[u\(padding)\(code)]")
        }
        return (parts.first?.first == "." ? #"\&"# : "") + parts.joined()
    }
}
