import CofferJSON
import CofferKit

extension Option {
    fileprivate static let show = Option("show", "VERSION", "Print that text")
    fileprivate static let diff = Option("diff", "VERSION", "Show how the current text differs from it, or A..B")
    fileprivate static let restore = Option("restore", "VERSION", "Make it the current text, as a new version")
    fileprivate static let name = Option("name", "NAME", "Name the current version, or the one that --of gives")
    fileprivate static let of = Option("of", "VERSION", "With --name: the version to name")
    fileprivate static let branch = Option("branch", "VERSION", "Make a new note of it")
    fileprivate static let branchTitle = Option("title", "TITLE", "With --branch: the new note's title")
}

extension Command {
    static let history = Command(
        name: "history", operands: "ITEM", summary: "List, compare, restore, name or branch a note's versions",
        details:
            "VERSION is a number from the list, a name that you gave, or an id. Versions stay until the note is purged.",
        options: [.show, .diff, .restore, .name, .of, .branch, .branchTitle],
        examples: [
            "coffer history Speech", "coffer history Speech --diff 2", "coffer history Speech --name 'First draft'",
            "coffer history Speech --restore 2", "coffer history Speech --branch 'First draft' --title Toast",
        ]
    ) { call in
        let (arguments, console) = (call.arguments, call.console)
        guard [Option.show, .diff, .restore, .name, .branch].count(where: arguments.has) <= 1 else {
            throw arguments.misuse("give only one of --show, --diff, --restore, --name and --branch")
        }
        guard !arguments.has(.of) || arguments.has(.name), !arguments.has(.branchTitle) || arguments.has(.branch) else {
            throw arguments.misuse("--of goes with --name, and --title with --branch")
        }
        let (space, item) = try call.spaceAndItem(preferring: .note)
        var versions = try space.history(of: item.id)
        func text(_ word: String?) throws -> String { try space.text(of: item.id, version: versions.id(of: word)) }

        if let word = arguments.text(.show) {
            let text = try text(word)
            call.output(["text": JSON(text)]) {
                console.write(Array((console.isTerminal ? text.escaped(keepingLayout: true) : text).utf8))
            }
        } else if let word = arguments.text(.diff) {
            let ends = word.split(separator: "..", maxSplits: 1).map(String.init)
            let lines = TextDifference(from: try text(ends.first ?? word), to: try text(ends.dropFirst().first))
                .unified()
            call.output(["diff": JSON(lines)]) {
                for line in lines {
                    console.print(
                        console.isTerminal
                            ? console.styled(
                                line.escaped(keepingLayout: true),
                                line.first == "+" ? .added : line.first == "-" ? .removed : .dim) : line)
                }
                if lines.isEmpty { console.say("They have the same lines.") }
            }
        } else if let word = arguments.text(.restore) {
            return call.report(
                try space.restore(version: versions.id(of: word), of: item.id).item,
                "Restored. The text that it had is in its history.")
        } else if let word = arguments.text(.branch) {
            return call.report(
                try space.branch(version: versions.id(of: word), of: item.id, title: arguments.text(.branchTitle)),
                "Added the note.")
        } else {
            if let name = arguments.text(.name) {
                try space.name(version: versions.id(of: arguments.text(.of)), of: item.id, as: name)
                versions = try space.history(of: item.id)
            }
            let json = JSON(Array(versions.enumerated())) { number, version in
                [
                    "number": JSON(number + 1), "id": JSON(version.id), "time": JSON(Timestamp.text(version.time)),
                    "size": JSON(version.size), "name": JSON(version.name), "current": JSON(version.isCurrent),
                ]
            }
            call.output(json) {
                let rows = versions.enumerated().map {
                    [
                        "\($0 + 1)", Timestamp.text($1.time), byteCount($1.size), $1.isCurrent ? "current" : "",
                        $1.name ?? "",
                    ]
                }
                console.printTable(rows, heading: ["VERSION", "WRITTEN", "SIZE", "", "NAME"])
            }
        }
        return .done
    }
}

extension [Note.Version] {
    /// Nil means the current one.
    fileprivate func id(of word: String?) throws -> Note.Version.ID {
        guard let word else { return first(where: \.isCurrent)?.id ?? "" }
        if let number = Int(word), number > 0, number <= count { return self[number - 1].id }
        let named = filter { $0.name?.folded == word.folded }
        let fitting = named.isEmpty ? filter { word.count >= 6 && $0.id.hasPrefix(word.lowercased()) } : named
        guard fitting.count == 1 else {
            throw CofferError(
                .notFound,
                "\"\(word)\" is \(fitting.isEmpty ? "none" : "several") of the note's \(counted(count, "version")).")
        }
        return fitting[0].id
    }
}
