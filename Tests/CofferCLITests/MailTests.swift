import CofferTestSupport
import Foundation
import Testing

struct MailTests {
    private static func message(_ subject: String, type: String = "text/plain", body: String) -> String {
        """
        From: =?utf-8?q?J=C3=BCrgen_Amsel?= <billing@example.org>
        To: Alex Wren <alex@example.net>
        Subject: \(subject)
        Date: Sun, 31 Dec 2023 23:30:00 -0800
        Content-Type: \(type)

        \(body)

        """
    }

    private static func mixed(_ subject: String, boundary: String = "b", _ parts: [String]) -> String {
        let body = parts.map { "--\(boundary)\n\($0)\n" }.joined() + "--\(boundary)--"
        return message(subject, type: "multipart/mixed; boundary=\(boundary)", body: body)
    }

    private static func attached(_ name: String, _ text: String) -> String {
        "Content-Disposition: attachment; filename=\"\(name)\"\n\n\(text)"
    }

    private static func attachments(of item: [String: Any]?) -> [String] {
        (item?["attachments"] as? [[String: Any]] ?? []).compactMap { $0["name"] as? String }
    }

    private static let envelope = "From billing@example.org Mon Jan  1 07:30:00 2024\n"

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func everySampleMatches() throws {
        let expected = try #require(SharedSamples.json("mail/expected.json") as? [String: [String: Any]])
        let (shell, folder) = (try Shell(), SharedSamples.folder + "/mail")
        let added = try shell.added(expected.keys.map { "\(folder)/\($0)" }.joined(separator: " "))
        var count = 0
        for (file, sample) in expected {
            let messages = sample["messages"] as? [[String: Any]] ?? [sample]
            let names = messages.count == 1 ? [file] : (1...messages.count).map { "\(file.dropLast(5))-\($0).eml" }
            try shell.run("(\(names.map { "coffer cat \($0)" }.joined(separator: "; "))) | cmp - \(folder)/\(file)")
            for (name, message) in zip(names, messages) {
                func list(_ key: String) -> [String] { message[key] as? [String] ?? [] }
                let item = try #require(added[name])
                count += 1
                #expect(item["kind"] as? String == "mail")
                for key in ["subject", "from"] { #expect(item[key] as? String == message[key] as? String) }
                #expect(item["title"] as? String == message["subject"] as? String)
                #expect(Set(Self.attachments(of: item)) == Set(list("attachments") + list("nested_attachments")))
                let text = try shell.pages(of: name).joined()
                #expect(list("words").filter { !text.contains($0) } == [], "\(name)")
                let query = (list("words") + list("attachment_words")).joined(separator: " ")
                #expect(try shell.names(found: query).contains(name), "\(name)")
            }
        }
        #expect(added.count == count && count > 10)
    }

    @Test func detailsAreAutomaticAndSurviveAnExport() throws {
        let shell = try Shell()
        let html = """
            Content-Type: text/html; charset=windows-1252

            <style>p { color: mauve }</style><script>trickery()</script><p>Gas<b>meter</b> &amp; caf&eacute;</p>
            <img src="https://example.invalid/beacon.png"><table><tr><td>left<td>right</table>
            """
        let inner = Self.envelope + Self.mixed("Inner", boundary: "c", [Self.attached("bill.txt", "nestling")])
        let parts = [
            html, Self.attached("../../BILL.txt", "kilowatt"), Self.attached("..", "dots"),
            "Content-Type: message/rfc822\n\n" + inner,
        ]
        try shell.scratch.write("bill", Self.envelope + Self.mixed("Your =?utf-8?q?gas=0A=1B?= bill", parts))
        #expect(try shell.added("bill --no-read").count == 1)
        let item = try #require(shell.run("coffer read --json").list("read").first)
        #expect(item["title"] as? String == "Your gas bill")
        #expect(item["correspondent"] as? String == "Jürgen Amsel <billing@example.org>")
        #expect(item["date"] as? String == "2023-12-31")
        #expect(Self.attachments(of: item) == ["BILL.txt", "Inner.eml", "attachment", "bill (2).txt"])
        #expect(try shell.pages(of: "bill")[0].contains("Gasmeter & café\nleft\tright"))
        #expect(try shell.names(found: "mauve") + shell.names(found: "trickery") + shell.names(found: "beacon") == [])
        #expect(try shell.run("coffer cat bill --attachment BILL.txt").text == "kilowatt")

        try shell.run("coffer edit bill --title Mine --date 2020-02-02 && coffer read bill && coffer export --to out")
        try shell.run("coffer rm bill && coffer purge --yes && coffer import out && coffer verify")
        let back = try shell.run("coffer show Mine --json").object
        #expect(back["subject"] as? String == "Your gas bill" && back["date"] as? String == "2020-02-02")
        #expect(Self.attachments(of: back) == Self.attachments(of: item))
        #expect(try shell.names(found: "kilowatt nestling Jurgen billing@example.org Wren") == ["bill"])
    }

    @Test func aMessageSentAsAPlainFileIsOpenedToo() throws {
        let shell = try Shell()
        let inner = Data(Self.mixed("Inner", boundary: "c", [Self.attached("bill.txt", "nestling")]).utf8)
        let part = "Content-Type: application/octet-stream; name=old.eml\nContent-Transfer-Encoding: base64\n\n"
        try shell.scratch.write("outer.eml", Self.mixed("Outer", [part + inner.base64EncodedString()]))
        #expect(try Self.attachments(of: shell.added("outer.eml")["outer.eml"]) == ["bill.txt", "old.eml"])
        #expect(try shell.names(found: "nestling") == ["outer.eml"])
    }

    @Test(arguments: ["\n", "\r\n"])
    func aMailboxIsSplitAcrossWindowsAndAddedOnce(lineEnd: String) throws {
        let shell = try Shell()
        func entry(_ number: Int, body: String) -> [UInt8] {
            let text = Self.envelope + Self.message("Number \(number)", body: body) + "\n"
            return Array(text.replacingOccurrences(of: "\n", with: lineEnd).utf8)
        }
        // The second envelope lies across the end of the first mebibyte.
        let padding = String(repeating: "-", count: (1 << 20) - 2 - entry(1, body: "").count)
        let entries = [
            entry(1, body: padding), entry(2, body: ">From here\n\nFrom 10:30 on\nwe are closed"),
            entry(3, body: "Third"),
        ]
        try shell.scratch.write("Inbox", entries.joined())
        let added = try shell.added("Inbox --tag post")
        #expect((1...3).map { added["Inbox-\($0).eml"]?["size"] as? Int } == entries.map(\.count))
        #expect(added.values.allSatisfy { $0["tags"] as? [String] == ["post"] })
        #expect(try shell.pages(of: "Number 2")[0].contains("\nFrom here\n"))

        try shell.scratch.write("Inbox", (entries + [entry(4, body: "Fourth")]).joined())
        let again = try shell.run("coffer add Inbox --json")
        #expect(
            again.list("added").map { $0["title"] as? String } == ["Number 4"] && again.list("duplicates").count == 3)
        #expect(try shell.added("Inbox --as file --no-read").keys.sorted() == ["Inbox"])
    }

    @Test func limitsAndEncryptionAreNamed() throws {
        let shell = try Shell()
        let deep = (0..<100).reduce("\nbottom") {
            "Content-Type: multipart/mixed; boundary=x\($1)y\n\n--x\($1)y\n\($0)\n--x\($1)y--"
        }
        let cases = [
            "deep": (Self.mixed("Deep", ["\nsurface", deep]), "32 levels"),
            "many": (
                Self.mixed("Many", ["\nsurface"] + (0..<300).map { Self.attached("\($0)", "") }), "250 attachments"
            ),
            "flood": (Self.mixed("Flood", Array(repeating: "\n", count: 100_001)), "2000 parts"),
            "sealed": (
                Self.message("Sealed", type: "application/pkcs7-mime; smime-type=enveloped-data", body: "x"),
                "encrypted"
            ),
        ]
        for (name, (text, _)) in cases { try shell.scratch.write("\(name).eml", text) }
        let added = try shell.added("*.eml")
        for (name, (_, reason)) in cases {
            #expect((added["\(name).eml"]?["text_problem"] as? String)?.contains(reason) == true, "\(name)")
        }
        #expect(Self.attachments(of: added["many.eml"]).count == 250)
        #expect(try shell.names(found: "surface").sorted() == ["deep.eml", "many.eml"])
        try shell.run("coffer cat flood.eml | cmp - flood.eml")
    }
}
