import CofferKit
import CofferStore
import Glibc

/// Questions to the user, on the terminal even when input or output is redirected.
struct Prompt {
    private let terminal: File

    /// Nil if there is no terminal.
    init?() {
        guard let stream = [STDIN_FILENO, STDERR_FILENO].first(where: { isatty($0) == 1 }) else { return nil }
        let controlling = open("/dev/tty", O_RDWR | O_CLOEXEC)
        guard controlling >= 0 || stream == STDIN_FILENO else { return nil }
        terminal = File(descriptor: controlling >= 0 ? controlling : dup(stream), path: FilePath("the terminal"))
    }

    func write(_ text: String) throws { try terminal.write(Array(text.utf8)) }

    func ask(_ question: String) throws -> String {
        try write(question)
        return String(decoding: try readLine(), as: UTF8.self)
    }

    func agrees(to question: String) throws -> Bool {
        ["y", "yes"].contains(try ask("\(question.escaped(keepingLayout: true)) [y/N] ").trimmed.lowercased())
    }

    func askSecret(_ question: String) throws -> [UInt8] {
        try restoringTerminal(leaving: "\n") { settings in
            settings.c_lflag &= ~tcflag_t(ECHO)
            tcsetattr(terminal.descriptor, TCSANOW, &settings)
            try write(question)
            return try readLine()
        }
    }

    /// Takes lines until there are twelve words or an empty line. They show as they are typed, and go afterwards.
    func askPhrase() throws -> [UInt8] {
        try onScratchScreen {
            try write("Type the twelve words of your recovery phrase. The first four letters of each will do.\n\n")
            var text = ""
            while text.split(whereSeparator: { !$0.isLetter }).count < 12, case let line = try ask("Words: "),
                !line.isEmpty
            {
                text += line + "\n"
            }
            return Array(text.utf8)
        }
    }

    /// Takes lines for as long as `next` answers one with a question. They show as they are typed, and go afterwards.
    /// So does whatever was pasted after the last one, which the shell would otherwise run and keep in its history.
    func askLines(_ first: String, next: (String) throws -> String?) throws {
        try onScratchScreen {
            defer { tcflush(terminal.descriptor, TCIFLUSH) }
            var question: String? = first
            while let asked = question { question = try next(ask(asked.escaped(keepingLayout: true))) }
        }
    }

    /// Shows a new phrase, and returns when the user has typed three of its words back without seeing it.
    func teach(_ phrase: RecoveryPhrase) throws {
        let rows = phrase.words.numbered.map { "  " + $0 }.joined(separator: "\n")
        try onScratchScreen {
            var note = ""
            while true {
                _ = try ask(
                    """
                    \(note)This is your recovery phrase. Write it on paper, and keep it somewhere safe.
                    It opens the vault if you forget the passphrase, and so it does for anyone else.

                    \(rows)

                    Press Enter when you have written it down.\u{20}
                    """)
                try write(Self.clearScreen + "Type three of the words from your paper.\n\n")
                let wrong = try phrase.words.indices.shuffled().prefix(3).sorted().first {
                    !phrase.hasWord(try ask("Word \($0 + 1): "), at: $0)
                }
                guard let wrong else { return }
                note = Self.clearScreen + "That is not word \(wrong + 1). Check what you wrote.\n\n"
            }
        }
    }

    private static let clearScreen = "\u{1b}[2J\u{1b}[H"

    /// The alternate screen keeps what it shows out of the terminal's scrollback.
    private func onScratchScreen<Result>(_ body: () throws -> Result) throws -> Result {
        try restoringTerminal(leaving: Self.clearScreen + "\u{1b}[?1049l") { _ in
            try write("\u{1b}[?1049h" + Self.clearScreen)
            return try body()
        }
    }

    private func readLine() throws -> [UInt8] {
        var line: [UInt8] = []
        line.reserveCapacity(4096)  // A terminal's longest line, so that growing leaves no copies.
        while true {
            guard let byte = try terminal.read(1).first else { throw CofferError(.failed, "no answer was given.") }
            if byte == 0x0a { return line }
            line.append(byte)
        }
    }

    // Read by a signal handler, and written only while none is installed.
    nonisolated(unsafe) private static var saved: (descriptor: Int32, settings: termios, text: [UInt8]) = (
        -1, termios(), []
    )

    /// Puts the terminal back as it was, also if Ctrl-C ends the process.
    private func restoringTerminal<Result>(leaving text: String, _ body: (inout termios) throws -> Result) throws
        -> Result
    {
        var settings = termios()
        try systemCall("set up", terminal.path) { tcgetattr(terminal.descriptor, &settings) }
        Self.saved = (terminal.descriptor, settings, Array(text.utf8))
        let handlers = [SIGINT, SIGTERM, SIGQUIT].map { number in
            let previous = signal(number) { number in
                Prompt.restore()
                signal(number, SIG_DFL)
                raise(number)
            }
            return (number, previous)
        }
        defer {
            for (number, previous) in handlers { signal(number, previous) }
            Self.restore()
        }
        return try body(&settings)
    }

    private static func restore() {
        var settings = saved.settings
        tcsetattr(saved.descriptor, TCSANOW, &settings)
        _ = Glibc.write(saved.descriptor, saved.text, saved.text.count)
    }
}
