import CofferKit
import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

struct MarkdownFolderTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func aVaultKeepsItsTextTagsDatesPinsAndTrash() throws {
        let text = """
            ---
            tags:
              - work
              - "#a/b"
            aliases: [Plan, "B, C"]
            created: 2020-01-02T03:04:05Z
            ---
            # Heading #Work #café, #123 a#b `#code` [[Other#part]] [x](Other.md) [[Not written v1.2]]\u{20}\u{20}

            ```
            #include ![[pic.png]]
            ```

                #indented

            """
        try scratch.write(files: [
            "v/Projects/Plan.md": text, "v/Other.md": "\u{feff}a\r\nb", "v/.trash/Old.md": "", "v/unused.png": "x",
            "v/.obsidian/bookmarks.json": #"{"items":[{"type":"group","items":[{"type":"file","path":"Other.md"}]}]}"#,
            "v/.obsidian/plugins/README.md": "", "v/binary.md": "\0\0\0\u{1}\0\0", "v/.git/HEAD": "", "v/.DS_Store": "",
        ])
        try scratch.shell("touch -d 2021-05-06T07:08:10Z v/Other.md v/Projects/Plan.md; zip -qr v.zip v")
        for path in ["v", "v.zip"] {
            let read = try ReadNotes(scratch[path])
            #expect(read.format == "Obsidian" && read.titles.sorted() == ["Old", "Other", "Plan"])
            #expect(read.skippedNames == ["binary.md", "unused.png"])
            let (plan, other, old) = try (read.note("Plan"), read.note("Other"), read.note("Old"))
            #expect(plan.text == text && plan.tags == ["work", "a/b", "café"] && plan.folder == "Projects")
            #expect(plan.fields == ["aliases": "Plan, B, C"] && !plan.isPinned && !plan.isTrashed)
            #expect(plan.created == utcDate("2020-01-02T03:04:05Z") && plan.modified == utcDate("2021-05-06T07:08:10Z"))
            #expect(other.text == "a\nb" && other.isPinned && other.created == plan.modified)
            #expect(old.isTrashed && old.folder == "")
        }
    }

    @Test(arguments: [
        ("![[my pic.png|300]]", "![my pic.png](my%20pic.png)"), ("[[MY PIC.png|see]]", "[see](my%20pic.png)"),
        ("![](../files/my%20pic.png \"t\")", "![my pic.png](my%20pic.png \"t\")"),
        ("[![a](<files/my pic.png>)](http://a.b)", "[![a](my%20pic.png)](http://a.b)"),
        ("<img src=\"/files/my pic.png\">", "<img src=\"my%20pic.png\">"),
        ("![a][1]\n\n[1]: ../files/my%20pic.png", "![a][1]\n\n[1]: my%20pic.png"),
        ("---\ncover: \"[[my pic.png]]\"\n---", "---\ncover: \"[[my pic.png]]\"\n---\n\n![my pic.png](my%20pic.png)"),
    ])
    func eachKindOfLinkTakesItsFile(written: String, expected: String) throws {
        try scratch.write(files: ["notes/n.md": written, "files/my pic.png": "picture"])
        let read = try ReadNotes(scratch.path)
        #expect(read.notes.map(\.text) == [expected] && read.skipped.isEmpty)
        #expect(try read.note("n").attachments.map { "\($0.name) \(try $0.read().text)" } == ["my pic.png picture"])
    }

    @Test func twoFilesOfOneNameStayApart() throws {
        try scratch.write(files: ["n.md": "![[a/p.png]] ![[b/P.png]] ![[a/p.png]]", "a/p.png": "1", "b/P.png": "2"])
        let note = try ReadNotes(scratch.path).note("n")
        #expect(note.text == "![p.png](p.png) ![P (2).png](P%20%282%29.png) ![p.png](p.png)")
        #expect(try note.attachments.map { try $0.read().text } == ["1", "2"])
    }

    @Test func nothingOutsideTheFolderIsRead() throws {
        let text = "![](../out/s.txt) ![](\(scratch["out/s.txt"])) ![[link.txt]] ![](dir/s.txt) ![](%2e%2e/out/s.txt)"
        try scratch.write(files: ["v/n.md": text, "out/s.txt": "secret", "out/o.md": "secret"])
        try scratch.shell("cd v; ln -s ../out/s.txt link.txt; ln -s ../out dir; ln -s ../out/o.md o.md; mkfifo pipe.md")
        for path in ["v", "v/n.md"] {
            let read = try ReadNotes(scratch[path])
            #expect(read.notes.map(\.text) == [text] && read.notes[0].attachments.isEmpty)
            #expect(read.skipped.count { $0.reason.contains("is missing") } == 4)
        }
        #expect(try Set(ReadNotes(scratch["v"]).skippedNames) == ["n.md", "dir", "link.txt", "o.md", "pipe.md"])
    }

    @Test func oneFileTakesOnlyWhatItLinksTo() throws {
        try scratch.write(files: [
            "a.md": "---\ntitle: 'It''s'\n---\n![](i/p.png)", "i/p.png": "1", "b.md": "", "c.txt": "text",
        ])
        let read = try ReadNotes(scratch["a.md"])
        #expect(read.titles == ["It's"] && read.notes[0].attachments.map(\.name) == ["p.png"] && read.skipped.isEmpty)
        #expect(try NoteSource(detecting: scratch["c.txt"]) == nil && NoteSource(detecting: scratch["i"]) == nil)
        #expect(ReadNotes.failure { try ReadNotes(scratch["absent"]) }?.code == .notFound)
    }
}
