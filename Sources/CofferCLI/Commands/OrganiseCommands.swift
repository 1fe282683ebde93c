import CofferJSON
import CofferKit

/// Tags, folders, types and the user's own fields.
extension Command {
    static let tagList = counts("tag", "List tags") { try $0.tags() }
    static let folderList = counts("folder", "List folders") { try $0.folders() }
    static let typeList = counts("type", "List types") { try $0.types() }

    static let tagRename = Command(
        name: "tag rename", operands: "OLD NEW", summary: "Rename a tag, or merge it into another",
        examples: ["coffer tag rename taxes tax"]
    ) { call in
        let words = call.arguments.words
        return call.report(try call.space().renameTag(words[0], to: words[1])) { "Renamed the tag on \($0)." }
    }

    static let folderRename = Command(
        name: "folder rename", operands: "OLD NEW", summary: "Rename or move a folder, with all below it",
        examples: ["coffer folder rename Bills Home/Bills"]
    ) { call in
        let words = call.arguments.words
        let space = try call.space()
        let moved = try space.renameFolder(words[0], to: words[1])
        let marks =
            try space.markedFolders().isEmpty
            ? "" : " Protected items and a folder's marks move too, uncounted, and cover all that is there."
        return call.report(moved) { "Moved \($0).\(marks)" }
    }

    static let fieldList = Command(
        name: "field ls", summary: "List your own fields that have a type", examples: ["coffer field ls"]
    ) {
        try $0.printFields(of: $0.space())
    }

    static let fieldAdd = Command(
        name: "field add", operands: "NAME TYPE", summary: "Give a field of your own a type",
        details: """
            TYPE is one of \(FieldType.all.map(\.rawValue).joined(separator: ", ")). `coffer edit --set` then checks
            each new value. A field with no type takes any text.
            """,
        completion: .words(FieldType.all.map(\.rawValue)),
        examples: ["coffer field add amount money", "coffer field add 'valid until' date"]
    ) { call in
        let (words, space) = (call.arguments.words, try call.space())
        try space.defineField(words[0], as: FieldType(rawValue: words[1].lowercased()))
        return try call.printFields(of: space)
    }

    static let fieldRemove = Command(
        name: "field rm", operands: "NAME", summary: "Take a field's type away, keeping its values",
        examples: ["coffer field rm amount"]
    ) { call in
        let space = try call.space()
        try space.defineField(call.arguments.words[0], as: nil)
        return try call.printFields(of: space)
    }

    static func counts(
        _ group: String, _ summary: String, of counts: @escaping @Sendable (Space) throws -> [String: Int]
    ) -> Command {
        Command(
            name: "\(group) ls", summary: "\(summary), with how many items each has", examples: ["coffer \(group) ls"]
        ) { call in
            let space = try call.space()
            let counts = try counts(space)
            let rows = counts.inFolderOrder
            call.output(JSON(counts: counts)) {
                call.console.printTable(
                    rows.map { [$0.name, String($0.count)] }, heading: [group.uppercased(), "ITEMS"])
            }
            try space.requireComplete()
            return .done
        }
    }
}

extension Invocation {
    fileprivate func printFields(of space: Space) throws -> Exit {
        let fields = try space.fieldTypes().sorted { $0.key < $1.key }
        output(JSON(fields) { ["name": JSON($0.key), "type": JSON($0.value.rawValue)] }) {
            console.printTable(fields.map { [$0.key, $0.value.rawValue] }, heading: ["FIELD", "TYPE"])
        }
        return .done
    }
}
