import CofferTestSupport
import Foundation
import Testing

struct DropTests {
    @Test func filesDroppedWhileLockedAreFiledByTheNextUnlockOnce() throws {
        let shell = try Shell.devices()
        try shell.scratch.write("note.txt", "zanzibar by the river")
        try shell.run(
            "coffer --vault a drop note.txt --tag post && key=$(coffer --vault a drop --key) && echo one | age -r $key -o a/drop/copied.txt.age && echo two | age -r $key -o sent.txt.age"
        )
        try shell.run("coffer --vault a drop sent.txt.age && echo junk > a/drop/junk && cp -r a/drop again")
        try shell.expectNoPlaintext(below: "a")
        try shell.run("a status", saying: "Filed 3 dropped files")
        #expect(
            try shell.run("a search river tag:post --json").titles == ["note"]
                && shell.run("a cat copied; a cat sent").text == "one\ntwo\n")
        #expect(files(below: shell.scratch["a/drop"]) == ["junk"])
        // As after a crash between storing and deleting.
        try shell.run("cp again/* a/drop && a drop", exits: 1, saying: "not an age file")
        #expect(try shell.titles(on: "a") == ["copied", "lease", "note", "scan", "sent"])
    }

    @Test func aRotationChangesTheKeyAndASwappedKeyIsReported() throws {
        let shell = try Shell.devices()
        let old = try shell.run("coffer --vault a drop --key").text.dropLast()
        #expect(try shell.run("a rotate --yes >&2 && coffer --vault a drop --key").text.dropLast() != old)
        try shell.run("echo late | age -r \(old) -o a/drop/late.age && a cat late | grep late")
        try shell.run("age-keygen | age-keygen -y > a/drop.pub && a verify", exits: 4)
        try shell.run("a ls && a verify", saying: "someone else's key")
    }

    @Test func aWatchWaitsForAWholeFileAndRemovesItOnlyIfAsked() throws {
        let shell = try Shell.devices()
        try shell.run(
            "mkdir scans && echo whole > scans/a.txt && echo half > scans/b.part && a watch scans --once --settle 1 --folder Inbox"
        )
        #expect(
            try shell.run("a ls --folder Inbox --json").titles == ["a"]
                && files(below: shell.scratch["scans"]).count == 2)
        // The writer pauses for longer than the watch waits, with the file open.
        try shell.run(
            "{ echo first; sleep 3; echo second; } > scans/slow.txt & sleep 0.3; a watch scans --once --settle 1 --remove"
        )
        #expect(
            try shell.run("a cat slow").text == "first\nsecond\n" && files(below: shell.scratch["scans"]) == ["b.part"])
    }

    @Test func aWatchTellsFilesByTheirBytesAndBringsNoPurgedOneBack() throws {
        let shell = try Shell.devices()
        let watch = "a watch scans --once --settle 1 --json"
        try shell.run(
            "mkdir scans && cp in/lease.txt scans && echo one > scans/s.txt && touch -d 2024-01-01 scans/s.txt && \(watch)"
        )
        try shell.run("a purge lease --yes && echo two > scans/s.txt && touch -d 2024-01-01 scans/s.txt")
        #expect(try shell.run(watch).array.count == 1 && shell.titles(on: "a") == ["s", "s", "scan"])
    }

    @Test func norDoesItAfterRotationsWhetherTheVaultIsLockedOrNot() throws {
        let shell = try Shell.devices()
        let watch = "watch scans --once --settle 1"
        for name in ["first", "second"] {
            try shell.run("mkdir -p scans && echo \(name) > scans/\(name).txt && a \(watch) && a purge \(name) --yes")
            try shell.run("a rotate --yes")
        }
        try shell.run("echo new > scans/new.txt && coffer --vault a \(watch) && a drop && a \(watch)")
        #expect(try shell.titles(on: "a") == ["lease", "new", "scan"])
    }

    @Test func aLockedWatchDropsAndRemovesNothingUntilItCanReadTheCopyBack() throws {
        let shell = try Shell.devices()
        let watch = "watch scans --once --settle 1 --remove"
        try shell.run(
            "mkdir scans && echo zanzibar > scans/a.txt && coffer --vault a \(watch) && coffer --vault a \(watch) && test -e scans/a.txt"
        )
        try shell.expectNoPlaintext(below: "a")
        try shell.run("a \(watch) && test ! -e scans/a.txt")
        #expect(try shell.titles(on: "a") == ["a", "lease", "scan"])
    }

    @Test func aPrivacyScanNamesPaperworkAndCodesAndStoresNothing() throws {
        let shell = try Shell(bare: true)
        let page = "convert -size 900x600 xc:white -font DejaVu-Sans -pointsize 34 -annotate +40+80"
        try shell.run(
            """
            mkdir p && \(page) 'Bank statement\\nOpening balance 120.00\\nDirect debit 20.00\\nClosing balance 100.00' p/1.png &&
            \(page) 'Your backup codes\\n1234 5678\\n8765 4321' p/2.png && qrencode -s 8 -o p/3.png 'otpauth://totp/x?secret=AAAA' &&
            convert -size 600x400 -seed 1 plasma: p/holiday.jpg && echo text > p/readme && head -c 60 p/1.png > p/cut.png
            """)
        let before = files(below: shell.scratch.path)
        let scan = try shell.run("coffer privacy-scan p --json", exits: 5, saying: "cut.png")
        #expect(
            scan.list("found").map { "\($0["file"] ?? "") \($0["looks_like"] ?? "")" } == [
                "p/1.png bank", "p/2.png codes", "p/3.png codes",
            ])
        #expect(scan.object["pictures"] as? Int == 4 && files(below: shell.scratch.path) == before)
    }
}
