import CofferTestSupport
import Testing

@testable import CofferCLI

struct TerminalTests {
    @Test func initShowsThePhraseAndHasWordsConfirmed() throws {
        let shell = try Shell(bare: true)
        let terminal = try Terminal("coffer init \(Shell.cheap)", in: shell)
        try terminal.answer("New passphrase: ", with: "correct horse")
        try terminal.answer("again: ", with: "correct horse")
        try terminal.wait(for: "anyone else.")
        let words = try terminal.wait(for: "Press Enter").split { !$0.isLetter }.map(String.init)
        terminal.type("\n")
        try terminal.answer("Word ", with: "notaword")
        try terminal.wait(for: "That is not word")
        #expect(files(below: shell.scratch["vault"]).isEmpty)
        try terminal.answer("Press Enter", with: "")
        for _ in 0..<3 {
            try terminal.wait(for: "Word ")
            terminal.type(words[try #require(Int(terminal.wait(for: ": "))) - 1].prefix(4).uppercased() + "\n")
        }
        #expect(terminal.finish() == 0 && !terminal.text.contains("correct horse"))
        try shell.run(
            "coffer ls --passphrase-file pass && coffer recover --passphrase-file pass <<< '\(words.joined(separator: " "))'"
        )
    }

    @Test func storedTextCannotSteerTheTerminal() throws {
        let shell = try Shell()
        try shell.run(
            #"printf 'boiler \xc2\x9b2J \e[1m and more ordinary words, enough to be text\n' > $'a\e[2J.txt' && coffer add a*.txt --tag $'\e[31m'"#
        )
        let commands = [
            "ls", "search boiler", "show $id", "cat $id", "tag ls", "ls --csv", "ls --json", "add a*.txt",
            "export --to out",
        ]
        let script =
            "export NO_COLOR=1; id=$(coffer ls | cut -c-8); coffer " + commands.joined(separator: " && coffer ")
        let terminal = try Terminal(script, in: shell)
        #expect(terminal.finish() == 0, "\(terminal.text)")
        #expect(
            terminal.text.contains(#"a\u{1b}[2J"#)
                && !terminal.text.replacing("\r\u{1b}[K", with: "").contains("\u{1b}"))
    }

    @Test func controlCKeepsWhatWasFinishedAndTheSameCommandCarriesOn() throws {
        let shell = try Shell()
        try shell.run(
            "coffer-samples docs >/dev/null && mkdir in && for n in 1 2 3 4 5 6; do (cat docs/house/scan-0042.pdf; echo %$n) > in/$n.pdf; done"
        )
        let terminal = try Terminal("exec coffer add in", in: shell)
        try terminal.wait(for: " left")
        terminal.type("\u{3}")
        #expect(terminal.finish() == 5 && terminal.text.contains("again to carry on"))
        #expect(
            try shell.run("coffer ls --json").array.count == 6
                && shell.run("coffer search boiler --json").array.count < 6)
        #expect(try shell.run("coffer add in >/dev/null && coffer search boiler --json").array.count == 6)
    }

    @Test func purgeAsksFirst() throws {
        let shell = try Shell()
        try shell.run("echo x > a && coffer add a --no-read")
        for (answer, left) in [("", 1), ("y", 0)] {
            let terminal = try Terminal("coffer purge a", in: shell)
            try terminal.answer("[y/N] ", with: answer)
            #expect(try terminal.finish() == left && shell.run("coffer ls --json").array.count == left)
        }
    }

    @Test func everyCommandHasHelpWhoseExamplesParse() throws {
        let shell = try Shell(bare: true)
        for command in Command.all {
            #expect(try shell.run("coffer \(command.name) --help").text.contains(try #require(command.examples.first)))
            // With --help, options are checked and nothing is run.
            for example in command.examples
            where example.hasPrefix("coffer") && !example.contains(where: "<>|".contains) {
                try shell.run("\(example) --help")
            }
        }
    }

    @Test(arguments: [
        ("sea", "search"), ("tag ren", "rename"), ("--vault ls add --no-r", "--no-read"), ("ls --kind pho", "photo"),
    ])
    func completionsWorkInRealShells(typed: String, expected: String) throws {
        let shell = try Shell(bare: true)
        let bash =
            "source <(coffer completions bash); COMP_WORDS=(coffer \(typed)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _coffer; echo ${COMPREPLY[@]}"
        #expect(try shell.run(bash).text == expected + "\n")
        #expect(
            try shell.run("fish -c 'coffer completions fish | source; complete -C \"coffer \(typed)\"'").text.hasPrefix(
                expected))

        try shell.scratch.write(
            ".zshrc", "autoload compinit; compinit -u -D; source <(coffer completions zsh); PS1='ready> '")
        let zsh = try Terminal("zsh -i", in: shell)
        try zsh.wait(for: "ready> ")
        zsh.type("coffer \(typed)\t\u{1}echo got: \n")
        try zsh.wait(
            for: "got: coffer \(typed.split(separator: " ").dropLast().map { $0 + " " }.joined())\(expected)\r\n")
        zsh.type("exit\n")
        #expect(zsh.finish() == 0)
    }
}
