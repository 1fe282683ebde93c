import CofferTestSupport
import Foundation
import Testing

struct TranscriptTests {
    @Test func theMainJobRuns() throws {
        let shell = try Shell()
        let added = try shell.run("coffer-samples docs >/dev/null && coffer add docs --tag inbox --json").list("added")
        #expect(added.count == files(below: shell.scratch["docs"]).count)
        let keys = [
            "id", "kind", "title", "name", "size", "tags", "folder", "added", "date", "type", "protected", "conflict",
        ]
        #expect(
            added.allSatisfy { item in keys.allSatisfy { item[$0] != nil } && item["kind"] as? String == "document" })

        let hit = try #require(shell.run("coffer search 'boiler warranty' --json").array.first)
        #expect(
            hit["name"] as? String == "scan-0042.pdf" && hit["folder"] as? String == "docs/house"
                && hit["page"] as? Int == 1)
        #expect((hit["snippet"] as? String)?.contains("Boiler Warranty") == true)
        try shell.run("coffer cat scan-0042 | cmp - docs/house/scan-0042.pdf")
        let part = try shell.run("coffer cat scan-0042.pdf --offset 70000 --length 9").bytes
        #expect(try part[...] == contents(of: shell.scratch["docs/house/scan-0042.pdf"])[70_000..<70_009])

        try shell.run(
            "coffer edit scan-0042 --title Warranty --untag inbox --date 2024-03-14 --set years=10 --favourite")
        let shown = try shell.run("coffer show warranty --json").object
        #expect(shown["tags"] as? [String] == [] && shown["fields"] as? [String: String] == ["years": "10"])
        #expect((shown["text"] as? String)?.contains("condensing") == true)
        #expect(try shell.run("coffer search year:2024 -tag:inbox --json").titles == ["Warranty"])
        #expect(try shell.run("coffer rm Warranty >/dev/null && coffer ls --trash --json").titles == ["Warranty"])
        try shell.run("coffer purge", exits: 2, saying: "--yes")
        try shell.run(
            "coffer restore Warranty && coffer export --to out --passphrase-file pass && diff -r docs out/docs")
        try shell.run("coffer purge Warranty --yes && coffer verify && coffer doctor")
        try shell.run("coffer show Warranty", exits: 1, saying: "no item")
        #expect(try shell.run("coffer import out --json").list("added").map { $0["title"] as? String } == ["Warranty"])
        #expect(try shell.run("rm -r vault/index && coffer search condensing --json").titles.contains("Warranty"))
    }

    @Test func passphrasesAndThePhrase() throws {
        let shell = try Shell()
        try shell.run("coffer lock && coffer ls", exits: 3, saying: "locked")
        try shell.run("coffer status", exits: 3)
        try shell.run("coffer ls --passphrase-file <(echo wrong)", exits: 3, saying: "wrong passphrase")
        try shell.run(#"coffer ls --passphrase-file <(printf 'correct horse\r\n')"#)
        try shell.run("coffer init --passphrase-file pass", exits: 1, saying: "already a vault")
        try shell.run("COFFER_PASSPHRASE_FILE=pass coffer passphrase --new-passphrase-file <(echo second)")
        try shell.run("coffer ls --passphrase-file pass", exits: 3)
        try shell.run(
            "sed 's/^[a-z]*/abandn/' phrase | coffer recover --passphrase-file pass", exits: 3, saying: "abandon")
        try shell.run("tr 'a-z ' 'A-Z\\n' < phrase | cut -c-4 | cat -n | coffer recover --new-passphrase-file pass")
        try shell.run("coffer ls --passphrase-file pass")
    }

    @Test func noVaultIsMadeWhosePhraseWasNotShownAndItsFolderIsPrivate() throws {
        let shell = try Shell(bare: true)
        try shell.run("mkdir -m 755 vault && coffer init --passphrase-file pass > /dev/full", exits: 1)
        #expect(
            try shell.run("coffer init \(Shell.cheap) --passphrase-file pass >/dev/null && stat -c %a vault").text
                == "700\n")
    }

    @Test func badInputNeverStopsTheBatch() throws {
        let shell = try Shell()
        try shell.run(
            #"""
            coffer-samples docs >/dev/null && mkdir in && cd in && echo "a good boiler" > good.txt && : > empty.pdf &&
            head -c 900 ../docs/house/scan-0042.pdf > cut.pdf && mkfifo pipe && ln -s . loop && ln -s self self &&
            ln -s nowhere dangling && echo latin > $'caf\xe9.txt' && cp ../docs/house/insurance-policy.pdf really-a-pdf.jpg &&
            qpdf --encrypt sesame owner 256 -- ../docs/house/electricity-bill.pdf locked.pdf
            """#)
        let outcome = try shell.run("coffer add in absent --json", exits: 5, saying: "--password-file")
        let added = Dictionary(uniqueKeysWithValues: outcome.list("added").map { ($0["name"] as? String ?? "", $0) })
        #expect(
            added.keys.sorted() == ["café.txt", "cut.pdf", "empty.pdf", "good.txt", "locked.pdf", "really-a-pdf.jpg"])
        #expect(
            added.filter { $0.value["text_problem"] != nil }.keys.sorted() == ["cut.pdf", "empty.pdf", "locked.pdf"])
        #expect(added["really-a-pdf.jpg"]?["media_type"] as? String == "application/pdf")
        #expect(
            outcome.list("skipped").map { $0["source"] as? String } == [
                "in/dangling", "in/loop", "in/pipe", "in/self", "absent",
            ])
        try shell.run("coffer add absent", exits: 1, saying: "no such file")

        try shell.run("coffer read locked --password-file <(echo wrong)", exits: 5, saying: "password is wrong")
        try shell.run("coffer read locked --password-file <(echo sesame)")
        try shell.run("coffer read locked", exits: 5)
        #expect(try shell.run("coffer search electricity --json").titles.contains("locked"))
    }

    @Test func damageExitsWithFourAndNamesTheItem() throws {
        let shell = try Shell()
        try shell.scratch.write("passport.bin", noise(300_000))
        let filler = files(below: shell.scratch["vault/packs"])
        try shell.run("coffer add passport.bin")
        for pack in files(below: shell.scratch["vault/packs"]) where !filler.contains(pack) {
            try flipByte(of: shell.scratch["vault/packs/" + pack])
        }
        #expect(try shell.run("echo fine > other && coffer add other >/dev/null && coffer cat other").text == "fine\n")
        #expect(
            try noise(300_000).starts(with: shell.run("coffer cat passport", exits: 4, saying: "\"passport\"").bytes))
        #expect(try shell.run("coffer verify", exits: 4).text.contains("\"passport\""))
        try shell.run("coffer export --to out", exits: 4, saying: "\"passport\"")
        #expect(files(below: shell.scratch["out"]) == ["manifest.json", "other"])
    }

    @Test(arguments: [("s/\"format\":1/\"format\":2/", Int32(1), "format version 2"), ("s/64/65/", 4, "damaged")])
    func aVaultThatCannotBeReadIsNeverWrittenTo(change: String, status: Int32, words: String) throws {
        let shell = try Shell()
        try shell.run("echo x > zanzibar && coffer add zanzibar && coffer lock && sed -i '\(change)' vault/vault.json")
        let before = try snapshot(of: shell.scratch["vault"])
        try shell.run("coffer add pass --passphrase-file pass", exits: status, saying: words)
        try shell.run("coffer recover --phrase-file phrase --passphrase-file pass", exits: status, saying: words)
        let report = try shell.run("coffer doctor", exits: status).text
        #expect(report.contains(words) && !report.contains("zanzibar"))
        #expect(try snapshot(of: shell.scratch["vault"]) == before)
    }

    @Test func manyCommandsWritingAtOnceAllSucceed() throws {
        let shell = try Shell()
        try shell.run(
            """
            echo shared > shared && coffer add shared --no-read || exit
            for w in 1 2 3 4; do
              (for n in 1 2 3 4 5; do echo "$w $n" > f$w$n; coffer add f$w$n --no-read && coffer edit shared --tag t$w$n || exit; done) &
              jobs+=($!)
            done
            for job in "${jobs[@]}"; do wait $job || exit; done; coffer verify
            """)
        #expect(
            try shell.run("coffer ls --json").array.count == 21 && shell.run("coffer tag ls --json").array.count == 20)
    }

    @Test func aFullDiskIsRefusedBeforehandOrSurvived() throws {
        let shell = try Shell(bare: true)
        try shell.scratch.write("large", noise(9 << 20))
        try shell.scratch.write(
            "inside.sh",
            """
            mount -t tmpfs -o size=6m none vault && export COFFER_PASSPHRASE_FILE=pass || exit
            coffer init \(Shell.cheap) >/dev/null && echo boiler > first && coffer add first >/dev/null || exit
            coffer add large; echo "refused $?"
            rm -r vault/index; cat large > vault/filler
            coffer edit first --title changed; echo "edit $?"
            coffer cat first
            rm vault/filler; coffer verify >/dev/null; echo "verify $?"
            """)
        let outcome = try shell.run("mkdir vault && unshare -rm bash inside.sh", saying: "not enough free space")
        #expect(outcome.text == "refused 1\nedit 1\nboiler\nverify 0\n" && outcome.errors.contains("the disk is full"))
    }

    @Test func aUsersTextStaysTextInACSVFile() throws {
        let shell = try Shell()
        try shell.run(#"echo x > a && coffer add a --no-read --title '=HYPERLINK("x"),1' --tag @all --set sum=+1"#)
        let row = try shell.run("coffer ls --csv").text
        #expect(row.contains(#","'=HYPERLINK(""x""),1",a,2,,'@all,"#) && row.hasSuffix(",'+1\r\n"))
    }

    @Test(arguments: [
        "", "frobnicate", "tag", "ls --kind nope", "ls --nope", "cat", "cat a b", "cat a --offset -1", "edit a", "rm",
        "edit a --date 01/02/2024", "export", "config nope", "config trash.days 0", "completions tcsh",
        "add a --as code",
    ])
    func wrongUsageExitsWithTwo(words: String) throws {
        #expect(try Shell().run("coffer \(words)", exits: 2).bytes.isEmpty)
    }
}
