import CofferImport
import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let asKind = Option(
        "as", "KIND", "Store as this kind, instead of the one that the bytes suggest",
        completion: .words(Item.Kind.ofFiles.map(\.rawValue)))
    fileprivate static let importPassword = Option(
        passwordFile.name, "FILE", "The password of a share or of locked PDFs, or a Catchlight phrase",
        completion: .files)
}

/// Putting things in.
extension Command {
    static let add = Command(
        name: "add", operands: "PATH…", summary: "Store files and folders, and read their text",
        details: """
            The files themselves are left where they are. A directory keeps its folders, and --folder
            takes the place of its own name. A file that the vault has already is reported, and not
            stored twice. Ctrl-C keeps what is finished, and the same command then carries on.
            A photo's Live video, RAW file and sidecars become its attachments.
            """,
        options: [.asKind] + Option.details + [.caption, .makeAlbums, .noRead, .passwordFile], completion: .files,
        examples: [
            "coffer add ~/Documents", "coffer add scan.pdf --folder Home/Boiler --tag warranty --date 2024-07-31",
            "coffer add ~/Archive --no-read", "coffer add payslip.pdf --password-file password.txt",
        ]
    ) { call in
        var options = try call.addOptions()
        options.kind = call.arguments.text(.asKind).map { Item.Kind(rawValue: $0.lowercased()) }
        options.details = try call.arguments.itemEdit()
        options.makesAlbums = call.arguments.has(.makeAlbums)
        let space = try call.space()
        return call.report(
            try call.monitored { try space.add(call.arguments.operands, options: options, monitor: $0) },
            hasRead: options.reads)
    }

    static let importExport = Command(
        name: "import", operands: "PATH", summary: "Take in an export or a share of Coffer's, or another app's export",
        details: """
            It tells the format from the content: a folder from `coffer export`, an age file from `coffer
            share`, a Paperless-ngx export, a folder of Markdown (Obsidian), Evernote .enex,
            Joplin .jex, Standard Notes, Google Keep, or a Catchlight folder or export. Items that the
            vault has already are left as they are.
            """,
        options: [.noRead, .importPassword, .identityFile], completion: .files,
        examples: [
            "coffer import ~/coffer-export", "coffer import papers.age",
            "coffer import tax.age --identity-file key.txt", "coffer import Notebook.enex",
        ]
    ) { call in
        let path = call.arguments.operands[0]
        guard let share = try ShareFile(at: path, on: .real) else {
            if try !call.vault().isOwnExport(path) {
                if let export = try PaperlessExport(detecting: path.description) {
                    let (space, reads) = (try call.space(), !call.arguments.has(.noRead))
                    let report = try call.monitored {
                        try space.importDocuments(reads: reads, monitor: $0, from: export.read)
                    }
                    return call.report(report, hasRead: reads)
                }
                if let notes = try NoteSource(detecting: path.description) { return try call.importNotes(notes) }
            }
            let (options, space) = (try call.addOptions(), try call.space())
            return call.report(
                try call.monitored { try space.importExport(at: path, options: options, monitor: $0) },
                hasRead: options.reads)
        }
        let (options, space) = (try call.addOptions(opensPDFs: !share.takesPassword), try call.space())
        let key = try call.key(for: share)
        return call.report(
            try call.monitored { try space.importShare(share, key: key, options: options, monitor: $0) },
            hasRead: options.reads)
    }

    static let read = Command(
        name: "read", operands: "[ITEM…]", summary: "Read text and make thumbnails",
        details: "With no ITEM, it takes everything that is unread or that failed before. Named items are read again.",
        options: [.query, .passwordFile],
        examples: [
            "coffer read", "coffer read payslip --password-file password.txt", "coffer read --query folder:Germany",
        ]
    ) { call in
        let (password, space) = (try call.password(), try call.space())
        let ids = try call.chosenItems(in: space)?.map(\.id)
        let report = try call.monitored { try space.read(ids, password: password, monitor: $0) }
        call.output(["read": JSON(report.read), "skipped": JSON(report.skipped)]) {
            call.console.printTable(report.read)
        }
        call.console.sayAll(report.skipped, as: "Could not read")
        call.console.say(
            "Read \(counted(report.read.count, "item")).\(report.wasCancelled ? " Run it again to carry on." : "")")
        return report.foundDamage ? .damaged : report.skipped.isEmpty ? .done : .partly
    }
}

extension Invocation {
    fileprivate func importNotes(_ source: NoteSource) throws -> Exit {
        let (space, reads) = (try space(), !arguments.has(.noRead))
        let typed = try source.needsPhrase ? password() ?? Prompt()?.askSecret("Its twelve words: ") : nil
        guard typed != nil || !source.needsPhrase else {
            throw CofferError(.locked, "the \(source.format) is sealed. Give its phrase with --password-file.")
        }
        console.say("Reading: \(source.format)")
        let result = try monitored { monitor in
            try space.importNotes(reads: reads, monitor: monitor) { add, skip in
                try source.read(phrase: typed.flatMap(TextFile.decode), each: add, skipped: skip)
            }
        }
        return report(result, hasRead: reads)
    }

    fileprivate func addOptions(opensPDFs: Bool = true) throws -> AddOptions {
        var options = AddOptions()
        (options.reads, options.password) = (!arguments.has(.noRead), opensPDFs ? try password() : nil)
        return options
    }

    func report(_ report: AddReport, hasRead: Bool) -> Exit {
        let duplicates = report.duplicates.map {
            Skipped(source: $0.source, reason: "it is stored already, as \($0.item.label)")
        }
        output(JSON(report)) {
            console.printTable(report.added)
        }
        if !wantsJSON { console.sayAll(duplicates, as: "Duplicate") }
        if hasRead, !report.wasCancelled {
            // A photo or a film with no words in it is no news.
            let lacking = report.added.filter { $0.isUnread || ![.photo, .video].contains($0.kind) }
            let notes = lacking.compactMap { item in
                item.textProblem.map { Skipped(source: item.name ?? item.title, reason: $0) }
            }
            console.sayAll(notes, as: "Stored, but text is missing from")
            if lacking.contains(where: { $0.textProblem?.contains("password") == true }) {
                console.say("`coffer read --password-file FILE` reads locked PDFs.")
            }
        }
        console.sayAll(report.skipped, as: "Skipped")
        let counts = [
            "Added \(counted(report.added.count, "item"))",
            duplicates.isEmpty ? nil : counted(duplicates.count, "duplicate"),
            report.skipped.isEmpty ? nil : "\(report.skipped.count) skipped",
        ]
        console.say(counts.compactMap { $0 }.joined(separator: ", ") + ".")
        if report.wasCancelled { console.say("Interrupted. Run the same command again to carry on.") }
        if report.skipped.isEmpty && !report.wasCancelled { return .done }
        return report.added.isEmpty && duplicates.isEmpty && !report.wasCancelled ? .failed : .partly
    }
}
