import CofferTestSupport
import Testing

struct ProtectionTests {
    func shellWithPassport() throws -> Shell {
        let shell = try Shell()
        try shell.run("echo zanzibar > passport.txt && coffer add passport.txt --tag travel --type id")
        return shell
    }

    func writePAM(in shell: Shell, _ module: String) throws {
        try shell.scratch.write("pam/coffer", "auth required \(module)\naccount required pam_permit.so\n")
    }

    @Test func aProtectedItemShowsItsTitleUntilThePassphraseIsGivenAgain() throws {
        let shell = try shellWithPassport()
        let listed = try shell.run("coffer ls --json").array[0]
        #expect(listed["title"] as? String == "passport" && listed["protected"] as? Bool == true)
        #expect(try !shell.run("coffer ls --json; coffer ls; coffer ls --csv; coffer tag ls").text.contains("travel"))
        for query in ["zanzibar", "absent"] {
            #expect(try shell.run("coffer search \(query) --json", saying: "1 protected item").titles == [])
        }
        for command in ["cat passport", "show passport", "export --to out", "edit passport --type letter"] {
            #expect(try shell.run("coffer \(command)", exits: 3, saying: "needed again").text == "")
        }
        try shell.run("! test -e out")
        // A script's passphrase opens nothing for the commands of others.
        #expect(try shell.run("coffer cat passport --passphrase-file pass").text == "zanzibar\n")
        try shell.run("coffer cat passport", exits: 3)

        let terminal = try Terminal("coffer show passport", in: shell)
        try terminal.answer("Passphrase, to open \"passport\"", with: "correct horse")
        #expect(terminal.finish() == 0 && terminal.text.contains("zanzibar") && terminal.text.contains("travel"))
        #expect(try shell.run("coffer search zanzibar --json").titles == ["passport"])
        try shell.run("coffer config set lock.idle 9h", exits: 3, saying: "needed again to loosen")
        try shell.run("coffer lock && coffer unlock --passphrase-file pass && coffer cat passport", exits: 3)
        try shell.run("coffer reveal --passphrase-file pass && coffer cat passport")
    }

    @Test func markingAFolderThatHoldsNothingWarnsAndNoGuessFindsAProtectedItemsFolder() throws {
        let shell = try Shell()
        try shell.run("mkdir -p Documents/Health && echo pills > Documents/Health/a.txt && coffer add Documents")
        try shell.run("coffer mark --folder Health", saying: "no item was in or below")
        try shell.run("coffer mark --folder Doctor --password-file pass --passphrase-file pass", saying: "no item was")
        #expect(try !shell.run("coffer mark --folder documents/health").errors.contains("Warning"))
        for folder in ["Documents/Health", "Documents/Absent"] {
            try shell.run("coffer mark --folder \(folder) --privileged", saying: "no unprotected item was")
            try shell.run("coffer folder pin \(folder)", exits: 3, saying: "look for the folder")
        }
        try shell.run("coffer folder pin Documents/Health --passphrase-file pass")
    }

    @Test func whatWouldMisleadOrDestroyUnaskedAsks() throws {
        let shell = try shellWithPassport()
        try shell.run(
            "echo a > a.txt && coffer add a.txt --tag travel && echo 12345678 | coffer card add Licence --type id")
        for command in ["export --to out", "mark", "move --new-passphrase-file pass"] {
            try shell.run("coffer \(command) --query tag:travel", exits: 3, saying: "choose among protected items")
        }
        try shell.run("echo 5 | coffer card set Licence", exits: 3, saying: "needed again")
        #expect(try shell.run("coffer card show Licence --passphrase-file pass").text.contains("12345678"))
    }

    @Test func passwordFilesOpenTheirFoldersForSearchesToo() throws {
        let shell = try Shell()
        for name in ["a", "b"] {
            try shell.run("echo zanzibar \(name) > \(name).txt && coffer add \(name).txt --folder \(name)")
            try shell.run("coffer mark --folder \(name) --password-file \(name).txt --passphrase-file pass")
        }
        let search = "coffer search zanzibar --json --passphrase-file pass --folder-password-file a.txt"
        #expect(try shell.run(search).titles == ["a"])
        #expect(try shell.run(search + " --folder-password-file b.txt").titles.sorted() == ["a", "b"])
    }

    @Test func anAttachedBankStatementProtectsItsNote() throws {
        let shell = try Shell()
        try shell.run(
            "printf 'Bank statement\\nIBAN GB00 0000\\nOpening balance 10.00\\nClosing balance 3,172.64\\n' > s.txt")
        try shell.run("echo see | coffer note new Money && coffer note attach Money s.txt")
        #expect(try shell.run("coffer search closing --json", saying: "1 protected item").titles == [])
    }

    @Test func aProtectedNoteIsSavedHoweverLongItsEditingTakes() throws {
        let shell = try Shell()
        try shell.run("echo old | coffer note new Diary && coffer mark Diary && coffer config set protect.time 3s")
        try shell.run(
            "echo 'sleep 3.2; echo new > \"$1\"' > editor && coffer reveal --passphrase-file pass && VISUAL='sh editor' coffer note edit Diary"
        )
        #expect(try shell.run("coffer cat Diary --passphrase-file pass").text == "new\n")
    }

    @Test func foldersAndModesGiveTheirExitCodes() throws {
        let shell = try Shell()
        try shell.run("echo a > a.txt && coffer add a.txt --folder Law && coffer mark --folder Law --privileged")
        try shell.run("coffer share a --to a.age --password-file pass", exits: 6, saying: "never shared")
        try shell.run("echo own > own && coffer mark --folder Law --password-file own --passphrase-file pass")
        try shell.run("coffer cat a --passphrase-file pass", exits: 3, saying: "--folder-password-file")
        #expect(try shell.run("coffer cat a --folder-password-file own").text == "a\n")
        #expect(
            try shell.run("coffer mark --json --passphrase-file pass").array[0]["marks"] as? [String] == [
                "password", "privileged",
            ])
        try shell.run("coffer unmark --folder Law --password --phrase-file phrase")
        try shell.run("coffer mode away && coffer backup one", exits: 3)
        try shell.run("coffer mode travel && coffer backup one --passphrase-file pass", exits: 6)
        for command in ["recovery show", "recovery split -k 2 -n 3", "device pair --yes --listen 127.0.0.1:0"] {
            #expect(try shell.run("coffer \(command) --passphrase-file pass", exits: 6).text == "")
        }
        try shell.run("coffer mode home", exits: 3)
        #expect(try shell.run("coffer mode home --passphrase-file pass").text == "home\n")
    }

    @Test func aPAMServiceAnswersForProtectedItemsAndIsASecondFactorWhileTravelling() throws {
        let shell = try shellWithPassport()
        try writePAM(in: shell, "pam_deny.so")
        try shell.run(
            "coffer config set device.pam $PWD/pam/coffer --passphrase-file pass", exits: 3,
            saying: "did not let you in")
        try writePAM(in: shell, "pam_permit.so")
        try shell.run("coffer config set device.pam $PWD/pam/coffer", exits: 3, saying: "needed again")
        try shell.run("coffer config set device.pam $PWD/pam/coffer --passphrase-file pass && coffer mode travel")
        #expect(try shell.run("coffer reveal && coffer cat passport").text == "zanzibar\n")
        try shell.run("coffer mode home", exits: 3)

        try writePAM(in: shell, "pam_deny.so")
        try shell.run("coffer lock; coffer unlock --passphrase-file pass", exits: 3, saying: "did not let you in")
        try writePAM(in: shell, "pam_permit.so")
        try shell.run("coffer unlock --passphrase-file pass && coffer mode away --passphrase-file pass")
        try writePAM(in: shell, "pam_deny.so")
        try shell.run("coffer unlock --passphrase-file pass && coffer reveal", exits: 3, saying: "did not let you in")
    }

    @Test(arguments: ["screen", "suspend"])
    func theAgentLocksWithTheDesktop(cause: String) throws {
        let (shell, bus) = (try Shell(), try DesktopBus(withKeyring: false))
        try shell.run(
            "DBUS_SESSION_BUS_ADDRESS='\(bus.address)' DBUS_SYSTEM_BUS_ADDRESS='\(bus.address)' coffer unlock --passphrase-file pass && coffer status"
        )
        try cause == "screen" ? bus.lockScreen() : bus.suspend()
        try shell.run("for _ in $(seq 300); do coffer status || exit; sleep 0.1; done", exits: 3)
        try shell.run(
            "for _ in $(seq 30); do coffer audit log --passphrase-file pass | grep 'lock  *by=\(cause)' && exit; done; false"
        )
    }

    @Test func lockingEndsWhatIsBeingViewedAndKeepsWhatAnEditorSaved() throws {
        let shell = try Shell()
        try shell.run(
            "head -c 40M /dev/urandom > film.bin && coffer add --no-read film.bin && echo one | coffer note new Diary")
        let outcome = try shell.run(
            "coffer cat film | { head -c 1 > /dev/null; coffer lock; wc -c; }", exits: 3, saying: "was locked")
        #expect(Int(outcome.text.dropLast()) ?? .max < 20 << 20)
        try shell.scratch.write("editor", "echo two > \"$1\"; coffer lock; exec sleep 600")
        try shell.run(
            "coffer unlock --passphrase-file pass && EDITOR='sh editor' coffer note edit Diary", exits: 3,
            saying: "was locked")
        #expect(try shell.run("coffer cat Diary --passphrase-file pass").text == "two\n")
    }

    @Test func noPassphraseIsTakenUnderATracer() throws {
        try Shell().run("strace -o /dev/null coffer unlock --passphrase-file pass", exits: 6, saying: "debugger")
    }

    @Test func theAuditCommandsNameABreak() throws {
        let shell = try shellWithPassport()
        try shell.run(
            "coffer cat passport --passphrase-file pass && coffer lock && coffer unlock --passphrase-file pass")
        let events = try shell.run("coffer audit log --json").array.compactMap { $0["event"] as? String }
        #expect(events == ["begin", "unlock", "add", "unlock", "open", "lock", "unlock"])
        try shell.run("coffer audit verify && coffer audit export --to audit && sh audit/verify.sh")
        // Whichever files a new entry changes are removed.
        try shell.run(
            "cp -r vault/local before && coffer audit export --to again && for f in $(ls before); do cmp -s {before,vault/local}/$f || rm vault/local/$f; done"
        )
        #expect(
            try shell.run("coffer audit verify --json", exits: 4, saying: "broken at entry").object["ok"] as? Bool
                == false)
    }
}
