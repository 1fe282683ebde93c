import CofferJSON
import CofferKit

/// Changing and removing items.
extension Command {
    static let edit = Command(
        name: "edit", operands: "ITEM…", summary: "Change items' details",
        details: "An empty value clears a detail. `coffer field add` gives a field of your own a type.",
        options: Option.details + [.caption, .untag, .noFavourite, .archive, .unarchive, .query],
        examples: [
            "coffer edit scan-0042 --title 'Boiler warranty' --type warranty --date 2024-07-31",
            "coffer edit --query 'folder:Inbox invoice' --folder Bills --tag paid",
            "coffer edit 3fa9 --set 'amount=129.90 EUR' --favourite",
        ]
    ) { call in
        let edit = try call.arguments.itemEdit()
        guard edit != ItemEdit() else { throw call.arguments.misuse("say what to change, such as --title or --tag") }
        let (space, items) = try call.spaceAndItems()
        return call.report(try space.edit(items.map(\.id), edit)) { "Changed \($0)." }
    }

    static let duplicate = Command(
        name: "duplicate", operands: "ITEM", summary: "Make a copy of an item",
        examples: ["coffer duplicate 'Tenancy agreement'"]
    ) { call in
        let space = try call.space()
        let copy = try space.duplicate(space.item(named: call.arguments.words[0]).id)
        call.output(JSON(copy)) { call.console.printTable([copy]) }
        return .done
    }

    static let remove = Command(
        name: "rm", operands: "ITEM…", summary: "Move items to the trash",
        details: "They stay there for 30 days at least (the trash.days setting), and are then purged.",
        options: [.query], examples: ["coffer rm 3fa9", "coffer rm --query 'type:receipt before:2019'"]
    ) { call in
        let (space, items) = try call.spaceAndItems()
        return call.report(try space.trash(items.map(\.id))) {
            "Moved \($0) to the trash. `coffer restore` undoes that."
        }
    }

    static let restore = Command(
        name: "restore", operands: "ITEM…", summary: "Take items out of the trash", options: [.query],
        examples: ["coffer restore 3fa9", "coffer restore --query type:receipt"]
    ) { call in
        let (space, items) = try call.spaceAndItems(inTrash: true)
        if let item = items.first(where: { $0.trashed == nil }) {
            throw CofferError(.failed, "\(item.label) is not in the trash. Nothing was changed.")
        }
        return call.report(try space.restore(items.map(\.id))) { "Restored \($0)." }
    }

    static let purge = Command(
        name: "purge", operands: "[ITEM…]", summary: "Destroy items for good",
        details: """
            With no ITEM, it empties the trash. --query looks only in the trash. The items' keys, details,
            words and content all leave the vault. Copies of the vault made earlier still have them.
            """,
        options: [.query], examples: ["coffer purge", "coffer purge 3fa9 --yes"]
    ) { call in
        let space = try call.space()
        var trash = ItemFilter()
        trash.inTrash = true
        let items = try call.chosenItems(in: space, inTrash: true) ?? space.items(trash)
        if !items.isEmpty {
            let names = items.prefix(10).map { "  \($0.label)\($0.trashed == nil ? " (not in the trash)" : "")\n" }
                .joined()
            try call.confirm(
                "this would destroy:\n\(names)\(items.count > 10 ? "  and more\n" : "")Purge \(counted(items.count, "item")) for good?"
            )
        }
        let report = try space.purge(items.map(\.id), expectingInTrash: items.filter { $0.trashed != nil }.map(\.id))
        _ = call.report(report.purged) { "Purged \($0)." }
        for remote in try space.remotes() where !items.isEmpty && !remote.isPeer {
            call.console.say(
                remote.isBackup
                    ? "The backup \(remote.name) is only ever added to, so it keeps what it has of them."
                    : "The next sync removes them from \(remote.name).")
        }
        guard let reason = report.unfinished else { return .done }
        call.console.say("Sealed traces are still on the disk: \(reason)")
        return .partly
    }
}

extension Invocation {
    /// Shows the one item that a command made or changed.
    func report(_ item: Item, _ message: String) -> Exit {
        output(JSON(item)) { console.printTable([item]) }
        console.say(message)
        return .done
    }

    /// Lists the items that a command changed. `message` gets their count in words.
    func report(_ items: [Item], message: (String) -> String) -> Exit {
        output(JSON(items)) { console.printTable(items) }
        console.say(message(counted(items.count, "item")))
        return .done
    }
}
