import CofferJSON
import CofferKit
import CofferStore
import Glibc

extension Option {
    fileprivate static let key = Option("key", flag: "Print the public drop key, for `age -r` on another machine")
    fileprivate static let remove = Option("remove", flag: "Delete each file, once its stored copy has been read back")
    fileprivate static let settle = Option("settle", "TIME", "How long a file must not have changed, normally 5s")
    fileprivate static let once = Option("once", flag: "Take in what is there, and end")
    fileprivate static let languages = Option("languages", "NAMES", "The languages to read, such as eng+deu")
}

/// Putting things in without being there.
extension Command {
    static let drop = Command(
        name: "drop", operands: "[FILE…]", summary: "Put files in while the vault is locked",
        details: """
            They are sealed to a public key, and the next unlock files them. A file that `age -r` has
            sealed to that key can be dropped too, or copied into the vault's drop folder. With no FILE,
            what waits is filed now.
            """,
        options: [.key, .tag, .folder], completion: .files, filesDrops: false,
        examples: ["coffer drop scan.pdf", "coffer drop --key", "age -r age1… -o scan.pdf.age scan.pdf"]
    ) { call in
        let (arguments, vault) = (call.arguments, try call.vault())
        if arguments.has(.key) {
            guard arguments.operands.isEmpty else { throw arguments.misuse("give files or --key, not both") }
            let key = try vault.dropKey()
            call.output(["key": JSON(key)]) { call.console.print(key) }
            return .done
        }
        guard !arguments.operands.isEmpty else {
            let space = try call.space()
            return call.report(try call.monitored { try space.fileDrops(monitor: $0) }, hasRead: true)
        }
        let report = try call.monitored {
            try vault.drop(arguments.words, folder: arguments.text(.folder), tags: arguments.texts(.tag), monitor: $0)
        }
        call.output(["dropped": JSON(report.dropped), "skipped": JSON(report.skipped)]) {}
        call.console.sayAll(report.skipped, as: "Skipped")
        let space = try call.spaceOfAgent()
        call.console.say(
            "Dropped \(counted(report.dropped.count, "file")).\(space == nil && !report.dropped.isEmpty ? " The next unlock files what was dropped." : "")"
        )
        if let space { call.fileDrops(in: space) }
        return report.skipped.isEmpty ? .done : report.dropped.isEmpty ? .failed : .partly
    }

    static let watch = Command(
        name: "watch", operands: "DIR", summary: "Take in what a scanner puts into a folder",
        details: """
            It waits until a file is complete, and runs until Ctrl-C. While the vault is locked it drops
            files instead, and removes none. It does not keep the vault from locking.
            """,
        options: [.remove, .settle, .once, .tag, .folder], completion: .files,
        examples: ["coffer watch ~/Scans --folder Inbox", "coffer watch /srv/scanner --remove --once"]
    ) { call in
        let (arguments, console, vault) = (call.arguments, call.console, try call.vault())
        try vault.requireReadable()
        var watch = try FolderWatch(arguments.words[0], for: vault)
        (watch.folder, watch.tags, watch.removesFiles) = (
            arguments.text(.folder), arguments.texts(.tag), arguments.has(.remove)
        )
        watch.quietSeconds =
            try Setting.seconds(in: arguments.text(.settle) ?? "5")
            ?? { throw arguments.misuse("--settle takes a time, such as 30s") }()
        let own = try call.passphraseFile.map { _ in try call.unlock() }
        var all: [FolderWatch.Event] = []
        console.say("Watching \(arguments.words[0]).")
        try call.monitored { monitor in
            repeat {
                defer { call.lease.value = nil }
                let events: [FolderWatch.Event]
                do {
                    events = try watch.look(monitor: monitor) { try own ?? call.spaceOfAgent() }
                } catch let error as CofferError where error.code == .cancelled {
                    return
                }
                if arguments.has(.once) { all += events }
                for event in events { call.tell(event) }
                console.showStatus(nil)
                try console.flush()
                if arguments.has(.once), !watch.isWaiting { return }
                usleep(500_000)
            } while !monitor.isCancelled()
        }
        if arguments.has(.once) { call.output(JSON(all, JSON.init)) {} }
        return all.contains { if case .failed = $0 { true } else { false } } ? .partly : .done
    }

    static let privacyScan = Command(
        name: "privacy-scan", operands: "DIR…", summary: "List the pictures in a folder that look like paperwork",
        details:
            "It finds IDs, statements, cards, screenshots of codes and other documents. It stores nothing, and needs no vault.",
        options: [.languages], completion: .files, examples: ["coffer privacy-scan ~/Pictures"]
    ) { call in
        let languages = try Setting.ocrLanguages.checked(
            call.arguments.text(.languages) ?? Setting.ocrLanguages.standard)
        let scan = try call.monitored {
            try PrivacyScan(
                of: call.arguments.words, languages: Setting.languages(in: languages), monitor: $0)
        }
        let found = JSON(scan.findings) { ["file": JSON($0.file), "looks_like": JSON($0.looksLike)] }
        call.output(["found": found, "pictures": JSON(scan.pictures), "skipped": JSON(scan.skipped)]) {
            call.console.printTable(scan.findings.map { [$0.looksLike, $0.file] }, heading: ["LOOKS LIKE", "FILE"])
        }
        call.console.sayAll(scan.skipped, as: "Could not look at")
        call.console.say(
            "Found \(scan.findings.count) among \(counted(scan.pictures, "picture")). It can miss some. Nothing was stored."
        )
        return scan.skipped.isEmpty ? .done : scan.pictures == 0 ? .failed : .partly
    }
}

extension Invocation {
    /// Follows an unlock, whose own work goes on whatever happens here.
    func fileDrops(in space: Space) {
        do {
            let report = try monitored { try space.fileDrops(monitor: $0) }
            if !report.added.isEmpty { console.say("Filed \(counted(report.added.count, "dropped file")).") }
            console.sayAll(report.skipped, as: "Left in the drop folder:")
        } catch {
            console.say("What was dropped is not filed yet: \(CofferError(error))")
        }
    }

    /// With `--json`, a watch that goes on prints a line for each.
    fileprivate func tell(_ event: FolderWatch.Event) {
        if wantsJSON, !arguments.has(.once) { console.print(JSON(event)) }
        switch event {
        case .stored(let file, let item, let isNew, let wasRemoved) where !wantsJSON:
            console.print(
                "\(isNew ? "Added" : "Stored already:") \(file.escaped()) as \(item.label)\(wasRemoved ? ", and removed it" : "")"
            )
        case .dropped(let file) where !wantsJSON: console.print("Dropped \(file.escaped()), since the vault is locked")
        case .failed(let skipped): console.sayAll([skipped], as: "Could not take")
        default: break
        }
    }
}

extension JSON {
    fileprivate init(_ event: FolderWatch.Event) {
        switch event {
        case .stored(let file, let item, let isNew, let wasRemoved):
            self = [
                "file": JSON(file), "event": JSON(isNew ? "added" : "stored"), "removed": JSON(wasRemoved),
                "item": JSON(item),
            ]
        case .dropped(let file): self = ["file": JSON(file), "event": JSON("dropped")]
        case .failed(let skipped):
            self = ["file": JSON(skipped.source), "event": JSON("failed"), "reason": JSON(skipped.reason)]
        }
    }
}
