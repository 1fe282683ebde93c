import CofferImport
import CofferJSON
import CofferKit
import CofferStore
import Glibc

extension Option {
    fileprivate static let attach = Option("attach", "FILE", "Attach a file", completion: .files, repeats: true)
    fileprivate static let undo = Option("undo", flag: "Clear the boxes instead")
}

/// Writing notes.
extension Command {
    static let noteNew = Command(
        name: "note new", operands: "TITLE", summary: "Write a note in Markdown",
        details: "The text comes from standard input, or on a terminal from your editor.",
        options: Option.details.filter { $0.name != Option.title.name } + [.attach],
        examples: ["coffer note new Shopping", "echo '- [ ] milk' | coffer note new Shopping --tag home --pin"]
    ) { call in
        let (details, space) = (try call.arguments.itemEdit(), try call.space())
        var draft = NoteDraft(title: call.arguments.words[0])
        draft.attachments = call.arguments.texts(.attach).map {
            .init(name: FilePath($0).lastComponent.description, content: .file(path: $0, range: nil))
        }
        var item: Item?
        func save(_ bytes: [UInt8]) throws {
            draft.text = try noteText(bytes)
            item = try call.monitored { try space.addNote(draft, details: details, monitor: $0) }
        }
        if isatty(STDIN_FILENO) == 1 {
            try Editor.edit([], named: "note.md", mustEnd: call.wasLocked, onSave: save)
        } else {
            try save(standardInput())
        }
        guard let item else { throw CofferError(.failed, "nothing was written, so no note was made.") }
        return call.report(item, "Added the note.")
    }

    static let noteSet = Command(
        name: "note set", operands: "ITEM", summary: "Replace a note's text with standard input",
        details: "The old text stays in `coffer history`.", examples: ["coffer note set Shopping < list.md"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .note)
        return call.report(try space.setText(noteText(standardInput()), of: item.id).item, "Saved.")
    }

    static let noteEdit = Command(
        name: "note edit", operands: "ITEM", summary: "Change a note in $VISUAL or $EDITOR",
        details: """
            The editor's file is in memory-backed storage, and goes when the editor ends. Vim, Neovim,
            nano, Emacs and micro are told to write no swap, backup or undo file anywhere else.
            """,
        examples: ["coffer note edit Shopping"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .note)
        try space.holdWhatIsOpen()
        let note = try space.note(item.id)
        var saved: Item?
        try Editor.edit(Array(note.text.utf8), named: "note.md", mustEnd: call.wasLocked) {
            saved = try space.setText(noteText($0), of: item.id, editing: note.version).item
        }
        let message =
            saved?.conflicts["original"] == nil
            ? "Saved." : "Saved, beside another text that it has by now. See `coffer conflicts`."
        return call.report(saved ?? item, saved == nil ? "Nothing was changed." : message)
    }

    static let noteList = Command(
        name: "note ls", summary: "List notes: pinned ones first, and then the latest",
        options: [.onlyTag, .onlyFolder, .archived], examples: ["coffer note ls", "coffer note ls --folder Recipes"]
    ) { call in
        try call.listShelf(of: .note) { call.console.printTable($0) }
    }

    static let noteCheck = Command(
        name: "note check", operands: "ITEM [ENTRY…]", summary: "Show a note's checklist, or tick entries",
        details: "ENTRY is a number from the list, or a part of the entry's text that only one has.",
        options: [.undo], examples: ["coffer note check Shopping", "coffer note check Shopping milk 3"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .note)
        let note = try space.note(item.id)
        var list = Checklist(in: note.text)
        let chosen = try call.arguments.words.dropFirst().map { word in
            if let number = Int(word), number > 0, number <= list.entries.count { return number - 1 }
            let fitting = list.entries.indices.filter { list.entries[$0].text.folded.contains(word.folded) }
            guard fitting.count == 1 else {
                throw CofferError(
                    .failed, "\"\(word)\" fits \(fitting.isEmpty ? "no entry" : "several entries") of \(item.label).")
            }
            return fitting[0]
        }
        if !chosen.isEmpty {
            let text = list.text(checking: Set(chosen), !call.arguments.has(.undo))
            list = Checklist(in: try space.setText(text, of: item.id, editing: note.version).text)
        }
        call.output(JSON(list.entries) { ["text": JSON($0.text), "checked": JSON($0.isChecked)] }) {
            call.console.printTable(
                list.entries.enumerated().map { ["\($0 + 1)", $1.isChecked ? "[x]" : "[ ]", $1.text] })
            if list.entries.isEmpty { call.console.say("It has no lines that begin with - [ ].") }
        }
        return .done
    }

    static let noteAttach = Command(
        name: "note attach", operands: "ITEM FILE…", summary: "Attach files to a note, and read their text",
        details: "`coffer cat ITEM --attachment NAME` gives one back.", completion: .files,
        examples: ["coffer note attach Boiler manual.pdf plate.jpg"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .note)
        let paths = Array(call.arguments.words.dropFirst())
        return call.report(
            try call.monitored { try space.attach(paths, to: item.id, monitor: $0) },
            "Attached \(counted(paths.count, "file")).")
    }

    static let noteDetach = Command(
        name: "note detach", operands: "ITEM NAME…", summary: "Destroy attachments of a note",
        examples: ["coffer note detach Boiler plate.jpg"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .note)
        let names = Array(call.arguments.words.dropFirst())
        try call.confirm("this would destroy \(names.joined(separator: ", ")) for good. Go on?")
        return call.report(try space.detach(names, from: item.id), "Removed \(counted(names.count, "attachment")).")
    }
}

extension Invocation {
    /// Only `coffer lock` ends an editor. A screen that locks itself hides it, and must not cost what is unsaved.
    fileprivate func wasLocked() -> Bool { lease.value?.wasEndedOnRequest == true }
}

private func standardInput() throws -> [UInt8] {
    try Invocation.stream(at: FilePath("-")).readToEnd(limit: Note.longestText)
}

/// UTF-8 is kept byte for byte, and other encodings become that.
private func noteText(_ bytes: [UInt8]) throws -> String {
    let isPlain = !bytes.contains(0) && !bytes.starts(with: [0xef, 0xbb, 0xbf])
    guard bytes.count <= Note.longestText else {
        throw CofferError(.failed, "a note can have \(Note.longestText >> 20) MiB of text at most. Add it as a file.")
    }
    guard let text = (isPlain ? String(validating: bytes, as: UTF8.self) : nil) ?? TextFile.decode(bytes) else {
        throw CofferError(.failed, "that is not text. `coffer note attach` takes any file.")
    }
    return text
}
