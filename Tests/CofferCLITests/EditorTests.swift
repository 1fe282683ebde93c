import CofferKit
import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferCLI

struct EditorTests {
    /// A real editor, set to keep all that it can in HOME.
    struct Hoarder: CustomTestStringConvertible {
        let command: String
        let settings: [String: String]
        /// Keys that search for WORD, put an X in the text, and save. Each step waits for some words on the screen.
        let steps: [(keys: String, shows: String)]
        let quit: String

        var testDescription: String { command }
    }

    static let vimrc = """
        set nocompatible backup undofile swapfile backupdir=~/kept directory=~/kept undodir=~/kept
        set viminfo='9,/9 viminfofile=~/kept/info
        autocmd BufRead,BufWritePre * set undofile backup backupdir=~/kept undodir=~/kept
        """
    static let vimSteps = [("/WORD\ryyddPiX\u{1b}:w\r", "written")]
    static let hoarders = [
        Hoarder(command: "vi", settings: [".vimrc": vimrc], steps: vimSteps, quit: ":q\r"),
        Hoarder(command: "nvim", settings: [".config/nvim/init.vim": vimrc], steps: vimSteps, quit: ":q\r"),
        Hoarder(
            command: "TERM=xterm '/usr/bin/nano' -w",
            settings: [".config/nano/nanorc": "set backup\nset backupdir kept\nset historylog\nbind ^B savefile main"],
            steps: [("\u{17}", "Search"), ("WORD\rX\u{2}", "Wrote")], quit: "\u{18}"),
        Hoarder(
            command: "emacs -nw",
            settings: [
                ".emacs.d/init.el": """
                (setq backup-directory-alist '(("." . "~/kept")) backup-enable-predicate (lambda (name) t)
                      auto-save-file-name-transforms '((".*" "~/kept/" t)) delete-auto-save-files nil
                      savehist-additional-variables '(search-ring) inhibit-startup-screen t)
                (savehist-mode 1)
                """
            ],
            // Ctrl-G reaches every process on the terminal as SIGINT.
            steps: [("\u{7}", "Quit"), ("\u{13}WORD\rX\u{1b}xdo-auto-save\r\u{18}\u{13}", "Wrote")], quit: "\u{18}\u{3}"
        ),
        Hoarder(
            command: "micro",
            settings: [
                ".config/micro/settings.json": #"{"saveundo": true, "permbackup": true, "backupdir": "~/kept"}"#
            ],
            steps: [("\u{6}", "Find"), ("WORD\r\u{5}", ">"), ("goto 1\rX\u{13}", "Saved")], quit: "\u{11}"),
    ]

    private let shell: Shell
    private let word = "zebra" + UUID().uuidString.prefix(8).lowercased()
    private let edit = "DesktopProbe edit note.md <(echo abc) saved"
    /// An editor that saves, says where, and goes on running.
    private let lingering = #"EDITOR='f() { echo new > "$1"; echo "$1" > path; exec sleep 600; }; f'"#
    private let whenReady = "for try in $(seq 600); do [ -s path ] && break; sleep 0.1; done"

    init() throws { shell = try Shell(bare: true) }

    private func saved() throws -> String { try shell.run("cat saved").text }

    /// Edits a file that holds the word, and returns the files that hold it afterwards or while the editor runs.
    private func leaks(from editor: Hoarder, script: String) throws -> Set<Substring> {
        for (name, text) in editor.settings { try shell.scratch.write(name, text + "\n") }
        try shell.run("rm -rf saved kept && mkdir kept")
        let search =
            "find . /tmp /var/tmp -path ./run -prune -o -type f -newer pass ! -name saved -size -999k -print0 2> /dev/null"
            + " | xargs -0 grep -lsF \(word) || true"
        // Run by root, nano looks past HOME.
        let variables = "XDG_CONFIG_HOME=~/.config XDG_DATA_HOME=~/kept EDITOR=\"\(editor.command)\""
        let terminal = try Terminal("stty rows 24 cols 80; export \(variables); \(script)", in: shell)
        try terminal.wait(for: word)
        for step in editor.steps {
            terminal.type(step.keys.replacing("WORD", with: word))
            try terminal.wait(for: step.shows)
        }
        let during = try shell.run(search).text
        terminal.type(editor.quit)
        #expect(terminal.finish() == 0)
        #expect(try saved().contains("X") && !terminal.text.contains("Warning: Coffer"))
        return Set((during + (try shell.run(search).text)).split(separator: "\n"))
    }

    @Test(arguments: hoarders) func noCopyOfTheTextIsLeftWhateverTheSettings(editor: Hoarder) throws {
        #expect(try leaks(from: editor, script: "DesktopProbe edit note.md <(echo \(word)) saved") == [])
        #expect(try shell.run("ls -A run").text == ".keep\n")
        // The same settings do leak when the editor is run directly.
        #expect(try leaks(from: editor, script: "echo \(word) > saved; eval \"$EDITOR saved\"") != [])
        try shell.run("rm -rf saved kept")
    }

    @Test func aScriptEditsWithoutATerminalAndVisualComesFirst() throws {
        #expect(try shell.run("VISUAL='sed -i \"s/a/x y/\"' EDITOR=false \(edit)").errors.isEmpty)
        #expect(try saved() == "x ybc\n")
    }

    @Test func theFileIsPrivateAndInMemoryAndIsRemoved() throws {
        let report = """
            f() { stat -c %a "$1" "${1%/*}"; stat -f -c %T "$1"; echo "$1" > path; mkdir -p "$TMPDIR/a/b"; \
            ln -s "$HOME" "$TMPDIR/a/home"; [ "$TMPDIR $XDG_STATE_HOME $XDG_CACHE_HOME" = "${1%/*} ${1%/*} ${1%/*}" ]; }; f
            """
        #expect(try shell.run("EDITOR='\(report)' DesktopProbe edit ../a/b pass saved").text == "600\n700\ntmpfs\n")
        try shell.run(#"[ ! -e "$(dirname "$(cat path)")" ] && [ ! -e saved ] && [ -e pass ]"#)
    }

    @Test func aFolderOnADiskIsRefused() {
        let disk = FilePath(#filePath).parent
        let error = #expect(throws: CofferError.self) { try MemoryFolder(in: [disk, FilePath("/absent")]) }
        #expect(error?.code == .refused)
    }

    @Test func whatWasSavedOutlivesAFailingEditor() throws {
        try shell.run(#"EDITOR='f() { echo new > "$1"; exit 3; }; f' \#(edit)"#, saying: "status 3")
        #expect(try saved() == "new\n")
        try shell.run("EDITOR=false \(edit)", exits: 1, saying: "nothing was changed")
        try shell.run("EDITOR=absent \(edit)", exits: 1, saying: "was not found")
        try shell.run("EDITOR=rm \(edit)", exits: 1, saying: "removed the file")
        try shell.run(edit, exits: 1, saying: "no terminal")
    }

    @Test(arguments: ["INT", "TERM", "HUP"]) func aSignalStoresWhatWasSavedAndRemovesTheFolder(name: String) throws {
        try shell.run("\(lingering) \(edit) & \(whenReady); kill -\(name) $!; wait $!", exits: 1, saying: "interrupted")
        #expect(try saved() == "new\n")
        try shell.run(#"[ ! -e "$(dirname "$(cat path)")" ]"#)
    }

    @Test func closingTheTerminalStoresWhatWasSaved() throws {
        do {
            let terminal = try Terminal("\(lingering) \(edit); true", in: shell)
            try shell.run(whenReady)
            extendLifetime(terminal)
        }
        try shell.run(#"for try in $(seq 600); do [ -e "$(dirname "$(cat path)")" ] || exit 0; sleep 0.1; done; false"#)
        #expect(try saved() == "new\n")
    }

    @Test func ctrlCIsLeftToTheEditor() throws {
        let editor = "trap 'echo new > \"$1\"; exit' INT; echo > path; while true; do sleep 0.1; done"
        try shell.scratch.write("editor", editor)
        let terminal = try Terminal("EDITOR='true; sh editor' exec \(edit)", in: shell)
        try shell.run(whenReady)
        terminal.type("\u{3}")
        _ = terminal.finish()
        #expect(try saved() == "new\n" && !terminal.text.contains("interrupted"))
    }

    @Test func aTextThatCannotBeStoredIsKeptAndNamed() throws {
        let errors = try shell.run("touch saved; EDITOR='sed -i s/a/x/' \(edit)", exits: 1).errors
        let path = try #require(errors.firstMatch(of: /It is in (\S+),/)?.1)
        #expect(try shell.run("EDITOR=true \(edit); cat \(path); rm -r $(dirname \(path))").text == "xbc\n")
    }

    @Test func theNextRunRemovesWhatAKilledOneLeftButNotWhatIsInUse() throws {
        try shell.run(
            """
            set -e
            EDITOR='f() { echo $$ > editor; echo "$1" > path; exec sleep 600; }; f' \(edit) & first=$!
            \(whenReady)
            EDITOR=true \(edit); [ -e "$(cat path)" ]
            kill -KILL $first $(cat editor); wait $first || true
            EDITOR=true \(edit); [ ! -e "$(dirname "$(cat path)")" ]
            """)
    }

    @Test func editorsThatCannotBeConfinedAreWarnedOf() throws {
        try shell.run("mkdir bin; ln -s /bin/true bin/code; EDITOR='code --wait' \(edit)", saying: "already running")
        let terminal = try Terminal("EDITOR=true \(edit)", in: shell)
        try terminal.wait(for: "cannot keep true from writing backups")
        #expect(terminal.finish() == 0)
    }
}
