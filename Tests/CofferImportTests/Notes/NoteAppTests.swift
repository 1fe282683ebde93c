import CofferCrypto
import CofferKit
import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

/// What the samples of Keep, Joplin, Standard Notes and Catchlight do not show.
struct NoteAppTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    func json(_ value: Any) throws -> String {
        String(decoding: try JSONSerialization.data(withJSONObject: value, options: .sortedKeys), as: UTF8.self)
    }

    func writeTakeout() throws {
        try scratch.write(files: [
            "Takeout/Notizen/a.json": """
            {"title":"a","isTrashed":false,"color":"RED","textContent":"# *x*","userEditedTimestampUsec":1000000,
            "attachments":[{"filePath":"p.jpeg"}],"annotations":[{"url":"http://a.b","title":"Site"}]}
            """,
            "Takeout/Notizen/b.json":
                #"{"title":"b","userEditedTimestampUsec":1,"listContent":[{"text":"x\ny","isChecked":true}]}"#,
            "Takeout/Notizen/c.json": "{\"title\":", "Takeout/Notizen/a.html": "", "Takeout/Notizen/Labels.txt": "",
            "Takeout/Notizen/p.jpg": "picture", "Takeout/Photos/z.json": "{}",
        ])
    }

    @Test(arguments: [
        "mv Takeout export", "mv Takeout/Notizen export", "mkdir export; mv Takeout export",
        "zip -qr - Takeout | cat > export",
        "zip -qr0 e.zip Takeout; mv e.zip export", "zip -qr -fz e.zip Takeout; mv e.zip export",
        "python3 -m zipfile -c export Takeout",
    ])
    func aTakeoutReadsAlikeHoweverItIsPacked(packing: String) throws {
        try writeTakeout()
        try scratch.shell(packing)
        let read = try ReadNotes(scratch["export"])
        let note = try read.note("a")
        #expect(
            note.text == "\\# \\*x\\*\n\n![p.jpeg](p.jpeg)\n\n[Site](http://a.b)" && note.fields == ["colour": "red"])
        #expect(try note.attachments.map { try $0.read().text } == ["picture"])
        #expect(note.created == Date(timeIntervalSince1970: 1))
        #expect(try read.note("b").text == "- [x] x\n  y")
        #expect(read.skippedNames.filter { $0 != "z.json" } == ["c.json"])
    }

    @Test func oneKeepFileFindsItsPicture() throws {
        try writeTakeout()
        let read = try ReadNotes(scratch["Takeout/Notizen/a.json"])
        #expect(read.notes.map(\.attachments.count) == [1] && read.skipped.isEmpty)
    }

    @Test func aStreamedZipThatIsCutGivesItsFirstNotes() throws {
        try writeTakeout()
        try scratch.write("Takeout/Notizen/p.jpg", noise(50_000))
        try scratch.shell("cd Takeout/Notizen; zip -q - a.json b.json p.jpg | cat > ../../whole")
        let read = try ReadNotes(contents(of: scratch["whole"]).prefix(20_000))
        #expect(read.titles == ["a", "b"] && read.notes[0].attachments.isEmpty)
        #expect(read.skipped.count { $0.reason.contains("cut short") } == 2)
    }

    @Test func aZipsBadFilesAreNamed() throws {
        try scratch.write(files: ["a.md": "good", "b.md": "altered", "c.md": "locked"])
        try scratch.shell(
            """
            zip -q0 e.zip a.md b.md; zip -q -P word e.zip c.md
            python3 -c "import zipfile; z = zipfile.ZipFile('e.zip', 'a'); z.writestr('../d.md', 'out'); z.close()"
            LC_ALL=C sed -i s/altered/ALTERED/ e.zip
            """)
        let read = try ReadNotes(scratch["e.zip"])
        #expect(read.titles == ["a"] && read.skippedNames == ["b.md", "c.md", "d.md"])
    }

    @Test func aZipBombIsRefusedWhetherItAdmitsItsSizeOrNot() throws {
        try scratch.shell(
            """
            python3 -c "import zipfile; z = zipfile.ZipFile('e.zip', 'w', 8); z.writestr('a.md', b'a' * 10**8); z.close()"
            """)
        #expect(ReadNotes.failure { try ReadNotes(scratch["e.zip"]) }?.description.contains("times its size") == true)
        var bytes = try contents(of: scratch["e.zip"])
        let size = try #require(bytes.position(of: "PK\u{1}\u{2}")) + 24
        bytes[size..<size + 4] = [0, 0, 16, 0]
        #expect(ReadNotes.failure { try ReadNotes(bytes) }?.description.contains("damaged inside the zip") == true)
    }

    @Test func joplinKeepsHTMLNotesTodosAndNotebooksThatLoop() throws {
        func id(_ digit: Int) -> String { String(repeating: "\(digit)", count: 32) }
        func item(_ digit: Int, _ text: String, _ properties: String) throws {
            let item = "\(text)\n\nid: \(id(digit))\n\(properties)\n"
            try scratch.write("raw/\(id(digit)).md", item.replacing("\n", with: "\r\n"))
        }
        let html = "<p><img src=':/\(id(4))'> <a href=':/\(id(2))'>Todo</a> <img src='data:image/gif;base64,YWJj'></p>"
        try item(1, "Clip\n\n" + html, "markup_language: 2\nparent_id: \(id(5))\ndeleted_time: 5\ntype_: 1")
        let body = "key: value\n\n[Clip](:/\(id(1))) `[a](:/\(id(1)))` ![](:/\(id(9)))"
        try item(2, "Todo\n\n" + body, "is_todo: 1\ntodo_due: 86400000\ntodo_completed: 0\ntype_: 1")
        try item(3, "", "encryption_applied: 1\ntype_: 1")
        try item(4, "scan", "file_extension: png\ntype_: 4")
        try item(5, "In/Out", "parent_id: \(id(6))\ntype_: 2")
        try item(6, "..", "parent_id: \(id(5))\ntype_: 2")
        try scratch.write(files: ["raw/resources/\(id(4)).png": "picture", "raw/\(id(7)).md": "junk"])
        let long = String(repeating: "d", count: 120)
        try scratch.shell("cp -r raw \(long); tar -cf gnu --format=gnu \(long); tar -cf pax --format=pax ./\(long)")
        for path in ["raw", "gnu", "pax"] {
            let read = try ReadNotes(scratch[path])
            let (clip, todo) = try (read.note("Clip"), read.note("Todo"))
            #expect(clip.text == "![scan.png](scan.png) [[Todo]] ![attachment.gif](attachment.gif)")
            #expect(try clip.attachments.map { try $0.read().text } == ["picture", "abc"])
            #expect(clip.folder == "_../In_Out" && clip.isTrashed)
            #expect(todo.text == "key: value\n\n[[Clip]] `[a](:/\(id(1)))` ![\(id(9))](\(id(9)))")
            #expect(todo.fields == ["to-do": "open", "due": "1970-01-02T00:00:00Z"])
            #expect(read.skippedNames == [2, 3, 7].map { id($0) + ".md" })
        }
    }

    @Test func standardNotesReadsEachEditorsText() throws {
        func node(_ type: String, _ children: [Any], _ more: [String: Any] = [:]) -> [String: Any] {
            more.merging(["type": type, "children": children]) { $1 }
        }
        func text(_ text: String) -> [String: Any] { ["type": "text", "text": text] }
        let inner = node("list", [node("listitem", [text("b")], ["checked": true])], ["listType": "check"])
        let root = node(
            "root",
            [
                node("list", [node("listitem", [text("a")]), node("listitem", [inner])], ["listType": "check"]),
                node(
                    "table", [node("tablerow", ["c", "d"].map { node("tablecell", [node("paragraph", [text($0)])]) })]),
                node("future", [text("e "), ["type": "snbubble", "itemUuid": "markdown"]]),
            ])
        let tasks = ["groups": [["name": "G", "tasks": [["description": "t", "completed": true]]]]]
        let cases = try [
            ("plain-text", "*a*\r\nb", "\\*a\\*\nb"), ("markdown", "*a*", "*a*"), ("rich-text", "<b>a</b>", "**a**"),
            ("code", "a()", "```\na()\n```"), ("task", json(tasks), "## G\n\n- [x] t"),
            ("super", json(["root": root]), "- [ ] a\n  - [x] b\n\n| c | d |\n| --- | --- |\n\ne [[markdown]]"),
        ]
        let items = try cases.map { type, text, _ in
            try json([
                "uuid": type, "content_type": "Note", "content": ["title": type, "noteType": type, "text": text],
            ])
        }
        let deep = String(repeating: "[", count: 100_000) + String(repeating: "]", count: 100_000)
        let gone = #"{"content_type":"Note","deleted":true}"#
        let read = try ReadNotes(Array("{\"items\":[\((items + [deep, gone]).joined(separator: ","))]}".utf8))
        #expect(read.notes.map(\.text) == cases.map(\.2))
        #expect(read.skippedNames == ["export, item 7"])
    }

    @Test func anEncryptedStandardNotesBackupSaysWhatToDo() {
        let backup = #"{"version":"004","items":[{"content_type":"Note","content":"004:ab:cd"}],"keyParams":{}}"#
        #expect(ReadNotes.failure { try ReadNotes(Array(backup.utf8)) }?.description.contains("Decrypted") == true)
    }

    @Test func aFirstVersionCatchlightFolderOpens() throws {
        let (phrase, uuid) = (NoteSampleTests.phrase, "00000000-0000-0000-0000-00000000000A")
        let keys = CatchlightKeys(phrase: phrase)
        let plain = Array(
            """
            {"schemaVersion":1,"bodyText":"Shop","checklistItems":[{"text":"Film","isComplete":true}],
            "timeReminder":{"scheduledDate":"2026-05-28T07:00:00.000Z","recurrence":"weekly","weekdays":[1,99]}}
            """.utf8)
        let nonce = noise(12)
        var (sealed, tag) = (plain, noise(16))
        plain.withUnsafeBytes { AESGCM(key: keys.note(uuid)).seal($0, nonce: nonce, into: &sealed, tag: &tag) }
        let file = try json([
            "version": 1, "uuid": uuid, "encryptedPayload": Data(nonce + sealed + tag).base64EncodedString(),
        ])
        func sign(_ text: String) -> String { HMAC.tag(for: Array(text.utf8), under: keys.signing).hex }
        var manifest: [String: Any] = [
            "version": 1, "manifestHmac": "", "takes": [["uuid": uuid, "hmac": sign(file)]],
        ]
        manifest["manifestHmac"] = sign(try json(manifest))
        try scratch.write(files: [
            "\(uuid).clk": file, "catchlight-manifest.json": json(manifest), "catchlight.lock": "",
        ])
        let read = try ReadNotes(scratch.path, phrase: phrase)
        #expect(read.notes.map(\.text) == ["Shop\n\n- [x] Film"] && read.skipped.isEmpty)
        #expect(
            try read.note("Shop").fields == ["reminder": "2026-05-28T07:00:00Z", "reminder repeats": "weekly, Sunday"])
    }

    @Test func aHeadingInsideACatchlightNoteStartsNoOther() throws {
        let export = """
            ---
            exported: 2026-06-21T08:00:00Z
            takes: 2
            ---

            ## Note — 2026-05-14
            One

            ## Note — 2020-01-01

            ## Reminder — 2026-05-15 · 🔔 2026-06-01 09:00
            Two

            <!-- catchlight:data
            [{"createdAt":"2026-05-14T09:30:00.000Z"},{"createdAt":"2026-05-15T09:30:00.000Z","isObie":true}]
            -->
            """
        let read = try ReadNotes(Array(export.utf8))
        #expect(read.notes.map(\.text) == ["One\n\n\\## Note — 2020-01-01", "Two"])
        #expect(read.notes.map(\.isPinned) == [false, true] && read.skipped.isEmpty)
    }
}
