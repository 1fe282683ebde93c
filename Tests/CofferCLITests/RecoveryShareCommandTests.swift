import CofferKit
import CofferStore
import CofferTestSupport
import Foundation
import Testing

struct RecoveryShareCommandTests {
    let split = "coffer recovery split --passphrase-file pass"

    func phrase(of shell: Shell) throws -> RecoveryPhrase {
        let shown = try shell.run("coffer recovery show --passphrase-file pass --json")
        return try RecoveryPhrase(typed: #require(shown.object["phrase"] as? String))
    }

    func line(_ phrase: RecoveryPhrase) -> String { phrase.words.joined(separator: " ") + "\n" }

    func shares(of phrase: RecoveryPhrase, _ threshold: Int, _ count: Int) throws -> [String] {
        try phrase.split(threshold: threshold, count: count).map { $0.words.joined(separator: " ") }
    }

    @Test func printedSheetsSetANewPassphrase() throws {
        let shell = try Shell()
        let sheets = try shell.run("\(split) -k 2 -n 3 | tee all").text.split(separator: "\u{c}")
        try #require(sheets.count == 3 && sheets[2].hasPrefix("Coffer recovery share 3 of 3"))
        try shell.scratch.write("a", String(sheets[0]))
        try shell.scratch.write("c", #require(sheets[2].replacing("\n", with: "\r\n").data(using: .utf16)))
        let whole = try shell.run("coffer recovery combine < all")
        #expect(try whole.text == line(phrase(of: shell)) && whole.errors.isEmpty)
        try shell.run("coffer recovery combine a", exits: 3, saying: "1 more share is needed")
        try shell.run(
            "echo new > new && coffer recovery combine c a | coffer recover --new-passphrase-file new && coffer ls --passphrase-file new"
        )
    }

    @Test func writtenSheetsArePrivateAndScan() throws {
        let shell = try Shell()
        let expected = line(try phrase(of: shell))
        let made = try shell.run("\(split) --threshold 2 --shares=3 --to out --json").object
        let shares = try #require(made["shares"] as? [String])
        #expect(
            made["threshold"] as? Int == 2 && made["files"] as? [String] == (1...3).map { "out/share-\($0)-of-3.pdf" })
        #expect(try shell.run("stat -c %a out/*").text == "600\n600\n600\n")
        try shell.run("qpdf --check out/share-1* && pdftoppm -r 100 -jpeg -singlefile out/share-2* photo")
        #expect(try shell.run("zbarimg -q --raw photo.jpg").text == shares[1] + "\n")
        for files in ["photo.jpg out/share-3*", "<(pdftotext out/share-1* -) <(pdftotext -layout out/share-2* -)"] {
            let outcome = try shell.run("coffer recovery combine --vault absent \(files)")
            #expect(outcome.text == expected && outcome.errors.isEmpty)
        }
        try shell.run("convert -size 99x99 xc:white blank.png")
        try shell.run("coffer recovery combine photo.jpg blank.png", exits: 3, saying: "made out in blank.png")
    }

    @Test func noSheetIsWrittenUnlessAllCanBe() throws {
        let shell = try Shell()
        try shell.scratch.write("out/share-3-of-3.pdf", "mine")
        try shell.run("\(split) -k2 -n3 --to out", exits: 1, saying: "exists already")
        #expect(try snapshot(of: shell.scratch["out"]) == ["share-3-of-3.pdf": Array("mine".utf8)])
        try shell.run("\(split) -k=2 -n=3 --to vault/out", exits: 2, saying: "inside the vault")
        // The agent does not stand in for the passphrase.
        #expect(try shell.run("coffer recovery split -k 2 -n 3", exits: 3).bytes.isEmpty)
    }

    @Test(arguments: [
        ("", "-k 2 -n 3"), ("-k 2", "-k 2 -n 3"), ("-k 1 -n 3", "each share alone"), ("-k 2 -n 17", "1 to 16"),
        ("-k 4 -n 3", "never be met"), ("-k 0 -n 3", "cannot be 0"), ("-k 0 -n 0", "1 to 16"),
        ("-k two -n 3", "whole number"), ("-n 3 -k", "needs a value"), ("-k 2 --threshold 2 -n 3", "only once"),
    ])
    func usageIsCheckedBeforeTheVault(options: String, message: String) throws {
        try Shell(bare: true).run("coffer recovery split \(options)", exits: 2, saying: message)
    }

    @Test func shortOptionsAreInHelpAndCompletions() throws {
        let shell = try Shell(bare: true)
        #expect(try shell.run("coffer recovery split --help").text.contains("-k, --threshold K"))
        let bash =
            "source <(coffer completions bash); COMP_WORDS=(coffer recovery split -k 2 -); COMP_CWORD=5; _coffer; echo ' '${COMPREPLY[@]}"
        #expect(try shell.run(bash).text.contains(" -n --shares"))
        let fish = "fish -c 'coffer completions fish | source; complete -C \"coffer recovery split -k 2 -\"'"
        #expect(try shell.run(fish).text.contains("-n\t"))
    }

    @Test func badSharesAreNamedByTheirFiles() throws {
        let (shell, phrase) = (try Shell(bare: true), RecoveryPhrase.random())
        let ours = try shares(of: phrase, 2, 3)
        try shell.scratch.write("a", ours[0])
        try shell.scratch.write("b", ours[1])
        try shell.scratch.write("slip", "x" + ours[2])
        // One set in 32,768 has the same identifier.
        let others = try (0..<3).map { _ in try shares(of: phrase, 2, 3)[0] }
        try shell.scratch.write("other", #require(others.first { $0.prefix(8) != ours[0].prefix(8) }))
        #expect(
            try shell.run("coffer recovery combine a slip", exits: 3, saying: "slip is mistyped: word 1,").bytes == [])
        try shell.run("coffer recovery combine a other", exits: 3, saying: "other is from another set than a.")
        let enough = try shell.run("coffer recovery combine slip a - --json < b", saying: "Warning: slip is mistyped")
        #expect(enough.object["phrase"] as? String == phrase.words.joined(separator: " "))
        try shell.run("coffer recovery combine a absent", exits: 1, saying: "absent")
        try shell.run("coffer recovery combine", exits: 2)
        for arguments in ["$(cat a)", "\"$(cat a)\" \"$(cat b)\""] {
            try shell.run("coffer recovery combine \(arguments)", exits: 2, saying: "never an argument")
        }
    }

    @Test func aTerminalShowsQRCodesAndAsksForShares() throws {
        let shell = try Shell()
        let printing = try Terminal("\(split) -k 2 -n 2", in: shell)
        #expect(printing.finish() == 0 && printing.text.split(separator: "\u{c}").count { $0.contains("█") } == 2)

        let phrase = try phrase(of: shell)
        let shares = try shares(of: phrase, 2, 3)
        let terminal = try Terminal("coffer recovery combine > words && ! read -t 0", in: shell)
        try terminal.answer("Share 1: ", with: "x" + shares[0])
        try terminal.wait(for: "share 1 is mistyped")
        try terminal.answer("Share 2: ", with: shares[0].replacing(" ", with: "\n", maxReplacements: 3))
        try terminal.wait(for: "1 more share is needed")
        try terminal.answer("Share 3: ", with: shares[1] + "\n" + shares[2])
        #expect(try terminal.finish() == 0 && contents(of: shell.scratch["words"]) == Array(line(phrase).utf8))

        let givingUp = try Terminal("coffer recovery combine", in: shell)
        try givingUp.answer("Share 1: ", with: shares[0] + "\n")
        #expect(givingUp.finish() == 3)
    }

    @Test(.enabled(if: ShamirMnemonic.isExpected, "shamir-mnemonic is absent: `make test` installs it"))
    func sharesGoBothWaysWithTheReference() throws {
        let shell = try Shell()
        let phrase = try phrase(of: shell)
        let entropy = phrase.entropy.withBytes { Array($0) }
        let ours = try #require(shell.run("\(split) -k 3 -n 5 --json | tee json").object["shares"] as? [String])
        #expect(try ShamirMnemonic.combine([ours[4], ours[0], ours[2]]) == entropy)
        #expect(try shell.run("coffer recovery combine json").text == line(phrase))
        let theirs = try ShamirMnemonic.split(entropy, groups: [(2, 3)], passphrase: "correct horse")
        try shell.scratch.write("theirs", theirs.suffix(2).joined(separator: "\n"))
        #expect(try shell.run("coffer recovery combine theirs --password-file pass").text == line(phrase))
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func onlyTheGoodVectorsOf128BitsGiveAPhrase() throws {
        let shell = try Shell(bare: true)
        try shell.scratch.write("password", "TREZOR")
        for row in try #require(SharedSamples.json("vectors/slip39-vectors.json") as? [[Any]]) {
            let secret = try #require(row[2] as? String)
            try shell.scratch.write("shares", #require(row[1] as? [String]).joined(separator: "\n"))
            let outcome = try shell.run(
                "coffer recovery combine shares --password-file password # \(row[0])", exits: secret.count == 32 ? 0 : 3
            )
            guard outcome.status == 0 else { continue }
            #expect(try RecoveryPhrase(typed: outcome.text).entropy.withBytes { Array($0) }.hex == secret)
        }
    }
}
