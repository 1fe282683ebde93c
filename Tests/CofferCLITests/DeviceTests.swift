import CofferTestSupport
import Foundation
import Testing

struct DeviceTests {
    /// Pairs `name` with `a`, and waits for both sides.
    static func pairing(_ name: String, host: String, guest: String = "") -> String {
        """
        rm -f code; a device pair --yes \(host) > code & host=$!
        until [ -s code ]; do kill -0 $host || exit; sleep 0.1; done
        \(name) device join --name \(name) \(guest) \(Shell.cheap) < code || { kill $host; exit 99; }; wait $host
        """
    }

    @Test func aDeviceJoinsThroughAFolderAndTheCodeWorksOnce() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box")
        try shell.run(Self.pairing("b", host: "--via box", guest: "--from box"), saying: "\"b\" has joined")
        try shell.run("b cat scan | cmp - in/scan.bin && b recovery show --json | grep -F \"$(cat phrase)\"")
        #expect(files(below: shell.scratch["box/pairing"]).isEmpty)
        #expect(try shell.run("a device ls --json").array.compactMap { $0["name"] as? String } == ["b", "first"])
        try shell.run("c device join --from box < code", exits: 3, saying: "used or expired")
        try shell.run("tr 0-9A-Z 1-9A-Z0 < code | c device join --from box", exits: 3, saying: "not a pairing code")
    }

    @Test func theUserIsShownTheNewcomerAndCanRefuse() throws {
        let shell = try Shell.devices()
        let host = try Terminal("a device pair --listen 127.0.0.1:0", in: shell)
        let code = try host.wait(for: "\r\n")
        let guest = try Terminal("b device join --name intruder", in: shell)
        try guest.answer("Pairing code: ", with: code.lowercased())
        try host.answer("\"intruder\" asks to join", with: "n")
        #expect(host.finish() == 1 && guest.finish() == 6 && files(below: shell.scratch["b"]).isEmpty)
    }

    @Test func pairedDevicesSyncDirectlyAndOthersAreRefused() throws {
        let shell = try Shell.devices()
        try shell.run(Self.pairing("b", host: "--listen 127.0.0.1:0"))
        try shell.run("b cat scan | cmp - in/scan.bin && a backup file")
        try shell.recover("c", from: "file")  // It has the key, and is not paired.
        try shell.run(
            """
            a sync --listen 127.0.0.1:0 > address & server=$!
            until [ -s address ]; do kill -0 $server || exit; sleep 0.1; done
            trap 'kill $server; wait $server' EXIT
            b remote rm first && b remote add first $(cat address) && echo new > new && b add new && a edit lease --title Edited &&
            b sync && a cat new && b show Edited && ! c remote add first $(cat address)
            """, saying: "not paired")
    }

    @Test func aRotationLosesNothingOfAMovedVaultAnUnmountedRemoteOrALostLaptop() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box && a sync")
        for name in ["b", "c"] { try shell.recover(name, from: "box") }
        try shell.run(
            "echo last > last && c add last && c purge scan --yes && c sync && b sync && b edit last --title Seen")
        try shell.run("echo mine > mine && b add mine && cp -a b moved && rm -r b && mv moved b && b edit mine --tag t")

        try shell.run("mv box away && mkdir box && a rotate --yes --no-fetch > new-phrase", exits: 5, saying: "mounted")
        #expect(files(below: shell.scratch["box"]).isEmpty)
        try shell.run("rmdir box && mv away box && a rotate --finish --yes", saying: "never took in")
        try shell.run(
            "b device join --phrase-file new-phrase && a sync && a cat mine", saying: "1 item that other devices made")
        #expect(try shell.titles(on: "a") == ["Seen", "lease", "mine", "scan"])
        try shell.run("rm -r c; c recover --from box --phrase-file phrase \(Shell.cheap); c cat last | cmp - last")
    }

    @Test func rotationShutsOutTheOldPhraseAndARemovedDevice() throws {
        let shell = try Shell.devices()
        try shell.run("a remote add box box && a sync")
        for name in ["b", "c"] {
            try shell.recover(name, from: "box")
            try shell.run("\(name) config device.name \(name) && \(name) sync")
        }
        let packs = try snapshot(of: shell.scratch["box/packs"])
        try shell.run("echo mine > mine && b add mine && b edit lease --tag unsynced")
        let rotation = try shell.run("a device rm c --yes --keep-old --json", saying: "Still exposed")
        #expect(try snapshot(of: shell.scratch["box/packs"]) == packs && rotation.errors.contains("join` on: b."))
        try shell.scratch.write("new-phrase", try #require(rotation.object["phrase"] as? String))

        // The removed device ignores the notice, and writes where the others look.
        try shell.run("echo junk > junk && c add junk && c purge scan --yes && c sync", exits: 1, saying: "device join")
        try shell.run(
            "cp -rn c/segments c/packs box/; cp c/segments/* b/segments/; cp -rn c/packs b/; b ls | grep junk")
        try shell.run("echo secret > secret && a add secret && a sync && b sync", exits: 1, saying: "rotated")
        try shell.run(Self.pairing("b", host: "--via box"), saying: "brought along")
        try shell.run(
            "a sync && a cat mine && b cat scan | cmp - in/scan.bin && a search tag:unsynced | grep lease && b verify")
        #expect(
            try shell.titles(on: "a") == ["lease", "mine", "scan", "secret"]
                && shell.titles(on: "b") == shell.titles(on: "a"))
        #expect(try shell.run("a device ls --json").array.compactMap { $0["name"] as? String } == ["b", "first"])

        try shell.run("rm -r c")
        try shell.recover("c", from: "box", saying: "was replaced")
        #expect(try !shell.titles(on: "c").contains("secret"))
        try shell.run("rm -r c && a rotate --finish --yes", saying: "never took in")
        try shell.run("a rotate --finish --unmerged --yes")
        try shell.recover("c", from: "box", exits: 3, saying: "was replaced")
        try shell.run("a recover --phrase-file phrase", exits: 3)
        try shell.run("mv new-phrase phrase")
        try shell.recover("c", from: "box")
        #expect(try shell.titles(on: "c") == shell.titles(on: "a"))
    }
}
