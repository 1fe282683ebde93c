import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

extension Space {
    fileprivate func texts(of id: Item.ID) throws -> [String] {
        try history(of: id).map { try text(of: id, version: $0.id) }
    }
}

struct NoteTests {
    @Test func everyVersionCanBeReadRestoredNamedAndBranched() throws {
        try withVault { vault in
            let space = vault.space
            let id = try space.addNote(NoteDraft(title: "Plan", text: "zanzibar first")).id
            for text in ["second\r\n", "second\r\n", ""] { try space.setText(text, of: id) }
            #expect(try space.texts(of: id) == ["zanzibar first", "second\r\n", ""] && vault.titles("first").isEmpty)
            let first = try space.history(of: id)[0].id
            try space.name(version: first, of: id, as: "draft")
            try space.restore(version: first, of: id)
            #expect(
                try space.history(of: id).map(\.name) == ["draft", nil, nil, nil] && vault.titles("first") == ["Plan"])

            let branch = try space.branch(version: space.history(of: id)[1].id, of: id)
            try space.purge([id])
            #expect(try space.texts(of: branch.id) == ["second\r\n"] && branch.title == "Plan (branch)")
        }
    }

    @Test func textsWrittenAtOnceAreBothKeptSearchedAndLeftInTheHistory() throws {
        let first = try Fixture()
        let id = try first.space.addNote(NoteDraft(title: "Plan", text: "base")).id
        let second = try Fixture(copying: first)
        try first.space.setText("apples", of: id)
        try second.space.setText("pears", of: id)
        try first.receive(from: second)
        let sides = try first.space.conflicts().flatMap(\.sides).map(\.value)
        #expect(try sides.sorted() == ["apples", "pears"] && first.titles("apples pears") == ["Plan"])

        _ = try first.space.export(to: first.scratch["out"])
        let other = try Fixture()
        _ = try other.space.importExport(at: first.scratch["out"])
        #expect(
            try other.space.texts(of: id).sorted() == ["apples", "base", "pears"] && other.space.conflicts().count == 1)

        try first.space.resolve(id, keeping: .side(1))
        #expect(try first.space.texts(of: id) == ["base"] + sides && first.space.conflicts().isEmpty)
    }

    @Test func aChangeThatArrivesWhileTheEditorIsOpenBecomesAConflict() throws {
        let vault = try Fixture()
        let id = try vault.space.addNote(NoteDraft(title: "Plan", text: "base")).id
        let opened = try vault.space.note(id)
        try vault.space.setText("meanwhile", of: id)
        try vault.space.setText("mine", of: id, editing: opened.version)
        #expect(try vault.space.conflicts().flatMap(\.sides).map(\.value).sorted() == ["meanwhile", "mine"])
    }

    @Test func textWrittenDuringAPurgeElsewhereLandsInTheTrashAsANote() throws {
        let first = try Fixture()
        let id = try first.space.addNote(NoteDraft(title: "Plan", text: "purged")).id
        let second = try Fixture(copying: first)
        try second.space.setText("unseen", of: id)
        try first.space.purge([id])
        try first.receive(from: second)
        first.space.tidy()
        #expect(try first.space.trashed().map { try first.space.texts(of: $0.id) } == [["unseen"]])
        try first.expectSound()
    }

    @Test func attachmentsAreSearchedAndGoWithTheirNote() throws {
        try withVault { vault in
            let id = try vault.space.addNote(NoteDraft(title: "Boiler", text: "serviced")).id
            let paths = try [
                vault.scratch.write("a/my plate.txt", "zanzibar valve"),
                vault.scratch.write("b/my plate.txt", noise(200_000)),
            ]
            let item = try vault.space.attach(paths, to: id)
            #expect(item.attachments.map(\.name) == ["my plate (2).txt", "my plate.txt"] && !item.isUnread)
            #expect(try vault.space.note(id).text.contains("[my plate.txt](my%20plate.txt)"))
            #expect(try vault.titles("serviced valve") == ["Boiler"] && vault.space.items().count == 1)
            var bytes: [UInt8] = []
            try vault.space.readAttachment("my plate (2).txt", of: vault.space.duplicate(id).id) { bytes += $0 }
            #expect(bytes == noise(200_000))

            try vault.space.detach(["my plate.txt"], from: id)
            #expect(try vault.titles("valve") == ["Boiler (copy)"])
            expectError(.failed, "absent") { try vault.space.attach([vault.scratch["absent"]], to: id) }
            try vault.space.purge(vault.space.items().map(\.id))
            #expect(vault.paths(in: "packs").isEmpty)
        }
    }

    @Test func aFileThatWasAddedAsANoteCanBeEdited() throws {
        try withVault { vault in
            var options = AddOptions()
            options.kind = .note
            let id = try vault.space.add(
                [vault.scratch.write("old.txt", [0x63, 0x61, 0x66, 0xe9, 0x20, 0x6f, 0x6b])], options: options
            ).added[0].id
            let note = try vault.space.note(id)
            try vault.space.setText(note.text + " more", of: id, editing: note.version)
            #expect(try vault.space.texts(of: id) == ["café ok", "café ok more"] && vault.space.conflicts().isEmpty)
            var bytes: [UInt8] = []
            try vault.space.readAttachment("old.txt", of: id) { bytes += $0 }
            #expect(try bytes == contents(of: vault.scratch["old.txt"]))
        }
    }

    @Test func anExportIsPlainMarkdownAndComesBackWhole() throws {
        let (first, second) = (try Fixture(), try Fixture())
        var draft = NoteDraft(title: "A/B", text: "old ![](p.bin)")
        (draft.tags, draft.isPinned, draft.isArchived, draft.created) = (
            ["t"], true, true, Date(timeIntervalSince1970: -1e8)
        )
        let ids = try [1, 2].map { seed in
            draft.attachments = [.init(name: "p.bin", content: .bytes(noise(999, seed: seed)))]
            return try first.space.addNote(draft).id
        }
        try first.space.setText("new ![](p.bin)", of: ids[0])
        try first.space.name(version: first.space.note(ids[0]).version, of: ids[0], as: "final")
        _ = try first.space.export(to: first.scratch["out"])
        #expect(
            files(below: first.scratch["out"]).sorted() == [
                "A_B (2)/A_B.md", "A_B (2)/p.bin", "A_B/A_B.md", "A_B/p.bin", "manifest.json",
            ])
        #expect(try second.space.importExport(at: first.scratch["out"]).added.count == 2)
        #expect(try second.space.visible() == first.space.visible())
        #expect(try second.space.texts(of: ids[0]) == first.space.texts(of: ids[0]))
        #expect(try second.space.history(of: ids[0]).map(\.name) == [nil, "final"])
        #expect(try second.space.importExport(at: first.scratch["out"]).duplicates.count == 2)

        // What was deleted from a note does not go to whoever is given that note.
        _ = try first.space.export([ids[0]], to: first.scratch["one"])
        #expect(try !contents(of: first.scratch["one/manifest.json"]).holds("old !".utf8))
    }

    @Test func anImportKeepsNotesThatAreAlikeAndASecondOneAddsNone() throws {
        let vault = try Fixture()
        var broken = NoteDraft(text: "# Heading\nbody")
        broken.attachments = [.init(name: "gone.png", content: .file(path: vault.scratch["gone"], range: nil))]
        func run() throws -> AddReport {
            try vault.space.importNotes { add, _ in
                for draft in [NoteDraft(title: "Same"), NoteDraft(title: "Same"), broken] { try add(draft, "source") }
            }
        }
        let report = try run()
        #expect(
            report.added.map(\.title).sorted() == ["Heading", "Same", "Same"]
                && report.skipped.map(\.source) == ["gone.png of source"])
        try vault.space.setText("edited", of: report.added[0].id)
        #expect(try run().duplicates.count == 3 && vault.space.items().count == 3)
    }

    @Test func aChecklistLeavesCodeAndEverythingElseAlone() {
        let text = "- [ ] milk\r\n```\n- [ ] code\n```\n  1. [X] eggs\n-[ ] no\n- [x](link)\n> * [ ]"
        let list = Checklist(in: text)
        #expect(
            list.entries.map(\.text) == ["milk", "eggs", ""] && list.entries.map(\.isChecked) == [false, true, false])
        #expect(list.text(checking: [0]) == text.replacing("[ ] milk", with: "[x] milk"))
    }

    @Test(arguments: 0..<25)
    func theRealPatchTakesADifference(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let old = (0..<random.number(below: 40)).map { _ in "line \(random.number(below: 9))\n" }
        let new = old.flatMap { [[], [$0, "new\n"], [$0]][min(2, random.number(below: 14))] } + ["end\n"]
        let scratch = try Scratch()
        let hunks = TextDifference(from: old.joined(), to: new.joined()).unified()
        try scratch.write("diff", (["--- a", "+++ a"] + hunks + [""]).joined(separator: "\n"))
        let arguments = ["--fuzz=0", "--silent", try scratch.write("a", old.joined()), scratch["diff"]]
        try Process.run(URL(fileURLWithPath: "/usr/bin/patch"), arguments: arguments).waitUntilExit()
        // A hunk in the wrong place leaves a backup file.
        #expect(try contents(of: scratch["a"]) == Array(new.joined().utf8) && files(below: scratch.path).count == 2)
    }
}
