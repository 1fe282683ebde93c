import CofferTestSupport
import Testing

struct FullDiskTests {
    /// Gives `b` a disk of its own, and repeats a command there with more and more room until `isDone` holds.
    /// Prints the exit code of the last try.
    private func squeeze(after setUp: String, _ command: String, until isDone: String) throws -> Shell.Outcome {
        let shell = try Shell.devices()
        try shell.scratch.write(
            "inside.sh",
            """
            mkdir disk && mount -t tmpfs none disk && sed -i 's,--vault b,--vault disk/b,' bin/b || exit
            { a remote add box box && a sync && b recover --from box --phrase-file phrase \(Shell.cheap) && \(setUp); } >&2 || exit
            for room in $(seq 0 12 600); do
                mount -o remount,size=$(($(df --output=used disk | tail -1) + room))k disk || exit
                \(command) > output; status=$?
                mount -o remount,size=1g disk
                if \(isDone); then echo $status; b verify >&2; exit; fi
            done
            """)
        return try shell.run("unshare -rm bash inside.sh", saying: "the disk is full")
    }

    @Test func aRotationThatFailsTakesItsPhraseBackAndOneThatGetsThroughSaysSo() throws {
        let outcome = try squeeze(
            after: "true", "b rotate --yes --no-fetch", until: #"! b recovery show --json | grep -qF "$(cat phrase)""#)
        #expect(outcome.text == "5\n" && outcome.errors.contains("The key is NOT rotated. Keep the old phrase"))
        #expect(outcome.errors.contains("Still exposed"))
    }

    @Test func aJoinThatHasChangedTheKeyIsPartlyDone() throws {
        let outcome = try squeeze(
            after: "a rotate --yes > new", "b device join --phrase-file new",
            until: #"b recovery show --json | grep -qF "$(cat new)""#)
        #expect(outcome.text == "5\n")
    }

    @Test func aSyncThatHasReceivedSomethingIsPartlyDone() throws {
        let outcome = try squeeze(
            after: "a edit lease --title Renamed && a sync", "b sync", until: "b ls | grep -q Renamed")
        #expect(outcome.text == "5\n")
    }
}
