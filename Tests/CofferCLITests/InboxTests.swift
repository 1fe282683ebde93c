import CofferTestSupport
import Foundation
import Testing

struct InboxTests {
    @Test func syncFilesMailWithWhatTheRelayFoundAndThenRemovesIt() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run("a inbox address", exits: 6, saying: "inbox on")
        try shell.writeMail("Bill", from: "ann@good.example", isVerified: true, attaching: ["run.exe", "all.zip"])
        try shell.writeMail("Forged", from: "ann@good.example")
        try shell.run("a inbox on > address && post $(cat address) < Bill && post $(cat address) < Forged")
        #expect(try shell.run("a sync --json").object["mail"] as? Int == 2)
        #expect(try shell.run("a inbox address --json").object["waiting"] as? Int == 0)

        try shell.recover("b", from: relay.url)
        let bill = try shell.run("b show Bill --json")
        #expect(bill.object["from"] as? String == "ann@good.example" && bill.text.contains("zanzibar"))
        #expect(
            bill.object["delivery"] as? NSDictionary == [
                "verified": true, "dropped": ["run.exe"], "archives": ["all.zip"],
            ])
        #expect(bill.list("attachments").map { $0["name"] as? String } == ["all.zip"])
        #expect(try shell.run("b show Forged").text.contains("NOT verified"))
        try shell.expectNoPlaintext(below: "a")

        try shell.run(
            "b inbox address --new --yes > new && ! cmp -s new address && a sync && a inbox address | cmp - new")
        try shell.run("post $(cat address) < Bill && a inbox off && b sync && post $(cat new) < Bill")
        try shell.run("b inbox on | cmp - new")
        #expect(try shell.titles(on: "b") == ["Bill", "Forged", "lease", "scan"])
    }

    @Test func mailOfUnknownSendersIsHeldOrDiscarded() throws {
        let relay = try RelayServer.shared.get()
        let shell = try Shell.devices(on: relay)
        try shell.run(
            "a inbox on --policy hold > address && a inbox senders --add 'Ann <Ann@Good.example>' --add bank.example")
        try shell.writeMail("Approved", from: "desk@bank.example", isVerified: true)
        try shell.writeMail("Forged", from: "ann@good.example")
        try shell.writeMail("Stranger", from: "bob@good.example", isVerified: true)
        try shell.run(
            "for mail in Approved Forged Stranger; do post $(cat address) < $mail; done; a sync",
            saying: "2 messages held")
        let held = try shell.run("a inbox held --json").array
        let ids = Dictionary(
            uniqueKeysWithValues: held.map { ($0["subject"] as? String ?? "", $0["id"] as? String ?? "") })
        #expect(ids.keys.sorted() == ["Forged", "Stranger"])

        // Two devices that file one letter before either has synced make one item of it.
        try shell.recover("b", from: relay.url)
        try shell.run("for device in a b; do $device inbox accept \(ids["Stranger"] ?? ""); done")
        try shell.run("a sync", saying: "1 message held")
        try shell.run("b sync")
        #expect(try shell.counts("a sync")[3] == 0)
        try shell.run(
            "a inbox discard \(ids["Forged"] ?? "") && a inbox senders --policy approved --remove @bank.example")
        try shell.run("post $(cat address) < Approved && a sync && b sync && b verify")
        try shell.run("a inbox senders --policy hold && post $(cat address) < Forged && a inbox held --json > held")
        // One that is purged while another device files it stays gone.
        try shell.run(
            """
            id=$(grep -o '[0-9a-f]\\{32\\}' held) && a inbox accept $id && b inbox accept $id && a rm Forged && a purge --yes &&
            a sync && b sync && a sync && test "$(b ls --trash --json)" = []
            """)
        let inbox = try shell.run("b inbox senders --json").object
        #expect(inbox["held"] as? Int == 0 && inbox["senders"] as? [String] == ["ann@good.example"])
        #expect(try shell.titles(on: "b") == ["Approved", "Stranger", "lease", "scan"])
        try shell.run("a inbox senders --add nonsense", exits: 2, saying: "not a sender")
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func theSampleMailBecomesTheItemsThatAddingItWouldMake() throws {
        let shell = try Shell.devices(on: RelayServer.shared.get())
        let folder = SharedSamples.folder + "/mail"
        try shell.run(
            "a inbox on > address && for mail in \(folder)/*.eml; do post $(cat address) < $mail || exit; done")
        try shell.run("a sync && c init \(Shell.cheap) && c add \(folder)/*.eml")
        let lists = try ["a", "c"].map { device in
            try shell.run("\(device) ls --kind mail --json").array.map { item in
                let names = (item["attachments"] as? [[String: Any]] ?? []).compactMap { $0["name"] as? String }
                return "\(item["subject"] as? String ?? "") \((item["from"] as? String ?? "").lowercased()) \(names)"
            }.sorted()
        }
        #expect(lists[0].count > 10 && lists[0] == lists[1])
    }
}
