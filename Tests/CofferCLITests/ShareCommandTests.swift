import CofferTestSupport
import Testing

/// Both directions against the real `age` and GNU tar.
struct ShareCommandTests {
    static let longPath =
        String(repeating: "földer ", count: 12) + "x/" + String(repeating: "name ", count: 25) + "x.bin"
    /// Runs `coffer` on the receiver's vault.
    static let other = "COFFER_VAULT=other COFFER_PASSPHRASE_FILE=pass coffer"

    let shell: Shell

    init() throws {
        shell = try Shell()
        try shell.scratch.write("in/letter.txt", "a letter from zanzibar")
        try shell.scratch.write("in/\(Self.longPath)", noise(1_300_000))
        try shell.scratch.write("password", "ten chärs!\n")
        try shell.run(
            """
            coffer add in --tag trip && \(Self.other) init \(Shell.cheap) &&
            for key in one two three; do age-keygen -o $key && age-keygen -y $key > $key.pub; done
            """)
    }

    func expectImported(sourceLocation: SourceLocation = #_sourceLocation) throws {
        try shell.run(
            "rm -rf back && \(Self.other) export --query 'tag:trip' --to back && diff -r in back/in",
            sourceLocation: sourceLocation)
        #expect(
            try shell.run("\(Self.other) search zanzibar --json").titles == ["letter"], sourceLocation: sourceLocation)
    }

    @Test func ageOpensAShareForEachRecipientAndImportTakesTheFolder() throws {
        let report = try shell.run(
            """
            (echo '# Two'; cat two.pub) > list
            coffer share --query tag:trip --to s.age --recipient $(cat one.pub) --recipients-file list --json
            """)
        #expect(report.list("shared").count == 2 && report.object["file"] as? String == "s.age")
        for key in ["one", "two"] {
            let unpacking = "mkdir $k.d && age -d -i $k s.age | tar x -C $k.d && diff -r in $k.d/in"
            #expect(try shell.run("k=\(key); \(unpacking)").errors.isEmpty)
        }
        try shell.run("age -d -i three s.age", exits: 1, saying: "no identity matched")
        try shell.run("\(Self.other) import one.d", saying: "Added 2 items")
        try expectImported()
    }

    @Test func ageOpensAShareWhosePasswordWasTypedTwice() throws {
        let sharing = try Terminal("coffer share --query tag:trip --to s.age", in: shell)
        try sharing.answer("share: ", with: "nine chär")
        try sharing.wait(for: "10 characters")
        for second in ["another one", "ten chärs!"] {
            try sharing.answer("share: ", with: "ten chärs!")
            try sharing.answer("again: ", with: second)
        }
        #expect(sharing.finish() == 0 && sharing.text.contains("They differ") && !sharing.text.contains("chärs"))
        let opening = try Terminal("mkdir out && age -d s.age | tar x -C out && diff -r in out/in", in: shell)
        try opening.answer("passphrase", with: "ten chärs!")
        #expect(opening.finish() == 0, "\(opening.text)")
        try shell.run("\(Self.other) import s.age --password-file password", saying: "Added 2 items")
        try expectImported()
    }

    @Test func importAsksForThePasswordThatAgeWasGiven() throws {
        let sealing = try Terminal("coffer export --to out && tar c out | age -p -o s.age", in: shell)
        try sealing.answer("Enter passphrase", with: "short")
        try sealing.answer("Confirm passphrase", with: "short")
        #expect(sealing.finish() == 0, "\(sealing.text)")
        try shell.run("\(Self.other) import s.age", exits: 3, saying: "--password-file")
        try shell.run("\(Self.other) import s.age --identity-file one", exits: 3, saying: "sealed to a password")
        try shell.run("\(Self.other) import s.age --password-file password", exits: 3, saying: "does not open")
        let importing = try Terminal("\(Self.other) import s.age", in: shell)
        try importing.answer("Password of the share: ", with: "short")
        #expect(importing.finish() == 0, "\(importing.text)")
        try expectImported()
    }

    @Test(arguments: [
        "tar c --format=gnu -C out . | age", "tar c --format=posix ./out | age --armor",
        "tar c --format=posix --pax-option=comment=global -C out manifest.json in | age",
    ])
    func importTakesWhatTarAndAgeMadeOfAnExport(making: String) throws {
        try shell.run("coffer export --to out && \(making) -R two.pub -R one.pub > parcel && cat three one > keys")
        try shell.run("\(Self.other) import parcel --identity-file keys", saying: "Added 2 items")
        try expectImported()
    }

    @Test func importJoinsAPathThatUstarSplit() throws {
        let (top, name) = (String(repeating: "t", count: 80), String(repeating: "n", count: 80))
        try shell.scratch.write("\(top)/\(name)", "plain")
        try shell.scratch.write("\(top)/manifest.json", #"{"format":"coffer-export","items":[{"file":"\#(name)"}]}"#)
        try shell.run("tar c --format=ustar \(top) | age -R one.pub > s.age && coffer import s.age --identity-file one")
        #expect(try shell.run("coffer cat \(name)").text == "plain")
    }

    @Test func aWrongKeyIsExit3AndDamageIsExit4WithNothingImported() throws {
        try shell.run("coffer share --query tag:trip --to s.age --recipients-file one.pub")
        try shell.run("\(Self.other) import s.age", exits: 3, saying: "--identity-file")
        try shell.run("\(Self.other) import s.age --identity-file two", exits: 3, saying: "not sealed to any key")
        try shell.run("\(Self.other) import s.age --identity-file one.pub", exits: 2, saying: "no age X25519 key")
        let (whole, filler) = (try contents(of: shell.scratch["s.age"]), files(below: shell.scratch["other/packs"]))
        // The first line, the MAC, the nonce, and the first, a middle and the last chunk.
        let altered = [3, 140, 175, 300, whole.count / 2, whole.count - 1].map { position in
            whole[..<position] + [whole[position] ^ 1] + whole[(position + 1)...]
        }
        let cut = [0, 10, 100, 184, 184 + 65_552, whole.count - 1].map { whole[..<$0] }
        for bytes in altered + cut + [whole[...] + [0]] {
            try shell.scratch.write("bad.age", bytes)
            try shell.run("\(Self.other) import bad.age --identity-file one", exits: 4, saying: "Nothing was imported")
        }
        #expect(try shell.run("\(Self.other) ls --json").titles == [])
        #expect(files(below: shell.scratch["other/packs"]) == filler)
    }

    @Test func badUsageWritesNothingAndRepeatsNoSecret() throws {
        let share = "coffer share letter --to s.age"
        try shell.run(share, exits: 2, saying: "no terminal")
        try shell.run("\(share) --password-file <(echo nine chär)", exits: 2, saying: "10 characters")
        try shell.run("\(share) --password-file password --recipients-file one.pub", exits: 2, saying: "not both")
        try shell.run("\(share) --recipient age1qqqq", exits: 2, saying: "not an age X25519 recipient")
        try shell.run("\(share) --recipients-file /dev/null", exits: 2, saying: "no recipient")
        #expect(try !shell.run("\(share) --recipients-file one", exits: 2).errors.contains("AGE-SECRET"))
        try shell.run("coffer share --to s.age --password-file password", exits: 2, saying: "at least one item")
        try shell.run(
            "test ! -e s.age && echo mine > s.age && \(share) --password-file password", exits: 1, saying: "exists")
        #expect(try contents(of: shell.scratch["s.age"]) == Array("mine\n".utf8))
    }

    @Test func neitherDirectionWritesPlaintextToAFile() throws {
        // Coffer forbids tracing by its own user, but not by the root of its user namespace.
        try shell.run(
            """
            \(Self.other) unlock; trap 'coffer lock --vault other' EXIT
            mkdir trace; $([ $(id -u) = 0 ] || echo unshare -r) strace -ff -y -s 2000000 -o trace/call \
              -e trace=write,pwrite64,writev,pwritev,pwritev2 sh -c '
              coffer share letter --to s.age --recipients-file one.pub &&
              coffer --vault other import s.age --identity-file one' 2>&1 | cat >/dev/null
            grep -ahE '^[a-z0-9]+\\([0-9]+</' trace/* | grep -av '</memfd:' > writes
            """)
        let writes = try contents(of: shell.scratch["writes"])
        #expect(writes.holds("age-encryption.org".utf8) && writes.holds("/other/".utf8))
        #expect(!writes.holds("zanzibar".utf8) && !writes.holds("letter".utf8))
    }
}
