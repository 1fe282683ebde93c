import CofferTestSupport
import Foundation
import Testing

struct LinkTests {
    @Test func aLinkGivesItsFilesAndNothingElseOfTheSpace() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run("echo x > .bashrc && a add .bashrc && a edit lease --tag divorce --folder Lawyer --set fee=900")
        let made = try shell.run("a link create lease scan .bashrc --expires 1h --opens 2 --json").object
        let url = try #require(made["url"] as? String)
        #expect(url.hasPrefix(relay.url + "/link#v1.") && made["expires"] is String)
        try shell.run("echo '<\(url)>.' | coffer link open --to out")
        #expect(files(below: shell.scratch["out"]).sorted() == ["_.bashrc", "lease.txt", "scan.bin"])
        try shell.run("cmp out/scan.bin in/scan.bin && cmp out/lease.txt in/lease.txt && test ! -e vault")
        let listed = try shell.run("a link ls --json").array
        #expect(listed.map { $0["id"] as? String } == [made["id"] as? String] && listed[0]["opens"] as? Int == 1)

        try shell.run("c init \(Shell.cheap) && echo \(url) | c link open && c cat scan | cmp - in/scan.bin")
        let shown = try shell.run("c show lease --json").text
        #expect(shown.contains("zanzibar") && !["divorce", "Lawyer", "fee"].contains(where: shown.contains))
        try shell.run("echo \(url) | coffer link open --to late", exits: 1, saying: "used up")

        let secret = String(url.suffix(43))
        for (name, bytes) in try snapshot(of: shell.scratch["a"]) { #expect(!bytes.holds(secret.utf8), "\(name)") }
        try shell.run("! grep -rsF -e '\(secret)' -e zanzibar -e lease.txt \(relay.data) \(relay.log)")
    }

    @Test func aPassphraseIsNeededAndTenWrongOnesLockTheLink() throws {
        let shell = try Shell.devices(on: RelayServer.shared.get())
        try shell.scratch.write("right", "caf\u{e9} au lait\n")
        try shell.scratch.write("decomposed", "cafe\u{301} au lait\r\n")
        try shell.run("a link create lease --expires 7d --password-file right > link")
        try shell.run("coffer link open --to out < link", exits: 3, saying: "--password-file")
        try shell.run("coffer link open --to out --password-file decomposed < link && cmp out/lease.txt in/lease.txt")
        try shell.run("coffer link open --to out --password-file pass < link", exits: 3, saying: "for good: 9")
        // The URL's secret alone is a wrong try too.
        try shell.run("for _ in $(seq 9); do sed s/v1p/v1/ link | coffer link open --to out; done", exits: 3)
        try shell.run("coffer link open --to out --password-file right < link", exits: 3, saying: "locked for good")
        #expect(try shell.run("a link ls --json").array.map { $0["locked"] as? Bool } == [true])
    }

    @Test func anyDeviceRenewsOrRevokesALinkAsItsItemsAllow() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        for wrong in ["", "--expires 8d", "--expires soon", "--expires 1h --opens 0"] {
            try shell.run("a link create lease \(wrong)", exits: 2)
        }
        let made = try shell.run("a link create lease --expires 1h --json && a sync").object
        let (id, url) = (try #require(made["id"] as? String).prefix(6), try #require(made["url"] as? String))
        try shell.recover("b", from: relay.url)
        let renewed = try shell.run("b link renew \(id) --expires 2d --json").object
        #expect(renewed["expires"] as? String ?? "" > made["expires"] as? String ?? "z")
        try shell.run(
            "b mark lease --privileged && b link renew \(id) --expires 2d", exits: 6, saying: "never shared")
        try shell.run("a rm lease && a purge --yes && a link renew \(id) --expires 2d", exits: 6, saying: "purged")
        try shell.run("a remote rm relay --erase --yes", exits: 1, saying: "it has links")
        try shell.run("b mode travel && b link revoke \(id)")
        try shell.run("echo \(url) | coffer link open --to out", exits: 1, saying: "revoked")
        try shell.run("echo \(url.dropLast(3)) | coffer link open --to out", exits: 1, saying: "not a whole")
        try shell.run(
            "echo \(url.replacing("#v1", with: "#v2")) | coffer link open --to out", exits: 1, saying: "newer")
    }

    @Test func whatARelayAltersIsNotWritten() throws {
        let relay = try RelayServer()
        let shell = try Shell.devices(on: relay)
        let before = files(below: relay.data)
        try shell.run("a link create scan --expires 1h > link")
        let stored = try #require(files(below: relay.data).first { !before.contains($0) })
        var bytes = try contents(of: "\(relay.data)/\(stored)")
        bytes[bytes.count - 1] ^= 1
        try overwrite("\(relay.data)/\(stored)", with: bytes)
        try shell.run("coffer link open --to out < link", exits: 4, saying: "altered")
        #expect(files(below: shell.scratch["out"]).isEmpty)
    }

    @Test func aLinkIsStrippedLikeAnExport() throws {
        let shell = try Shell.devices(on: RelayServer.shared.get())
        let places = try shell.run(
            """
            set -e
            convert -size 32x32 xc:gray photo.jpg && exiftool -q -GPSLatitude=35.3 -GPSLatitudeRef=N photo.jpg
            a add photo.jpg --no-read > /dev/null
            for level in none location; do
                a link create photo --expires 1h --strip $level | coffer link open --to $level > /dev/null
                exiftool -T -n -GPSLatitude $level/photo.jpg
            done
            """)
        #expect(places.text == "35.3\n-\n")
    }
}
