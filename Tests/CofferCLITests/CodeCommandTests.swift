import CofferTestSupport
import Foundation
import Testing

struct CodeCommandTests {
    private static let uri = "otpauth://totp/GitHub:me?secret=JBSWY3DPEHPK3PXP"
    private static let keys = ["type", "issuer", "account", "algorithm", "digits", "period", "counter", "code"]

    private func listed(_ command: String, in shell: Shell, keys: [String] = keys) throws -> [String] {
        try shell.run("\(command) code ls --at 1700000000 --json").array.map { describe($0, keys) }.sorted()
    }

    private func describe(_ entry: [String: Any], _ keys: [String]) -> String {
        keys.map { "\(entry[$0] ?? NSNull())" }.joined(separator: "|")
    }

    @Test func aCodeComesByURISecretOrQRCodeAndAgreesWithOathtool() throws {
        let shell = try Shell()
        try shell.run("echo '\(Self.uri)' | coffer code add")
        try shell.run(
            "echo 'gezd gnbv gy3t qojq' | coffer code add --issuer Bank --digits 8 --period 60 --algorithm sha256")
        try shell.run(
            "qrencode -o qr.png 'otpauth://hotp/Key?secret=MFRGGZDF&counter=7' && coffer code add --qr qr.png")
        for (ours, theirs) in [
            ("github --at 59", "--totp -N @59 -b JBSWY3DPEHPK3PXP"), ("key", "-c 7 -b MFRGGZDF"),
            ("next key", "-c 8 -b MFRGGZDF"),
            ("BAN --at 1700000000", "--totp=sha256 -d 8 -s 60 -N @1700000000 -b GEZDGNBVGY3TQOJQ"),
        ] {
            #expect(try shell.run("coffer code \(ours)").text == shell.run("oathtool \(theirs)").text)
        }
        try shell.run("coffer code next key --copy", exits: 1)
        #expect(try shell.run("coffer code key --json").object["counter"] as? Int == 8)
        try shell.run("coffer code import - < qr.png", saying: "1 duplicate")
        try shell.run("coffer code next github", exits: 1, saying: "no counter")
        try shell.run("echo 'not base32!' | coffer code add --issuer X", exits: 1)
        try shell.run("echo 'otpauth://totp/x?secret=AAAA&digits=3' | coffer code add", exits: 1, saying: "digits")
        #expect(
            try !shell.run("coffer ls --json; coffer show 'GitHub (me)' --json; coffer code ls --json; coffer ls --csv")
                .text.contains("JBSW"))
    }

    @Test func everyExportNeedsThePassphraseAgainAndImportsBackUnchanged() throws {
        let shell = try Shell()
        try shell.run(
            "printf '%s\\n' '\(Self.uri)' 'otpauth://hotp/Key:a%2Bb?secret=MFRGGZDF&counter=7' | coffer code add")
        try shell.run("coffer code edit key --pin --group Work --note 'in the drawer' && echo secret > password")
        for command in ["code export", "export --with-secrets --to never"] {
            try shell.run("coffer \(command)", exits: 3, saying: "again")
        }
        let exports = [
            ("code export --to a.json --password-file password", "code import a.json --password-file password", true),
            ("code export > uris", "code import uris", true), ("export --with-secrets --to all", "import all", true),
            ("code export --format google --to g", "code import g/*.png", false),
            ("code export --format qr --to q", "code import q/*.png", false),
        ]
        for (number, (export, back, isWhole)) in exports.enumerated() {
            let (other, keys) = (
                "coffer --vault v\(number) --passphrase-file pass",
                Self.keys + (isWhole ? ["pinned", "groups", "note"] : [])
            )
            try shell.run("coffer --passphrase-file pass \(export) && \(other) init \(Shell.cheap) && \(other) \(back)")
            #expect(try listed(other, in: shell, keys: keys) == listed("coffer", in: shell, keys: keys), "\(export)")
        }
        try shell.run("coffer code import a.json --password-file pass", exits: 3, saying: "password")
        try shell.run("coffer code export --to uris --format uri", exits: 1, saying: "exists")
        try shell.run("coffer export --to plain && ! grep -r JBSW plain", saying: "Left out the code")
    }

    @Test func onATerminalAnImportAsksAndTheListCountsDown() throws {
        let shell = try Shell()
        try shell.scratch.write("list", Self.uri + "\notpauth://motp/Old?secret=AAAA\n")
        let refusal = try Terminal("coffer code import list", in: shell)
        let preview = try refusal.wait(for: "Import 1 code?")
        refusal.type("n\n")
        #expect(
            try refusal.finish() == 1 && preview.contains("GitHub") && preview.contains("Cannot take")
                && listed("coffer", in: shell) == [])
        try shell.run("coffer code import list", exits: 5, saying: "Added 1 item, 1 skipped")

        let terminal = try Terminal(
            "coffer code github && coffer code export github && coffer code ls --watch", in: shell)
        try terminal.wait(for: " s left")
        try terminal.answer("Passphrase", with: "correct horse")
        try terminal.wait(for: "secret=JBSWY3DPEHPK3PXP")
        for _ in 0..<2 { try terminal.wait(for: " s left") }
        try shell.run("coffer lock")
        #expect(terminal.finish() == 0 && terminal.text.contains("locked"))
    }

    @Test func anEarlierStateOfTheSpaceKeepsTheLatestCounter() throws {
        let shell = try Shell.devices()
        try shell.run(
            "echo 'otpauth://hotp/Key?secret=MFRGGZDF&counter=7' | a code add && a remote add box box --backup && a sync"
        )
        let between = try shell.run("sleep 1; date -u +%FT%TZ; sleep 1").text.dropLast()
        try shell.run("a code next key && a rm lease && a sync")
        try shell.recover("b", from: "box --as-of \(between)")
        #expect(
            try shell.run("b code key --json").object["counter"] as? Int == 8 && shell.titles(on: "b").contains("lease")
        )
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func everySampleGivesItsExpectedCodes() throws {
        let files = try #require(
            (SharedSamples.json("otp/expected.json") as? [String: Any])?["files"] as? [[String: Any]])
        let shell = try Shell()
        for file in files {
            let (entries, skipped) = (file["entries"] as? [[String: Any]] ?? [], file["skipped"] as? [Any] ?? [])
            try shell.scratch.write("password", file["password"] as? String ?? "")
            let report = try shell.attempt(
                "coffer code import '\(SharedSamples.folder)/otp/\(file["file"] ?? "")' --password-file password --json"
            )
            var seen: Set<String> = []
            let distinct = entries.filter {
                seen.insert(describe($0, ["secret", "type", "algorithm", "digits", "period"])).inserted
            }
            #expect(
                report.list("added").count == distinct.count && report.list("skipped").count >= skipped.count,
                "\(file["file"] ?? "")")
            #expect(report.list("duplicates").count == entries.count - distinct.count)
            let expected = distinct.filter { $0["trashed"] as? Bool != true }.map { describe($0, Self.keys) }.sorted()
            #expect(try listed("coffer", in: shell) == expected, "\(file["file"] ?? "")")
            try shell.run("coffer rm --query kind:code; coffer purge --yes")
        }
    }
}
