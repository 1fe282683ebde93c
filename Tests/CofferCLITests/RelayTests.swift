import CofferTestSupport
import Foundation
import Testing

/// Accounts and sync, with the real relay.
struct RelayTests {
    @Test func anInviteMakesOneAccountWhichThePhraseAloneFindsAgain() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        #expect(try shell.counts("a sync") == [0, 0, 0, 0])
        try shell.recover("b", from: relay.url)
        try shell.run("b cat scan | cmp - in/scan.bin && b verify --remote origin")
        #expect(try shell.run("b account status --json").object["used"] as? Int ?? 0 > 300_000)

        try shell.run("c init \(Shell.cheap) > other && c remote add r $(cat url)", exits: 1, saying: "--invite-file")
        try shell.run("c remote add r $(cat url) --invite-file invite", exits: 1, saying: "wrong, used or expired")
        try shell.run("c remote add r http://relay.invalid --invite-file invite", exits: 1, saying: "by https")
        try shell.run("c link ls", exits: 1, saying: "needs a relay")
    }

    @Test func aSpaceFromABackupFileFindsItsLinksAndInboxAgainAndACopyOfACheckpointDoesNot() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run("a inbox on > address && a link create lease --expires 1h && a backup file")
        try shell.recover("b", from: "file")
        try shell.run("b link ls", exits: 1, saying: "coffer remote add relay \(relay.url)")
        try shell.run("b remote add relay $(cat url) && b sync && b inbox address | cmp - address")
        #expect(try shell.run("b link ls --json").array.count == 1)

        try shell.run("a remote add usb $PWD/usb --backup && a sync")
        try shell.recover("c", from: "usb --as-of 2100-01-01")
        try shell.run("c link ls", exits: 1, saying: "--invite-file")
    }

    @Test func aHiddenSpaceThatDuressErasedComesBackFromItsRelayWithTheMailThatWaited() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        let hidden = "coffer --vault a --passphrase-file hidden"
        try shell.run("echo 'under the floor' > hidden && echo 'hand it over' > duress")
        try shell.run(
            "a space create --new-passphrase-file hidden > words && a move lease --new-passphrase-file hidden")
        try shell.run("echo \(relay.invite()) | \(hidden) remote add own $(cat url) --invite-file -")
        try shell.run("\(hidden) inbox on > address && \(hidden) sync && a duress set --new-passphrase-file duress")
        try shell.run("cp duress pass && a ls")
        try shell.run("\(hidden) ls", exits: 3)

        try shell.writeMail("Late", from: "ann@good.example")
        try shell.run("post $(cat address) < Late")
        try shell.run(
            "coffer recover --vault a --from $(cat url) --phrase-file words --new-passphrase-file hidden",
            saying: "a hidden space")
        try shell.run("\(hidden) sync && \(hidden) verify && a sync && a verify")
        #expect(try shell.run("\(hidden) ls --json").titles.sorted() == ["Late", "lease"])
        #expect(try shell.titles(on: "a") == ["scan"])
    }

    @Test func rotationShutsOutADeviceAndTheOthersPairAgainThroughTheRelay() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run(DeviceTests.pairing("b", host: "--via relay", guest: "--from $(cat url)"), saying: "has joined")
        try shell.writeMail("Early", from: "ann@good.example")
        try shell.run("a inbox on > address && post $(cat address) < Early && echo mine | b note new Unsynced")
        try shell.run("a rotate --no-fetch --yes > new-phrase")
        try shell.run("b sync", exits: 1, saying: "moved to a new key")
        try shell.run("b link ls", exits: 1, saying: "moved to a new key")
        try shell.recover("c", from: relay.url, exits: 1, saying: "moved to a new key")

        try shell.writeMail("Late", from: "ann@good.example")
        try shell.run("post $(cat address) < Late")
        try shell.run(DeviceTests.pairing("b", host: "--via relay"))
        try shell.run("mv new-phrase phrase")
        try shell.recover("c", from: relay.url)
        #expect(try shell.titles(on: "c") == ["Early", "Late", "Unsynced", "lease", "scan"])
    }

    @Test func aRotationThatCouldNotReachTheRelayIsFinishedByALaterSync() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run("a remote rm relay && a rotate --yes > second && a rotate --yes > third")
        try shell.recover("b", from: relay.url)
        try shell.run("a remote add relay $(cat url) && a sync && mv third phrase")
        try shell.run("b sync", exits: 1, saying: "moved to a new key")
        try shell.recover("c", from: relay.url)
        #expect(try shell.titles(on: "c") == ["lease", "scan"])
    }

    @Test func afterAThiefHasRotatedFirstANewInviteMakesANewAccount() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.recover("b", from: relay.url)
        try shell.run(
            "b rotate --yes && a remote rm relay && a rotate --yes > phrase",
            saying: "account and inbox on \(relay.url)")
        try shell.run("echo \(relay.invite()) | a remote add relay $(cat url) --invite-file - && a sync")
        try shell.recover("c", from: relay.url)
    }

    @Test func aFullAccountCanStillPurgeTakeMailCloseItsInboxAndRotate() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay, invite: relay.invite("--quota", "3M"))
        for (name, seed) in [("one", 1), ("two", 2)] {
            try shell.scratch.write(name, noise(1_800_000, seed: seed))
        }
        try shell.run("a inbox on > address && a add one --no-read && a sync && a add two --no-read")
        try shell.run("a sync", exits: 5, saying: "quota")
        try shell.run("a rm one && a purge --yes && a sync && a rm two && a purge --yes && a sync")
        try shell.run(
            "(printf 'From: a@b.example\\nSubject: Large\\n\\n'; head -c 800000 one | base64) | post $(cat address)")
        try shell.run("a sync && a verify --remote relay")

        try shell.recover("b", from: relay.url)
        try shell.run("a add two --no-read && a inbox off", saying: "is off")
        try shell.run("a rotate --yes", exits: 5, saying: "quota")
        try shell.run("b sync", exits: 1, saying: "moved to a new key")
    }

    @Test func whatASizeCapLeftToAnAccountComesBackWhenThatIsToBeDeleted() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.recover("b", from: relay.url)
        #expect(
            try shell.run("b config device.size-cap 50KB > /dev/null && b sync --json").object["evicted"] as? Int == 1)
        try shell.run("b account delete --yes", exits: 1, saying: "only copy")
        try shell.run(
            "a account delete --yes && b sync && b sync && b remote rm origin && b cat scan | cmp - in/scan.bin")
    }

    @Test func aWatchHearsOfAChangeLongBeforeItsInterval() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.recover("b", from: relay.url)
        try shell.run(
            """
            b sync --watch --interval 1d 2> told & watch=$!
            trap 'kill $watch; wait $watch' EXIT
            hears() { for _ in $(seq 2400); do [ $(grep -c 'received [1-9]' told) -ge $1 ] && return; sleep 0.1; done; false; }
            until [ -s told ]; do kill -0 $watch || exit; sleep 0.1; done
            echo 1 | a note new First && a sync && hears 1 && heard=$(grep -c 'received [1-9]' told) &&
            echo 2 | a note new Second && a sync && hears $((heard + 1))
            """)
        #expect(try shell.titles(on: "b").contains("First"))
    }

    @Test func deletingAnAccountEndsItsLinksAndShowsOnEveryDeviceUntilOneCancels() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.recover("b", from: relay.url)
        try shell.run("a link create lease --expires 1d > link && a account delete", exits: 2, saying: "--yes")
        #expect(try shell.run("a account delete --yes --json").object["deletion"] is String)
        try shell.run("coffer link open --to out < link", exits: 1, saying: "revoked")
        try shell.run("b sync", saying: "will be deleted")
        #expect(try shell.run("b status").text.contains("WILL BE DELETED"))
        try shell.run("b account delete --cancel")
        #expect(try !shell.run("a sync").errors.contains("deleted") && !shell.run("a status").text.contains("DELETED"))
    }

    @Test func aFullAccountSaysSoAndAPinnedKeyIsTheOnlyOneTrusted() throws {
        let keys = try Shell(bare: true)
        let pins = try keys.run(
            """
            for name in own other; do
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=relay -keyout $name.key -out $name.pem
                echo pin=sha256//$(openssl pkey -in $name.key -pubout -outform der | openssl dgst -sha256 -binary | base64)
            done
            """
        ).text.split(separator: "\n")
        let relay = try RelayServer(["--tls-cert", keys.scratch["own.pem"], "--tls-key", keys.scratch["own.key"]])
        let shell = try Shell.devices(
            on: relay, invite: relay.invite("--quota", "1M"), options: "--credentials-file <(echo \(pins[0]))")
        try shell.recover("b", from: relay.url, exits: 1, saying: "not trusted")
        try shell.recover(
            "b", from: "\(relay.url) --credentials-file <(echo \(pins[1]))", exits: 1, saying: "another key")
        try shell.scratch.write("large", noise(2 << 20))
        try shell.run("a add large --no-read && a sync", exits: 5, saying: "quota")
        try shell.run("a link create large --expires 1h", exits: 1, saying: "quota")
    }
}
