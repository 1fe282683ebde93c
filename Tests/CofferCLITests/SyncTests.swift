import CofferTestSupport
import Foundation
import Testing

extension Shell {
    /// A shell with no agent, in which `a`, `b` and `c` run Coffer on three vaults. `a` exists, and holds `in/*`.
    static func devices() throws -> Shell {
        let shell = try Shell(bare: true)
        for name in ["a", "b", "c"] {
            try shell.scratch.write(
                "bin/\(name)", "#!/bin/sh\nexec coffer --vault \(name) --passphrase-file pass \"$@\"\n")
        }
        try shell.scratch.write("in/lease.txt", "the lease of the flat in zanzibar")
        try shell.scratch.write("in/scan.bin", noise(300_000))
        try shell.run("chmod +x bin/* && a init \(cheap) > phrase && a config device.name first && a add in")
        return shell
    }

    /// Brings `name` from a location by the phrase, at the cheap cost that `a` has.
    @discardableResult
    func recover(_ name: String, from location: String, exits: Int32 = 0, saying words: String = "") throws -> Outcome {
        try run(
            "\(name) recover --phrase-file phrase --from \(location) \(Self.cheap) --json", exits: exits, saying: words)
    }

    func counts(_ script: String) throws -> [Int?] {
        let report = try run(script + " --json").object
        return ["sent", "received", "waiting", "conflicts"].map { report[$0] as? Int }
    }

    func titles(on device: String) throws -> [String] { try run("\(device) ls --json").titles.sorted() }

    func expectNoPlaintext(below folder: String) throws {
        for (name, bytes) in try snapshot(of: scratch[folder]) {
            #expect(!bytes.holds("zanzibar".utf8) && !name.contains("lease"))
        }
    }
}

struct SyncTests {
    @Test func twoLaptopsShareASpaceAndSettleAConflict() throws {
        let shell = try Shell.devices()
        #expect(try shell.run("a status --json").object["one_copy"] as? Int == 2)
        try shell.run("a remote add box box && a sync && echo stray > box/segments/desktop.ini")
        #expect(
            try shell.counts("a sync") == [0, 0, 0, 0] && shell.run("a status --json").object["one_copy"] as? Int == 0)
        #expect(try shell.recover("b", from: "box").object["newest_write"] is String)
        try shell.run("b cat scan | cmp - in/scan.bin && b search zanzibar | grep lease")

        try shell.run(
            "a edit lease --title Mine && b edit lease --title Yours --tag t && b rm scan && a sync && b sync")
        #expect(try shell.counts("a sync")[3] == 1 && shell.run("a ls --trash --json").titles == ["scan"])
        let sides = try #require(shell.run("a conflicts --json").array.first?["sides"] as? [[String: Any]])
        #expect(
            Set(sides.compactMap { $0["value"] as? String }) == ["Mine", "Yours"]
                && sides.contains { $0["device"] as? String == "first" })
        try shell.run("a resolve lease.txt --keep both && a purge --yes && a sync && b sync && a sync")
        #expect(try shell.titles(on: "b") == ["Mine", "Yours"] && shell.run("b conflicts --json").array.isEmpty)
        #expect(try shell.run("du -sb box | cut -f1").text.count == 6)  // The purged 300 kB have left the remote.
        try shell.expectNoPlaintext(below: "box")

        try shell.run("b remote rm origin --erase --yes && b verify")
        #expect(files(below: shell.scratch["box"]) == ["segments/desktop.ini"])
    }

    @Test func aRemoteThatIsUnmountedEmptiedRolledBackOrAlteredLosesNothing() throws {
        let shell = try Shell.devices()
        try shell.run(
            "a remote add box box && a sync && cp -a box old && echo new > new && a add new && a sync && mv box away")
        try shell.run("a sync", exits: 1, saying: "mounted")
        try shell.run("mkdir box && a sync", exits: 1, saying: "--refill")
        #expect(files(below: shell.scratch["box"]).isEmpty)
        try shell.run("rmdir box && cp -a old box && a sync", saying: "rolled back")
        try flipByte(of: shell.scratch["box/segments/" + files(below: shell.scratch["box/segments"])[0]])
        try shell.run("a sync", saying: "altered")
        try shell.recover("b", from: "box")
        #expect(try shell.titles(on: "b") == ["lease", "new", "scan"])

        // The remote has no filler, so its largest pack is the scan's.
        let largest = "DIR/$(cd box && ls -S $(find packs -type f) | head -1)"
        func flip(_ folder: String) -> String {
            "printf XX | dd of=\(largest.replacing("DIR", with: folder)) bs=1 seek=99999 conv=notrunc"
        }
        #expect(try shell.run("\(flip("box")); a verify --remote box", exits: 4).text.contains("\"scan\""))
        try shell.run("a verify --remote box --repair && \(flip("a")); a cat scan", exits: 4)
        try shell.run("a verify --repair && a cat scan | cmp - in/scan.bin")
        try shell.run("rm -r box/* && a sync --refill && a verify --remote box")
    }

    @Test func lateHalfCopiedAndRenamedFilesAreAwaitedAndThenTaken() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box && a sync && cp -a box slow")
        try shell.recover("b", from: "slow")
        try shell.scratch.write("late.bin", noise(99_000, seed: 2))
        try shell.run("a add late.bin && ls a/segments > added && a sync")
        // The segment that the sync itself wrote, with the audit log's head, never arrives.
        let added = try contents(of: shell.scratch["added"])
        let new = Set(files(below: shell.scratch["box"])).subtracting(files(below: shell.scratch["slow"])).sorted()
            .filter { $0.hasPrefix("packs") || added.holds($0.suffix(64).utf8) }
        try #require(new.count == 2)
        let (pack, segment) = (
            try contents(of: shell.scratch["box/" + new[0]]), try contents(of: shell.scratch["box/" + new[1]])
        )

        try shell.scratch.write("slow/" + new[1], "")
        try shell.run("b sync", saying: "half copied")
        try shell.scratch.write("slow/\(new[1]) (conflicted copy)", segment)
        try shell.scratch.write("slow/" + new[0], pack.prefix(5000))
        #expect(try shell.counts("b sync")[2] ?? 0 > 0 && shell.titles(on: "b").contains("late"))
        try shell.run("b cat late", exits: 1, saying: "not on this device")
        try shell.scratch.write("slow/\(new[0]).sync-conflict-20240101", pack)
        #expect(try shell.counts("b sync")[2] == 0)
        try shell.run("mv slow gone && b cat late | cmp - late.bin && b verify")
    }

    @Test func aSpaceLargerThanTheDeviceKeepsTextAndPinnedFolders() throws {
        let shell = try Shell.devices()
        try shell.scratch.write("keep/visa.bin", noise(200_000, seed: 2))
        try shell.run("a add keep && a remote add box box && a folder pin keep && a config device.size-cap 250kB")
        // What the remote does not have intact is not evicted.
        try shell.run("a config device.size-cap none && a sync && a config device.size-cap 250kB && cp -a box good")
        try shell.run(
            "for f in $(find box/packs -size +250k); do printf XX | dd of=$f bs=1 seek=999 conv=notrunc; done; a sync",
            saying: "over its size cap")
        #expect(try shell.run("rm -r box && cp -a good box && a sync --json").object["evicted"] as? Int == 1)
        // The two files of `in` shared the pack that went.
        let checked = try shell.run("a verify --json").object
        #expect(checked["elsewhere"] as? Int == 2 && checked["items"] as? Int == 1)
        try shell.run("a cat scan --offset 200000 | cmp - <(tail -c 100000 in/scan.bin) && a verify")
        try shell.run("a remote rm box", exits: 1, saying: "only copy")
        try shell.run("a remote add usb usb --backup && a sync && a backup file && mv box away && mv usb usb-away")
        try shell.run(
            "a search zanzibar | grep lease && a cat visa | cmp - keep/visa.bin && a cat scan", exits: 1,
            saying: "mounted")
        try shell.run("mv away box; a remote rm box --erase --yes", exits: 1, saying: "not erased")
        try shell.run("mv box away")
        for (name, source) in [("b", "usb-away"), ("c", "file")] {
            try shell.recover(name, from: source)
            try shell.run("\(name) cat scan | cmp - in/scan.bin")
        }
        try shell.run(
            "mv away box && mv usb-away usb && a purge lease --yes; a sync && a cat scan | cmp - in/scan.bin && a verify --remote box"
        )
    }

    @Test func aBackupIsOnlyAddedToAndGivesAnEarlierStateAsANewSpace() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add usb usb --backup && a sync && date -u +%FT%T.%3NZ > between")
        let before = try snapshot(of: shell.scratch["usb"])
        try shell.run("a purge scan --yes", saying: "only ever added to")
        try shell.run("for n in 1 2 3 4 5 6 7 8 9; do a edit lease.txt --title t$n; done && a sync")
        let after = try snapshot(of: shell.scratch["usb"])
        #expect(before.allSatisfy { after[$0] == $1 })

        try shell.recover("b", from: "usb --as-of 2001-01-01", exits: 1, saying: "earliest")
        let phrase = try shell.recover("b", from: "usb --as-of $(cat between)").object["phrase"] as? String
        #expect(
            try phrase?.split(separator: " ").count == 12
                && phrase != shell.run("cat phrase").text.trimmingCharacters(in: .newlines))
        try shell.run("b cat scan | cmp - in/scan.bin")
        #expect(try shell.titles(on: "b") == ["lease", "scan"] && snapshot(of: shell.scratch["usb"]) == after)
        #expect(Set(files(below: shell.scratch["b"])).isDisjoint(with: after.keys))
        try shell.recover("c", from: "usb")
        #expect(
            try shell.titles(on: "c") == ["t9"]
                && shell.run("c remote ls --json").array.first?["backup"] as? Bool == true)
        try shell.run("c remote rm origin && c remote add again usb", saying: "only ever add")
        #expect(try shell.run("a recovery show").text.contains(shell.scratch["usb"]))
    }

    @Test func aSyncDeletesNothingWhereCheckpointsAppearAndSaysWhenItSendsDamage() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box && a sync")
        try shell.recover("b", from: "box")
        try shell.run("a remote rm box && a remote add box box --backup && a sync")
        let before = try snapshot(of: shell.scratch["box"])
        try shell.run("b purge scan --yes && b sync", saying: "only ever add")
        #expect(Set(before.keys).isSubset(of: files(below: shell.scratch["box"])))

        try shell.run(
            "a remote rm box && for f in $(find a/packs -size +250k); do printf XX | dd of=$f bs=1 seek=999 conv=notrunc; done"
        )
        try shell.run("a remote add usb usb --backup && a sync", exits: 4, saying: "damaged on this device")
    }

    @Test func aBackupFileSurvivesDamageToItsStartAndNamesWhatOtherDamageCosts() throws {
        let shell = try Shell.devices()
        try shell.run("a backup file && a backup file", exits: 1, saying: "replaces nothing")
        #expect(try !contents(of: shell.scratch["file"]).holds("segments".utf8))
        try shell.run("b recover --from file <<< 'zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo wrong'", exits: 3)
        try shell.run("dd if=/dev/zero of=file bs=8192 count=1 conv=notrunc")
        try shell.recover("b", from: "file")
        try shell.run("b cat scan | cmp - in/scan.bin && [ -z \"$(b remote ls)\" ]")
        try flipByte(of: shell.scratch["file"])
        try shell.recover("c", from: "file", exits: 5, saying: "damaged")
        try shell.run("rm file && c cat lease | cmp - in/lease.txt")
    }

    @Test(arguments: S3Server.isExpected ? ["webdav", "s3"] : ["webdav"])
    func aSpaceGoesThroughARealServerAndBack(kind: String) throws {
        let (shell, remote) = (try Shell.devices(), try kind == "s3" ? S3Server.fresh() : WebDAVServer.fresh())
        try shell.scratch.write("keys", remote.credentials)
        try shell.scratch.write("wrong", remote.wrongCredentials)
        try shell.run("a remote add web '\(remote.location)' --credentials-file wrong", exits: 1)
        try shell.run(
            "a remote add web '\(remote.location)' --credentials-file keys && a sync && a verify --remote web")
        #expect(
            try shell.counts("a sync") == [0, 0, 0, 0]
                && !shell.run("a recovery show; a status; a remote ls --json").text.contains(remote.secret))
        try shell.recover("b", from: "'\(remote.location)' --credentials-file keys --size-cap 1kB")
        try shell.run(
            "b cat scan | cmp - in/scan.bin && b purge lease --yes; b sync && a sync && a verify --remote web")
        #expect(
            try shell.titles(on: "a") == ["scan"]
                && snapshot(of: shell.scratch["a"]).values.allSatisfy { !$0.holds(remote.secret.utf8) })
    }

    @Test func theAgentSyncsByItselfAndAWatchEndsOnLock() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box && a sync")
        try shell.recover("b", from: "box")
        try shell.run(
            """
            a unlock && b unlock --idle 1s || exit
            coffer --vault b sync --watch --interval 1s & watch=$!
            coffer --vault a edit lease --title Unasked
            for try in $(seq 600); do b show Unasked >/dev/null 2>&1 && break; sleep 0.2; done
            a lock; coffer --vault b show Unasked && b lock && wait $watch
            """, saying: "since the vault was locked")
    }
}
