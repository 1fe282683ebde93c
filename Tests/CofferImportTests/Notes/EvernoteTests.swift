import CofferKit
import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

struct EvernoteTests {
    /// Of "abc", from RFC 1321.
    let hash = "900150983cd24fb0d6963f7d28e17f72"

    func note(_ title: String, _ body: String = "text", _ rest: String = "") -> String {
        "<note><title>\(title)</title><content><![CDATA[<en-note>\(body)</en-note>]]></content>\(rest)</note>"
    }

    func export(_ notes: String..., prolog: String = "") -> [UInt8] {
        Array("<?xml version=\"1.0\"?>\(prolog)<en-export>\(notes.joined())</en-export>".utf8)
    }

    func resource(_ base64: String, _ name: String, _ type: String = "image/png") -> String {
        "<resource><data>\(base64)</data><mime>\(type)</mime>"
            + "<resource-attributes><file-name>\(name)</file-name></resource-attributes></resource>"
    }

    @Test func pairsOfWindows1252ThatPassForUTF8AreNotTakenForIt() throws {
        let text = "5 €, „groß“ and “CAFÉ”"
        let saved = try #require(
            String(decoding: export(note("café", text)), as: UTF8.self).data(using: .windowsCP1252))
        #expect(try ReadNotes(Array(saved)).note("café").text.contains(text))
    }

    @Test func aStrayByteDoesNotSpoilAnExportInUTF8() throws {
        let saved = export(note("caf^", "„groß“")).map { $0 == 0x5e ? 0xe9 : $0 }
        #expect(try ReadNotes(saved).note("café").text.contains("„groß“"))
    }

    @Test func attachmentsHaveSafeDistinctNamesAndAreAllLinked() throws {
        let body = "<en-media hash='\(hash.uppercased())'/><div><en-media hash='ff' type='application/pdf'/></div>"
        let resources = [("YW\n  Jj", "../a b.png"), ("ZGVm", "../A B.PNG"), ("Z2hp", ""), ("Z", "bad.png")]
        let read = try ReadNotes(export(note("n", body, resources.map { resource($0, $1) }.joined())))
        let note = try read.note("n")
        #expect(note.attachments.map(\.name) == ["_a b.png", "_A B (2).PNG", "attachment.png"])
        #expect(try note.attachments.map { try $0.read().text } == ["abc", "def", "ghi"])
        #expect(
            note.text == """
                ![_a b.png](_a%20b.png)
                [ff.pdf](ff.pdf)

                ![_A B (2).PNG](_A%20B%20%282%29.PNG)

                ![attachment.png](attachment.png)

                ![bad.png](bad.png)
                """)
        #expect(read.skipped.map { $0.reason.components(separatedBy: "\"")[1] } == ["bad.png", "ff.pdf"])
    }

    @Test func encryptedTextLinksAndRemindersAreKept() throws {
        let body = "<en-crypt hint='pet' cipher='AES'>RU5DMA==</en-crypt><a href='evernote:///view/1'>Other</a>"
        let rest = """
            <note-attributes><source-url>http://a.b</source-url><reminder-time>20220120T070000Z</reminder-time>
            </note-attributes><task><title>Loose</title><dueDate>20240101T100000Z</dueDate></task>
            """
        let note = try ReadNotes(export(note("n", body, rest))).note("n")
        #expect(
            note.text == "Encrypted in Evernote (hint: pet, cipher: AES)\n\n```\nRU5DMA==\n```\n\n[[Other]]\n\n"
                + "- [ ] Loose (due 2024-01-01T10:00:00Z)")
        #expect(note.fields == ["source url": "http://a.b", "reminder": "2022-01-20T07:00:00Z"])
    }

    @Test func aBadNoteIsNamedAndTheRestAreRead() throws {
        let deep = String(repeating: "<a>", count: 50_000)
        let read = try ReadNotes(
            export(
                note("a&nbsp;\u{b}1"), note("bad", "", "<tag>R&D</tag>"), note("b"), note("deep", "", deep),
                "<note><title>open</title>", note("c")))
        #expect(read.titles == ["a\u{a0} 1", "b", "c"])
        #expect(
            read.skippedNames == [
                "export", "export, note 2 \"bad\"", "export, note 4 \"deep\"", "export, note 5 \"open\"",
            ])
    }

    @Test func declaredEntitiesAreRefusedAndNoDTDIsLoaded() throws {
        let scratch = try Scratch()
        let laughs = (1...9).map { "<!ENTITY e\($0) '\(String(repeating: "&e\($0 - 1);", count: 10))'>" }.joined()
        for entities in [
            "<!ENTITY e0 'ha'>" + laughs, "<!ENTITY e9 SYSTEM 'file://\(try scratch.write("own", "secret"))'>",
        ] {
            let error = ReadNotes.failure {
                try ReadNotes(export(note("&e9;"), prolog: "<!DOCTYPE en-export [\(entities)]>"))
            }
            #expect(error?.code == .damaged && error?.description.contains("entities") == true)
        }
        let prolog = "<!DOCTYPE en-export SYSTEM '\(try scratch.write("own.dtd", "<!ENTITY e 'secret'>"))'>"
        #expect(try ReadNotes(export(note("&e;"), prolog: prolog)).titles == ["&e;"])
    }

    @Test(arguments: [String.Encoding.utf8, .utf16])
    func charactersSurviveTheJoinsOfALongFile(encoding: String.Encoding) throws {
        let text = String(repeating: "é😀x", count: 60_000)
        let bytes = try #require(export(note("n", text)).text.data(using: encoding))
        #expect(try ReadNotes(bytes).notes.map { $0.text == text } == [true])
    }

    @Test func aNoteIsGivenBeforeTheRestIsReadAndTheCallersErrorPassesThrough() throws {
        let scratch = try Scratch()
        let filler = note("filler", String(repeating: "x", count: 200_000))
        let path = try scratch.write("a", export(note("first"), filler, note("old")))
        let source = try #require(try NoteSource(detecting: path))
        var titles: [String] = []
        #expect(throws: CancellationError.self) {
            try source.read(phrase: nil) { note, _ in
                titles.append(note.title)
                try scratch.write("a", export(self.note("first"), filler, self.note("new")))
                if titles.count == 3 { throw CancellationError() }
            } skipped: {
                Issue.record("\($0)")
            }
        }
        #expect(titles == ["first", "filler", "new"])
    }

    @Test func aFolderOfSeveralFilesMakesNotebooks() throws {
        let scratch = try Scratch()
        try scratch.write("Work.enex", export(note("a")))
        #expect(try ReadNotes(scratch.path).notes.map(\.folder) == [""])
        try scratch.write("Stack/Home.enex", export(note("b")))
        try scratch.write("Cut.enex", export(note("c")).dropLast(30))
        try scratch.write("README.md", "other")
        let read = try ReadNotes(scratch.path)
        #expect(read.notes.map(\.folder) == ["Stack/Home", "Work"])
        #expect(read.skippedNames == ["Cut.enex, note 1 \"c\"", "README.md"])
        #expect(ReadNotes.failure { try ReadNotes(scratch["Cut.enex"]) }?.code == .damaged)
    }
}
