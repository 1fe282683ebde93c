import CofferTestSupport
import Foundation
import Testing

struct AgentTests {
    @Test func theAgentServesOnlyItsOwnVaultUntilItIsLocked() throws {
        let shell = try Shell()
        #expect(try shell.run("stat -c %a run/coffer run/coffer/*").text == "700\n600\n")
        try shell.run("cp -r vault copy && coffer ls && coffer ls --vault copy", exits: 3)
        try shell.run("coffer unlock --passphrase-file pass && coffer lock && coffer ls", exits: 3)
        #expect(try shell.run("ls run/coffer").text.isEmpty)
    }

    @Test func lockFindsTheAgentFromAnyEnvironmentAndWithoutAReadableVault() throws {
        let shell = try Shell()
        try shell.run(
            "mv vault/vault.json . && env -u XDG_RUNTIME_DIR coffer lock && mv vault.json vault", saying: "Locked.")
        try shell.run("coffer ls", exits: 3)
    }

    @Test func anIdleAgentLocksItself() throws {
        let shell = try Shell()
        try shell.run("coffer config lock.idle 1s && coffer unlock --passphrase-file pass")
        try shell.run(
            "for try in $(seq 600); do [ -z \"$(ls run/coffer)\" ] && break; sleep 0.1; done; coffer ls", exits: 3)
    }

    @Test func noAgentStartsInAFolderThatOthersCanEnter() throws {
        try Shell().run(
            "coffer lock && chmod 755 run/coffer && coffer unlock --passphrase-file pass", exits: 1, saying: "only you")
    }

    @Test func noCommandHasAHandlerThatWouldReportACrash() throws {
        let status = try Shell().run(
            """
            mkfifo words; SWIFT_BACKTRACE=enable=yes coffer unlock --passphrase-file words >&2 &
            exec 3> words; sed -n 's/^SigCgt:\\s*//p' /proc/$!/status; cat pass >&3; exec 3>&-; wait $!
            """)
        let caught = try #require(UInt64(status.text.dropLast(), radix: 16))
        let crashes = [SIGQUIT, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP]
        #expect(crashes.filter { caught >> ($0 - 1) & 1 == 1 } == [])
    }

    @Test(.enabled(if: geteuid() == 0, "only root can act as two users"))
    func theAgentCannotBeDumpedAndRefusesAnotherUser() throws {
        let shell = try Shell(bare: true)
        let asNobody = "setpriv --reuid nobody --regid nogroup --clear-groups"
        try shell.run("cp \(Programs.coffer) coffer && chown -R nobody . && chmod 755 .")
        try shell.run(
            "\(asNobody) sh -c './coffer init \(Shell.cheap) --passphrase-file pass && ./coffer unlock --passphrase-file pass'"
        )
        defer { _ = try? shell.attempt("\(asNobody) ./coffer lock") }

        // Root gets past the folder's permissions, so only the check of the peer stands in its way.
        let ask = #"""
            perl -MIO::Socket::UNIX -e '$SIG{PIPE} = "IGNORE"; $s = IO::Socket::UNIX->new(Peer => glob "run/coffer/*") or die;
            print $s "\1"; print 0 + read($s, $answer, 33), " ", unpack("i", $s->sockopt(SO_PEERCRED))'
            """#
        let (own, other) = (
            try shell.run("\(asNobody) \(ask)").text.split(separator: " "),
            try shell.run(ask).text.split(separator: " ")
        )
        #expect(own.first == "33" && other.first == "0")
        try shell.run("\(asNobody) cat /proc/\(own.last ?? "")/environ", exits: 1, saying: "Permission denied")
    }
}
