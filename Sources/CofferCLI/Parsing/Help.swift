/// Help pages, made from the table of commands.
enum Help {
    static let purpose = "Coffer keeps your paperwork in an encrypted vault, and searches it."
    static let item = "ITEM is an id, the start of one, or an item's title or file name."

    /// All commands, or those of one group.
    static func overview(of group: String?) -> String {
        let sections = Command.sections.compactMap { title, commands -> String? in
            let rows = commands.filter { group == nil || $0.words.first == group }.map { ($0.name, $0.summary) }
            return rows.isEmpty ? nil : "\(title):\n\(table(rows, width: Command.all.map(\.name.count).max() ?? 0))"
        }
        let start = """
            \(purpose)

            Usage: coffer COMMAND [OPTIONS]
            """
        let end = """
            Options for every command:
            \(table(Option.global))

            Examples:
              coffer init
              coffer unlock
              coffer add ~/Documents
              coffer search "boiler warranty"

            `coffer COMMAND --help` says more.
            """
        return (group == nil ? [start] + sections + [end] : sections).joined(separator: "\n\n")
    }

    static func page(for command: Command) -> String {
        [
            "\(command.summary).", "Usage: \(command.usage)", command.details,
            command.operands.contains("ITEM") ? item : "",
            command.options.isEmpty ? "" : "Options:\n\(table(command.options))",
            command.words.count == 1 && Command.all.contains { $0.words.dropLast() == [command.name] }
                ? overview(of: command.name) : "",
            "Examples:\n" + command.examples.map { "  \($0)" }.joined(separator: "\n"),
            "Every command also takes \(Option.global.prefix(4).map { "--\($0.name)" }.joined(separator: ", ")).",
        ].filter { !$0.isEmpty }.joined(separator: "\n\n")
    }

    static func row(for option: Option) -> (String, String) {
        (
            [option.spellings.joined(separator: ", "), option.value].compactMap { $0 }.joined(separator: " "),
            option.help + (option.repeats ? " (may be repeated)" : "")
        )
    }

    private static func table(_ options: [Option]) -> String {
        let rows = options.map(row)
        return table(rows, width: rows.map(\.0.count).max() ?? 0)
    }

    private static func table(_ rows: [(String, String)], width: Int) -> String {
        rows.map { "  \($0)\(String(repeating: " ", count: max(0, width - $0.count)))  \($1)" }.joined(separator: "\n")
    }
}
