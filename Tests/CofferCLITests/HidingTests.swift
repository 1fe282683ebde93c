import CofferTestSupport
import Testing

struct HidingTests {
    /// With a hidden space whose passphrase is in `hidden`, and that has the note "Secret".
    func shellWithHiddenSpace() throws -> Shell {
        let shell = try Shell()
        try shell.run(
            "echo 'under the floor' > hidden && echo 'hand it over' > duress && echo open | coffer note new Open")
        try shell.run("coffer space create --new-passphrase-file hidden > hidden-phrase")
        try shell.run("echo zanzibar | coffer note new Secret --passphrase-file hidden")
        return shell
    }

    @Test func noCommandOfTheFirstSpaceSaysAnythingElseOnceThereIsAHiddenOne() throws {
        let shell = try Shell()
        try shell.run(
            "echo 'under the floor' > hidden && echo 'a boiler' > a.txt && coffer add a.txt && coffer remote add box $PWD/box && coffer config set device.auto-sync off && coffer sync"
        )
        let commands = [
            "status", "ls", "ls --trash", "search zanzibar", "search boiler", "verify", "config", "tag ls", "folder ls",
            "sync",
            "remote ls", "device ls", "audit log", "audit verify", "drop --key", "device-key", "mode", "show Secret",
        ]
        let script =
            commands.map { "coffer \($0) 2>&1; coffer \($0) --json 2>&1; echo $?" }.joined(separator: "\n")
            + "\ncoffer doctor | grep -v 'free space'"
        let before = try shell.run(script).text
        try shell.run(
            "coffer space create --new-passphrase-file hidden && echo zanzibar | coffer note new Secret --passphrase-file hidden"
        )
        try shell.run("coffer remote add own $PWD/own --passphrase-file hidden && coffer sync --passphrase-file hidden")
        let after = try shell.run(script).text
        // Each sync moves the time of the last one on.
        let lines = [before, after].map { $0.replacing(/\d\d:\d\d:\d\dZ/, with: "").split(separator: "\n") }
        #expect(
            lines[0].difference(from: lines[1]).isEmpty && before.contains("boiler"),
            "\(lines[0].difference(from: lines[1]))")
    }

    @Test func settingAndTestingPassphrasesWarnsBeforeTheTriesRunOut() throws {
        let shell = try shellWithHiddenSpace()
        let both = "--passphrase-file pass --new-passphrase-file duress"
        for verb in ["set", "test"] {
            #expect(try !shell.run("coffer duress \(verb) \(both)").errors.contains("a try"))
        }
        try shell.run("coffer duress test \(both)", saying: "only one is left")
        try shell.run("coffer duress test \(both)", saying: "every passphrase is refused")
        try shell.run("coffer ls --passphrase-file pass", exits: 3, saying: "too many tries")
    }

    @Test func aHiddenSpacesIndexIsInMemoryUntilTheLock() throws {
        let shell = try shellWithHiddenSpace()
        let (listing, stay) = (
            "ls -l --full-time vault/index",
            "ls run/coffer /dev/shm/coffer-$UID 2>/dev/null | grep -c \"^s$(ls run/coffer | head -1 | cut -c1-16)\""
        )
        let index = try shell.run(listing).text
        try shell.run("coffer unlock --passphrase-file hidden")
        #expect(try shell.run("coffer search zanzibar --json").titles == ["Secret"] && shell.run(listing).text == index)
        #expect(try shell.run(stay).text == "2\n")
        try shell.run("ls run/coffer | head -1 | cut -c1-16 > prefix && ! grep -rs zanzibar run vault && coffer lock")
        try shell.run("! ls run/coffer /dev/shm/coffer-$UID 2>/dev/null | grep \"$(cat prefix)\"")
    }

    @Test func aSpaceIsNotTakenInBesideItselfUnderAnotherKey() throws {
        let shell = try Shell()
        let phrase = "coffer recovery show --json --passphrase-file pass | sed 's/.*\"phrase\":\"\\([^\"]*\\).*/\\1/'"
        try shell.run(
            "echo zanzibar > a.txt && echo other > other && coffer add a.txt && coffer backup old && \(phrase) > old-phrase"
        )
        try shell.run(
            "coffer rotate --yes --passphrase-file pass && \(phrase) > new-phrase && coffer backup new --passphrase-file pass"
        )
        try shell.run("coffer recover --vault second --from old --phrase-file old-phrase --new-passphrase-file pass")
        for (vault, name) in [("vault", "old"), ("second", "new")] {
            try shell.run(
                "coffer recover --vault \(vault) --from \(name) --phrase-file \(name)-phrase --new-passphrase-file other",
                exits: 1, saying: "Use an empty folder")
            #expect(try shell.run("coffer cat a --vault \(vault) --passphrase-file pass").text == "zanzibar\n")
        }
    }

    @Test func norIsItWhenOneOfTheTwoIsFromBeforeAnyFileWasAdded() throws {
        let shell = try Shell()
        let phrase = #"coffer recovery show --json --passphrase-file pass | sed 's/.*"phrase":"\([^"]*\).*/\1/'"#
        try shell.run("echo zanzibar > a.txt && echo other > other && coffer backup old && coffer add a.txt")
        try shell.run("\(phrase) > old-phrase && coffer rotate --yes --passphrase-file pass && \(phrase) > new-phrase")
        try shell.run("coffer backup new --passphrase-file pass")
        try shell.run("coffer recover --vault second --from old --phrase-file old-phrase --new-passphrase-file pass")
        for (vault, name) in [("vault", "old"), ("second", "new")] {
            try shell.run(
                "coffer recover --vault \(vault) --from \(name) --phrase-file \(name)-phrase --new-passphrase-file other",
                exits: 1, saying: "Use an empty folder")
        }
        #expect(try shell.run("coffer cat a --passphrase-file pass").text == "zanzibar\n")
    }

    @Test func aDuressPassphraseThatIsGivenSeveralTimesAtOnceOpensEachTime() throws {
        let shell = try shellWithHiddenSpace()
        try shell.run("coffer duress set --passphrase-file pass --new-passphrase-file duress && coffer lock")
        try shell.run("seq 4 | xargs -P 4 -I{} coffer ls --passphrase-file duress")
        #expect(try shell.run("coffer ls --json --passphrase-file duress").titles == ["Open"])
    }

    @Test func unlockingAnotherSpaceIsLoggedAsAnyLock() throws {
        let shell = try shellWithHiddenSpace()
        try shell.run("coffer unlock --passphrase-file hidden && coffer unlock --passphrase-file pass && coffer lock")
        let locks = try shell.run("coffer audit log --event lock --json --passphrase-file pass").array
        #expect(locks.map { $0["details"] as? [String: String] } == [["by": "request"], ["by": "request"]])
    }

    @Test func itemsMoveAndASpaceIsErasedAfterAWarning() throws {
        let shell = try shellWithHiddenSpace()
        try shell.run("coffer move Open --new-passphrase-file duress", exits: 3, saying: "wrong passphrase")
        try shell.run("coffer move Open --new-passphrase-file hidden")
        #expect(try shell.run("coffer ls --json").titles == [])
        #expect(try Set(shell.run("coffer ls --json --passphrase-file hidden").titles) == ["Open", "Secret"])
        try shell.run("coffer space erase --passphrase-file hidden", exits: 2, saying: "2 items that no remote has")
        try shell.run("coffer space erase --yes --passphrase-file hidden && coffer verify")
        try shell.run(
            "coffer recover --phrase-file hidden-phrase --new-passphrase-file hidden", exits: 3, saying: "opens nothing"
        )
    }

    @Test func aDuressPassphraseLooksLikeAnyUnlockAndErasesInTheBackground() throws {
        let shell = try shellWithHiddenSpace()
        try shell.run("coffer duress set --passphrase-file pass --new-passphrase-file duress")
        try shell.run("coffer duress test --passphrase-file duress", exits: 2)
        try shell.run("coffer duress test --new-passphrase-file duress", exits: 3, saying: "passphrase again")
        try shell.run(
            "coffer duress test --passphrase-file pass --new-passphrase-file duress", saying: "Nothing was erased")
        let ordinary = try shell.run("coffer ls --passphrase-file pass")
        try shell.run("coffer unlock --passphrase-file hidden && coffer cat Secret && ls vault/segments > before")

        let under = try shell.run("coffer ls --passphrase-file duress")
        #expect(under.text == ordinary.text && under.errors == ordinary.errors)
        try shell.run("coffer status", exits: 3)
        try shell.run(
            "for _ in $(seq 300); do [ $(ls vault/segments | grep -cFf before) = 2 ] && exit; sleep 0.1; done; false")
        try shell.run("coffer verify --passphrase-file duress")
        for old in ["hidden", "pass"] {
            try shell.run("coffer ls --passphrase-file \(old)", exits: 3, saying: "wrong passphrase")
        }
        try shell.run(
            "coffer recover --phrase-file hidden-phrase --new-passphrase-file hidden", exits: 3, saying: "opens nothing"
        )
    }

    /// Moves the secret away, uses duress there, and moves it back.
    func exercise(_ shell: Shell, place: String, with variables: String) throws {
        func run(_ script: String, exits status: Int32 = 0, sourceLocation: SourceLocation = #_sourceLocation) throws
            -> String
        {
            try shell.run("export \(variables)\n\(script)", exits: status, sourceLocation: sourceLocation).text
        }
        let secret = try contents(of: shell.scratch["vault/device.key"]).prefix(32)
        _ = try run("coffer device-key \(place)", exits: 3)
        #expect(try run("coffer device-key \(place) --passphrase-file pass") == place + "\n")
        #expect(try !snapshot(of: shell.scratch["vault"]).values.contains { $0.holds(secret) })
        #expect(try run("coffer cat Secret --passphrase-file hidden") == "zanzibar\n")
        _ = try run("coffer duress set --passphrase-file pass --new-passphrase-file duress && cp -r vault copy")
        _ = try run("coffer ls --passphrase-file duress")
        // The copy has every slot, and no secret to use them with.
        _ = try run("coffer ls --vault copy --passphrase-file hidden", exits: 3)
        _ = try run("coffer device-key file --passphrase-file duress")
        try shell.run("coffer verify --passphrase-file duress")
        #expect(try !contents(of: shell.scratch["vault/device.key"]).holds(secret))
        #expect(
            try shell.attempt("export \(variables); coffer ls --vault copy --passphrase-file duress").errors.contains(
                "recover"))
    }

    @Test func theDeviceSecretGoesToATPMAndBack() throws {
        let tpm = try TPMServer()
        try exercise(shellWithHiddenSpace(), place: "tpm", with: "TPM2TOOLS_TCTI='\(tpm.address)'")
        #expect(try tpm.run("getcap", "handles-nv-index").isEmpty)
    }

    @Test func theDeviceSecretGoesToAKeyringAndBack() throws {
        let bus = try DesktopBus(withKeyring: true)
        try exercise(shellWithHiddenSpace(), place: "keyring", with: "DBUS_SESSION_BUS_ADDRESS='\(bus.address)'")
        extendLifetime(bus)
    }

    @Test(arguments: [true, false])
    func aTPMSignsTheAuditLogAndItsLossPointsToRecover(isCleared: Bool) throws {
        let (shell, tpm) = (try Shell(), try TPMServer())
        try shell.run(
            "coffer device-key tpm --tcti swtpm:path=$PWD/none --passphrase-file pass", exits: 1,
            saying: "stays where it was")
        try shell.run("echo open | coffer note new Open && coffer audit export --to before")
        try shell.run("coffer device-key tpm --tcti '\(tpm.address)' --passphrase-file pass")
        let keys =
            try shell.run("coffer audit export --to after --json && sh after/verify.sh >&2").object["keys"] as? [String]
        #expect(keys?.count == 2)
        try shell.run("coffer lock")
        if isCleared { try tpm.clear() } else { tpm.stop() }
        try shell.run(
            "coffer unlock --passphrase-file pass", exits: isCleared ? 4 : 3, saying: "coffer recover --new-device-key")
        try shell.run(
            "coffer recover --new-device-key --phrase-file phrase --new-passphrase-file pass",
            saying: "`coffer device-key tpm` moves it out")
        #expect(
            try shell.run("coffer audit verify --passphrase-file pass >&2 && coffer cat Open --passphrase-file pass")
                .text == "open\n")
    }
}
