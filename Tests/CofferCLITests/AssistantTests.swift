import CofferTestSupport
import Foundation
import Testing

struct AssistantTests {
    private func shell(with endpoint: RecordingEndpoint) throws -> Shell {
        let shell = try Shell()
        try shell.run("echo 'The tenancy ends on 31 March 2027.' | coffer note new Flat")
        try shell.run("coffer ai ask 'when does my lease end?' --yes", exits: 6, saying: "is off")
        try shell.run("coffer ai on --endpoint \(endpoint.url)/v1 --model m --search \(endpoint.url)")
        return shell
    }

    @Test func eachActionPrintsItsResultAndTheLedgerHasThemAll() throws {
        let endpoint = try RecordingEndpoint()
        let shell = try shell(with: endpoint)
        try shell.run(
            "coffer ai ask 'when does my lease end?'", exits: 2,
            saying: "to \(endpoint.url.dropFirst(7)) (this computer)")
        #expect(try endpoint.takeRequests().isEmpty)
        let answer = try shell.run("coffer ai ask 'when does my lease end?' --always").text
        #expect(answer.hasPrefix("It ends on 31 March 2027 [1].\n\n[1] Flat ("))
        #expect(
            try shell.run("coffer ai extract Flat --field rent --save").object as NSDictionary == ["rent": "900 EUR"])
        let shown = try shell.run("coffer show Flat --json").object
        #expect(shown["ai"] as? Bool == true && shown["fields"] as? [String: String] == ["rent": "900 EUR"])

        try shell.run("convert -size 64x64 xc:white page.png && coffer add page.png --as document")
        try endpoint.folder.write("answer", "marmalade \u{1b}[2J")
        #expect(try shell.run("coffer ai read page --yes").text.hasPrefix("marmalade"))
        #expect(try shell.run("coffer read page > /dev/null && coffer search marmalade --json").array.count == 1)
        try shell.run("coffer research notice period --clip 1", saying: "Stored as the note")
        #expect(try shell.run("coffer cat 'Notice periods'").text.contains("<https://law.example/notice>"))
        let ledger = try shell.run("coffer ai ledger --json").array
        #expect(ledger.map { $0["action"] as? String } == ["research", "read", "extract", "ask"])
        #expect(
            try ledger.reversed().prefix(3).map { $0["request"] as? String }
                == endpoint.takeRequests().prefix(3).map(\.body))
    }

    @Test func onATerminalItAsksFirstAndRemembersARefusal() throws {
        let endpoint = try RecordingEndpoint()
        let shell = try shell(with: endpoint)
        let asking = try Terminal("coffer ai name Flat", in: shell)
        try asking.wait(for: "the start of the text of")
        try asking.answer("Send it?", with: "n")
        #expect(asking.finish() == 6)
        try shell.run("coffer ai name Flat --yes", exits: 6, saying: "was refused")
        #expect(try endpoint.takeRequests().isEmpty)
    }

    @Test(arguments: [false, true])
    func aRequestStopsOnCtrlCOrALock(locks: Bool) throws {
        let endpoint = try RecordingEndpoint()
        let shell = try shell(with: endpoint)
        try endpoint.folder.write("fault", "wait")
        let asking = try Terminal("coffer ai ask 'when does it end?' Flat --yes", in: shell)
        try asking.wait(for: "It ")
        if locks { try shell.run("coffer lock") } else { asking.type("\u{3}") }
        #expect(asking.finish() != 0 && asking.text.contains(locks ? "was locked" : "interrupted"))
        #expect(
            try shell.run("coffer ai ledger --json --passphrase-file pass").array.map { $0["outcome"] as? String } == [
                "stopped"
            ])
    }
}
