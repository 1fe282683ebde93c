/// One row of the table from which parsing, help and completions all come.
struct Command: Sendable {
    /// One word, or a group and a word: `tag rename`. A group may be a command itself, for any other word after it.
    let name: String
    /// As help shows them. `[…]` is optional, and `…` repeats.
    var operands = ""
    let summary: String
    var details = ""
    var options: [Option] = []
    var completion = Option.Completion.nothing
    /// Whether `-word` is an operand rather than a mistyped option.
    var takesDashedOperands = false
    /// Whether opening the space with its passphrase also files what was dropped.
    var filesDrops = true
    let examples: [String]
    let run: @Sendable (Invocation) throws -> Exit

    static let sections: [(title: String, commands: [Command])] = [
        (
            "The vault",
            [
                .initialise, .unlock, .lock, .status, .passphrase, .recover, .recoveryShow, .verify, .config, .doctor,
                .completions, .manual,
            ]
        ),
        ("In the browser", [.ui, .receive]),
        ("Shares of the phrase", [.recoverySplit, .recoveryCombine]),
        ("Putting in and taking out", [.add, .read, .cat, .export, .share, .importExport]),
        ("Paperwork", [.scan, .convert, .watch, .drop, .privacyScan]),
        ("Finding", [.list, .search, .show]),
        ("Changing", [.edit, .duplicate, .remove, .restore, .purge]),
        ("PDFs", [.pdfMerge, .pdfSplit, .pdfArrange, .pdfSign, .pdfRedact, .pdfExport]),
        ("Sign-in codes", [.code, .codeList, .codeAdd, .codeNext, .codeEdit, .codeImport, .codeExport]),
        ("Notes", [.noteNew, .noteSet, .noteEdit, .noteList, .noteCheck, .noteAttach, .noteDetach, .history]),
        ("Photos", photoCommands),
        ("Cards", [.cardAdd, .cardList, .cardShow, .cardSet]),
        (
            "Organising",
            [.tagList, .tagRename, .folderList, .folderRename, .typeList, .fieldList, .fieldAdd, .fieldRemove]
        ),
        (
            "Sync and backup",
            [
                .remoteAdd, .remoteList, .remoteLogin, .remoteRemove, .sync, .conflicts, .resolve, .folderPin,
                .folderUnpin, .backup,
            ]
        ),
        ("Links", linkCommands), ("The inbox and the relay account", inboxCommands + accountCommands),
        ("The assistant", assistantCommands + assistantSetupCommands),
        ("Protection", protectionCommands), ("Hidden spaces and duress", hidingCommands),
        ("The audit log", auditCommands),
        ("Devices", [.deviceList, .devicePair, .deviceJoin, .deviceRemove, .rotate]),
    ]

    static let all = sections.flatMap(\.commands)

    var words: [String] { name.split(separator: " ").map(String.init) }
    var usage: String {
        "coffer \(name)\(operands.isEmpty ? "" : " " + operands)\(options.isEmpty ? "" : " [OPTIONS]")"
    }

    var operandCount: ClosedRange<Int> {
        let names = operands.split(separator: " ")
        // Items can be chosen by `--query` instead.
        let least = options.contains { $0.name == Option.query.name } ? 0 : names.count { $0.first != "[" }
        return least...(operands.contains("…") ? .max : names.count)
    }
}
