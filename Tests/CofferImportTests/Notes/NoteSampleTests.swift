import CofferCrypto
import CofferKit
import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferImport

@Suite(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
struct NoteSampleTests {
    struct Sample: Decodable {
        let file, format: String
        let password: String?
        let count: Int
        let notes: [Note]

        var path: String { "\(ReadNotes.samples)/\(file)" }
    }

    struct Note: Decodable {
        let title, created: String
        let contains, tags: [String]
        let notebook: String?
        let checked, unchecked, attachments: Int
        let trashed, archived, pinned: Bool
    }

    static let phrase = String(repeating: "abandon ", count: 11) + "about"
    let scratch: Scratch
    let samples: [Sample]

    init() throws {
        struct Expected: Decodable { let files: [Sample] }
        scratch = try Scratch()
        samples = try JSONDecoder().decode(
            Expected.self, from: Data(contents(of: ReadNotes.samples + "/expected.json"))
        ).files
    }

    func copy(_ name: String) throws -> String {
        let target = scratch[UUID().uuidString]
        try scratch.shell("cp -r '\(ReadNotes.samples)/\(name)' \(target); chmod -R u+w \(target)")
        return target
    }

    @Test func everySampleGivesItsExpectedNotes() throws {
        let names = [
            "enex": "Evernote", "joplin-jex": "Joplin", "standard-notes": "Standard Notes",
            "google-keep": "Google Keep",
            "catchlight-folder": "Catchlight folder", "catchlight-markdown": "Catchlight export",
        ]
        #expect(Set(samples.map(\.format)) == Set(names.keys))
        for sample in samples {
            let read = try ReadNotes(sample.path, phrase: sample.password)
            #expect(read.format == names[sample.format])
            #expect(try NoteSource(detecting: sample.path)?.needsPhrase == (sample.password != nil))
            #expect(read.notes.count == sample.count, "\(sample.file)")
            let missing = read.skipped.filter { $0.reason.contains("is missing") }
            #expect(
                read.skipped.count - missing.count == (sample.file == "catchlight/folder-v3" ? 1 : 0), "\(read.skipped)"
            )
            var left = read.notes
            for expected in sample.notes {
                // Standard Notes names files that it does not attach.
                let named =
                    sample.format == "standard-notes" ? [] : missing.map { $0.reason.components(separatedBy: "\"")[1] }
                let index = left.firstIndex { Self.matches($0, expected, missing: named) }
                left.remove(at: try #require(index, "\(sample.file): \(expected) is not among \(left)"))
            }
        }
    }

    static func matches(_ note: NoteDraft, _ expected: Note, missing: [String]) -> Bool {
        func count(_ box: String) -> Int {
            note.text.split(separator: "\n").count { $0.drop { $0 == " " }.hasPrefix("- [\(box)] ") }
        }
        let linked = (note.attachments.map(\.name) + missing).count { note.text.contains("](\($0))") }
        return note.title == expected.title && expected.contains.allSatisfy((note.title + "\n" + note.text).contains)
            && note.created?.timeIntervalSince1970.rounded(.down) == utcDate(expected.created)?.timeIntervalSince1970
            && note.tags.sorted() == Set(expected.tags).sorted() && note.folder == expected.notebook ?? ""
            && count("x") == expected.checked && count(" ") == expected.unchecked && linked == expected.attachments
            && [note.isTrashed, note.isArchived, note.isPinned] == [
                expected.trashed, expected.archived, expected.pinned,
            ]
    }

    @Test(arguments: ["BOM and CRLF", "UTF-16LE", "UTF-16BE"])
    func aSampleSavedDifferentlyGivesTheSameNotes(way: String) throws {
        for sample in samples where !sample.file.hasSuffix(".zip") && !sample.file.hasSuffix(".jex") {
            let copy = try copy(sample.file)
            for path in sample.file.contains(".") ? [copy] : files(below: copy).map({ "\(copy)/\($0)" }) {
                let text =
                    "\u{feff}" + String(decoding: try contents(of: path), as: UTF8.self).replacing("\n", with: "\r\n")
                let encoding: String.Encoding =
                    ["UTF-16LE": .utf16LittleEndian, "UTF-16BE": .utf16BigEndian][way] ?? .utf8
                try overwrite(path, with: Array(try #require(text.data(using: encoding))))
            }
            let clean = try ReadNotes(sample.path, phrase: sample.password)
            #expect(try ReadNotes(copy, phrase: sample.password).summary == clean.summary, "\(sample.file)")
        }
    }

    @Test func mutatedSamplesGiveNotesOrAnErrorAndNeverTrap() throws {
        var generator = SeededGenerator(seed: 4)
        let marks = ["<", ">", "\"", "\\", "[", "]", "{", "&#", "\n", "\u{301}", "9999999999999999999", "</", "-", ":"]
        var outcomes: Set<Bool> = []
        let rounds = ProcessInfo.processInfo.environment["MUTATIONS"].flatMap { Int($0) } ?? 20
        for sample in samples {
            let copy = try copy(sample.file)
            let paths = sample.file.contains(".") ? [copy] : files(below: copy).map { "\(copy)/\($0)" }
            for _ in 0..<rounds {
                let path = generator.pick(paths)
                let original = try contents(of: path)
                var bytes = original
                for _ in 0...generator.number(below: 3) where !bytes.isEmpty {
                    let index = generator.number(below: min(bytes.count, 30_000))
                    switch generator.number(below: 6) {
                    case 0: bytes.removeSubrange(index...)
                    case 1: bytes.removeSubrange(index..<min(index + generator.number(below: 40), bytes.count))
                    case 2: bytes.insert(contentsOf: generator.pick(marks).utf8, at: index)
                    case 3: for index in index..<min(index + 4, bytes.count) { bytes[index] = 0xff }
                    default: bytes[index] = UInt8(generator.number(below: 256))
                    }
                }
                try overwrite(path, with: bytes)
                do {
                    try NoteSource(detecting: copy)?.read(
                        phrase: sample.password, each: { _, _ in outcomes.insert(true) }, skipped: { _ in })
                } catch is CofferError {
                    outcomes.insert(false)
                }
                try overwrite(path, with: original)
            }
        }
        #expect(outcomes == [true, false])
    }

    @Test func aJexAndItsRawFolderGiveTheSameNotesAndBytes() throws {
        let jex = ReadNotes.samples + "/joplin/notebooks.jex"
        try scratch.shell("mkdir raw; tar -xf \(jex) -C raw")
        let (packed, raw) = try (ReadNotes(jex), ReadNotes(scratch["raw"]))
        #expect(packed.summary == raw.summary)
        let picture = try contents(of: scratch["raw/resources/82eba373e2054df8adb94274c3add306.png"])
        for read in [packed, raw] {
            #expect(try read.note("Another note").attachments.map { try $0.read() } == [picture])
        }
        #expect(try raw.note("Another note").text.contains("[[Sample note with completed reminder|link]]"))
    }

    @Test(arguments: [
        ("joplin/notebooks.jex", 100_000, 5), ("standard-notes/backup.txt", 3500, 1),
        ("standard-notes/backup.zip", 3000, 5),
        ("standard-notes/backup.zip", 1250, 1), ("evernote/same-titles.enex", 1500, 2),
        ("catchlight/export.md", 150, 2),
    ])
    func aCutFileGivesTheNotesBeforeTheCut(file: String, length: Int, atLeast: Int) throws {
        let read = try ReadNotes(contents(of: "\(ReadNotes.samples)/\(file)").prefix(length))
        #expect(read.notes.count >= atLeast)
        #expect(read.skipped.contains { $0.reason.contains("cut short") })
    }

    @Test func anUnzippedStandardNotesBackupReadsAsItsZip() throws {
        let zip = ReadNotes.samples + "/standard-notes/backup.zip"
        try scratch.shell("python3 -m zipfile -e \(zip) backup")
        let read = try ReadNotes(scratch["backup"])
        #expect(try read.summary == ReadNotes(zip).summary && read.skipped.isEmpty)
        #expect(try read.note("Sample Note").fields == ["starred": "yes"])
    }

    @Test func evernotesNestedChecklistsAndTasksKeepTheirShape() throws {
        let list = try ReadNotes(ReadNotes.samples + "/evernote/checklist-v10.enex").notes[0].text
        #expect(
            list == """
                - [ ] Checklist item 1
                  - [ ] Nested item 1a
                  - [x] Nested checked item
                - [x] Checked checklist item 2
                  - Nested unordered 2a
                - [ ] Checklist item 3
                  1. Nested ordered 3a

                - unordered item
                  - [ ] nested checklist

                - [ ] Checklist **bold** and & [link](https://example.com/?a=1&b=2)

                ```
                codeblock
                ```
                """)
        let tasks = try ReadNotes(ReadNotes.samples + "/evernote/tasks.enex").notes[0].text
        #expect(tasks.contains("List 1\n\n- [ ] Bob\n- [x] Clara\n") && !tasks.contains("not supported"))
    }

    @Test func catchlightsKeysMatchItsOwnVectors() throws {
        let vectors = try #require(
            try SharedSamples.json("notes/catchlight/key-vectors.json") as? [String: [[String: String]]])
        func hex(_ key: SecretKey) -> String { key.bytes.withBytes { Array($0) }.hex }
        for vector in try #require(vectors["masterKeys"]) {
            #expect(hex(CatchlightKeys(phrase: vector["phrase"] ?? "").master) == vector["key"])
        }
        for vector in try #require(vectors["derivedFromFirstMasterKey"]) {
            let key = CatchlightKeys(phrase: Self.phrase).key(salt: vector["salt"] ?? "", info: vector["info"] ?? "")
            #expect(hex(key) == vector["key"])
        }
    }

    @Test(arguments: ["catchlight/folder-v2", "catchlight/folder-v3"])
    func catchlightTellsAWrongPhraseFromDamage(file: String) throws {
        let sample = try #require(samples.first { $0.file == file })
        let (folder, phrase) = (try copy(file), sample.password ?? "")
        for wrong in [nil, "", "not a phrase", String(repeating: "zoo ", count: 11) + "wrong"] {
            #expect(ReadNotes.failure { try ReadNotes(folder, phrase: wrong) }?.code == .locked)
        }
        #expect(
            try ReadNotes(folder, phrase: " " + phrase.uppercased().replacing(" ", with: "\r\n")).notes.count
                == sample.count)

        let note = try #require(files(below: folder).first { $0.hasPrefix("5") })
        try flipByte(of: "\(folder)/\(note)")
        let read = try ReadNotes(folder, phrase: phrase)
        #expect(read.notes.count == sample.count - 1)
        #expect(read.skipped.contains { $0.source.hasSuffix(note) && $0.reason.contains("damaged") })

        try scratch.shell("sed -i 's/\"version\":[23]/\"version\":1/' \(folder)/catchlight-manifest.json")
        #expect(ReadNotes.failure { try ReadNotes(folder, phrase: phrase) }?.code == .damaged)
        try scratch.shell("sed -i 's/\"version\":1/\"version\":4/' \(folder)/catchlight-manifest.json")
        #expect(ReadNotes.failure { try ReadNotes(folder, phrase: phrase) }?.code == .newerFormat)
        try remove("\(folder)/catchlight-manifest.json")
        #expect(ReadNotes.failure { try ReadNotes(folder, phrase: phrase) }?.code == .damaged)
    }
}
