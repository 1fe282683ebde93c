import CofferAssist
import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let always = Option(
        "always", flag: "Agree, and do not ask again about these items and this host")
    fileprivate static let onlyShow = Option("dry-run", flag: "Show the result, and do not store it")
    fileprivate static let onlyRetrieve = Option("dry-run", flag: "Show the passages that would go, and send nothing")
    fileprivate static let replace = Option("replace", flag: "Also replace a title, type or folder that you chose")
    fileprivate static let saveNote = Option("save", flag: "Also store it as a note, with its sources' marks")
    fileprivate static let saveFields = Option("save", flag: "Also give the item the fields that you have not set")
    fileprivate static let wantedField = Option(
        "field", "NAME", "A field to look for, instead of the model's choice", repeats: true)
    fileprivate static let language = Option("to", "LANGUAGE", "The language to translate into")
    fileprivate static let hardPage = Option("page", "N", "The page, normally the first")
    fileprivate static let clip = Option("clip", "N", "Store that result as a note")
}

/// Asking a language model.
extension Command {
    static let assistantCommands = [aiAsk, aiName, aiExtract, aiTranslate, aiRead, research]

    private static let aiAsk = Command(
        name: "ai ask", operands: "QUESTION [ITEM…]", summary: "Ask about some items, or the whole space",
        details:
            "It sends the passages that fit the question best. A protected item goes only if it is named by itself.",
        options: [.query, .saveNote, .onlyRetrieve, .always],
        examples: ["coffer ai ask 'when does my lease end?'", "coffer ai ask 'what is the excess?' policy --save"]
    ) { call in
        guard let question = call.arguments.words.first else { throw call.arguments.misuse("give the question") }
        let space = try call.space()
        let subjects = try call.subjects(named: Array(call.arguments.words.dropFirst()), in: space)
        guard !call.arguments.has(.onlyRetrieve) else {
            let sources = try call.assisting(space) { try $0.passages(for: question, in: subjects) }
            call.output(["sources": JSON(sources)]) {
                for source in sources {
                    call.console.print("\(source.citation)\n\(source.passage.text)\n".escaped(keepingLayout: true))
                }
            }
            return .done
        }
        let (answer, note) = try call.assisting(space) { assistant in
            let answer = try call.streaming { try assistant.ask(question, about: subjects, onText: $0) }
            return (answer, call.arguments.has(.saveNote) ? try answer.save() : nil)
        }
        call.output(JSON(answer, adding: [("note", JSON(saved: note))])) {
            call.console.print("")
            for source in answer.sources.shown { call.console.print(source.citation.escaped()) }
        }
        if !answer.sources.contains(where: \.isCited) {
            call.console.say("The model cited nothing. Those are the passages that it had.")
        }
        if answer.isCut { call.console.say("The answer reached its limit, and is not whole.") }
        call.tell(saved: note)
        return .done
    }

    private static let aiName = Command(
        name: "ai name", operands: "ITEM…", summary: "Have the model choose a title, a type and a folder",
        options: [.query, .replace, .onlyShow, .always],
        examples: ["coffer ai name scan-0042", "coffer ai name --query is:new"]
    ) { call in
        let space = try call.space()
        guard let subjects = try call.subjects(named: call.arguments.words, in: space) else {
            throw call.arguments.misuse("name at least one item, or give --query")
        }
        var options = NamingOptions()
        (options.applies, options.replaces) = (!call.arguments.has(.onlyShow), call.arguments.has(.replace))
        let report = try call.assisting(space) { try $0.name(subjects, options: options) }
        call.output(JSON(report)) {
            call.console.printTable(
                report.named.map { [$0.item.id.short, $0.title, $0.type, $0.folder] },
                heading: ["ID", "TITLE", "TYPE", "FOLDER"])
        }
        for named in report.named where !named.kept.isEmpty {
            call.console.say(
                "\(named.item.id.short) keeps your own \(named.kept.joined(separator: " and ")), unless you add --replace."
            )
        }
        call.console.sayAll(report.skipped, as: "Not named:")
        return report.skipped.isEmpty ? .done : report.named.isEmpty ? .failed : .partly
    }

    private static let aiExtract = Command(
        name: "ai extract", operands: "ITEM", summary: "Print a document's fields as JSON",
        options: [.wantedField, .saveFields, .always],
        examples: ["coffer ai extract invoice", "coffer ai extract invoice --field total --field 'due date' --save"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .document)
        let found = try call.assisting(space) { assistant in
            let found = try assistant.extract(from: item.id, fields: call.arguments.texts(.wantedField))
            if call.arguments.has(.saveFields) { _ = try found.save() }
            return found
        }
        call.output(JSON(found)) { call.console.print(.object(found.fields.map { ($0.name, JSON($0.value)) })) }
        return .done
    }

    private static let aiTranslate = Command(
        name: "ai translate", operands: "ITEM", summary: "Translate an item's text",
        options: [.language, .saveNote, .always],
        examples: ["coffer ai translate mietvertrag --to English --save"]
    ) { call in
        guard let language = call.arguments.text(.language) else {
            throw call.arguments.misuse("name the language, with --to")
        }
        let (space, item) = try call.spaceAndItem(preferring: .document)
        let (made, note) = try call.assisting(space) { assistant in
            let made = try call.streaming { try assistant.translate(item.id, into: language, onText: $0) }
            return (made, call.arguments.has(.saveNote) ? try made.save() : nil)
        }
        call.output(JSON(made, adding: [("note", JSON(saved: note))])) {}
        call.tell(saved: note)
        return .done
    }

    private static let aiRead = Command(
        name: "ai read", operands: "ITEM", summary: "Have a vision model read a page that OCR could not",
        details: "What it reads goes below the page's own text, so that searches find it.",
        options: [.hardPage, .onlyShow, .always],
        examples: ["coffer ai read letter --page 2"]
    ) { call in
        let ((space, item), page) = (
            try call.spaceAndItem(preferring: .document), try call.arguments.count(.hardPage) ?? 1
        )
        let made = try call.assisting(space) { assistant in
            let made = try assistant.read(page: page, of: item.id)
            if !call.arguments.has(.onlyShow) { _ = try made.save() }
            return made
        }
        call.output(JSON(made, adding: [("page", JSON(page))])) {
            call.console.print(made.text.escaped(keepingLayout: true))
        }
        return .done
    }

    private static let research = Command(
        name: "research", operands: "QUERY…",
        summary: "Search the web through your SearXNG, by way of the assistant's gate",
        options: [.clip], examples: ["coffer research 'notice period for a lease' --clip 1"]
    ) { call in
        let (space, clip) = (try call.space(), try call.arguments.count(.clip))
        let found = try call.assisting(space) { try $0.research(call.arguments.words.joined(separator: " ")) }
        let chosen = clip.flatMap { found.results.indices.contains($0 - 1) ? found.results[$0 - 1] : nil }
        let note = try chosen.map { try space.addNote($0.note) }
        call.output(JSON(found, note: note)) {
            for (position, result) in found.results.enumerated() {
                call.console.print(
                    "\(position + 1). \(result.title.escaped())\n   \(result.url.escaped())\n   \(result.snippet.escaped())"
                )
            }
        }
        if found.results.isEmpty { call.console.say("Nothing was found.") }
        call.tell(saved: note)
        guard let clip, note == nil else { return .done }
        call.console.say("There is no result \(clip) to clip.")
        return .partly
    }
}

extension Invocation {
    /// Nil if neither names nor `--query` were given.
    fileprivate func subjects(named names: [String], in space: Space) throws -> Assistant.Subjects? {
        if let query = arguments.text(.query) {
            guard names.isEmpty else { throw arguments.misuse("name items or give --query, not both") }
            var filter = ItemFilter()
            filter.query = query
            guard case let ids = try space.items(filter).map(\.id), !ids.isEmpty else {
                throw CofferError(.notFound, "no item matches \"\(query)\".")
            }
            return .batch(ids)
        }
        let ids = try names.map { try space.item(named: $0).id }
        return ids.count > 1 ? .batch(ids) : ids.first.map(Assistant.Subjects.item)
    }

    fileprivate func assisting<Result>(_ space: Space, _ work: (Assistant) throws -> Result) throws -> Result {
        try monitored { monitor in try work(Assistant(space, monitor: monitor) { try consent(to: $0) }) }
    }

    /// Prints text as it comes, unless JSON is wanted, and ends its line whatever happens.
    fileprivate func streaming<Result>(_ work: (@escaping (String) -> Void) throws -> Result) rethrows -> Result {
        var hasPrinted = false
        defer { if hasPrinted { console.print("") } }
        return try work { piece in
            guard !wantsJSON else { return }
            hasPrinted = true
            console.write(Array(piece.escaped(keepingLayout: true).utf8))
            try? console.flush()  // The last flush reports a closed pipe.
        }
    }

    fileprivate func tell(saved note: Item?) { if let note { console.say("Stored as the note \(note.label).") } }

    private func consent(to request: ConsentRequest) throws -> ConsentRequest.Answer {
        console.showStatus(nil)
        let shown =
            request.items.prefix(8).map(\.label).joined(separator: ", ") + (request.items.count > 8 ? ", …" : "")
        let subjects =
            request.items.isEmpty
            ? "" : request.items.count == 1 ? " of \(shown)" : " of \(request.items.count) items: \(shown)"
        let place = "\(request.host) (\(request.isLocal ? "this computer" : "it leaves this computer"))"
        let statement = "This sends \(request.what)\(subjects), about \(byteCount(request.size)), to \(place)."
        console.say(([statement] + request.warnings.map { "Warning: \($0)." }).joined(separator: "\n"))
        if arguments.has(.always) { return .always }
        if arguments.has(.yes) { return .once }
        guard let terminal = Prompt() else {
            throw CofferError(.invalid, "nothing was sent there. Add --yes to agree.")
        }
        // A refusal is remembered of one item, and a batch is only called off.
        let isOne = request.items.count == 1
        Interruption.endCatching()
        defer { Interruption.beginCatching() }
        let question =
            "Send it? [y]es, [a]lways without asking, or [n]o\(isOne ? " and refuse this item from now on" : ""): "
        switch try terminal.ask(question).trimmed.lowercased() {
        case "y", "yes": return .once
        case "a", "always": return .always
        case let typed where isOne && ["n", "no", "never"].contains(typed): return .never
        default: throw CofferError(.refused, "nothing was sent there.")
        }
    }
}
