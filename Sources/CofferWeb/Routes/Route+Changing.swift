import CofferHTTP
import CofferJSON
import CofferKit

/// Adding, changing and filing items.
extension Route {
    static let changing: [Route] = [
        Route("POST", "items") { call in
            let (open, file) = (try call.open(), try Parameters(fileOf: call.request))
            let upload = try Upload(
                to: open.space, named: file.requiredText("name"), size: call.request.length,
                modified: file.count("modified"),
                details: file.details())
            let album = try file.text("album")
            return Reception(
                limit: Upload.largest,
                append: { part in
                    try call.open().noteActivity()
                    try upload.append(part)
                },
                finish: {
                    let report = try upload.finish(monitor: Monitor { _ in open.noteActivity() })
                    open.readLater(report.added.map(\.id))
                    do {
                        let ids = (report.added + report.duplicates.map(\.item)).map(\.id)
                        if let album { try open.space.add(ids, toAlbum: album) }
                    } catch {
                        open.post("The file is stored, but not in the album: \(CofferError(error))")
                    }
                    return Response(JSON(report))
                })
        },
        onItems("edit") { try $0.edit($1, $2.given.details()) },
        onItems("trash") { space, ids, _ in try space.trash(ids) },
        onItems("restore") { space, ids, _ in try space.restore(ids) },
        onItems("duplicate") { space, ids, _ in try ids.map(space.duplicate) },
        onItems("mark") { try $0.mark($1, as: $2.mark()) },
        onItems("unmark") { try $0.unmark($1, $2.mark()) },
        onItems("purge") { space, ids, call in
            let report = try space.purge(ids)
            if let reason = report.unfinished { try call.open().post("Sealed traces are still on the disk: \(reason)") }
            return report.purged
        },
        onItems("read") { space, ids, call in
            let report = try space.read(ids, password: call.password(), monitor: call.monitor())
            for skipped in report.skipped.prefix(3) {
                try call.open().post("An item could not be read: \(skipped.reason).")
            }
            return report.read
        },
        act("items/copied") { try $0.space().noteCopy(of: $0.items()) },
        post("items/move", limit: large) { call in
            let (space, ids) = (try call.space(), try call.items())
            let report = try space.move(ids, to: call.vault.unlock(call.given.passphrase()), monitor: call.monitor())
            return ["moved": JSON(report.purged.count), "unfinished": JSON(report.unfinished)]
        },
        post("items/ID/resolve") { call in
            let choice: Conflict.Choice =
                try (try? call.given.text("keep")) == "both"
                ? .all : .side(call.given.required("keep", call.given.count("keep")))
            return JSON(try call.space().resolve(call.id(), field: call.given.text("field"), keeping: choice))
        },
        onName("tags/rename") { try $0.renameTag($1, to: $2.given.requiredText("to")) },
        onName("folders/rename") { try $0.renameFolder($1, to: $2.given.requiredText("to")) },
        onName("albums/rename") { try $0.renameAlbum($1, to: $2.given.requiredText("to")) },
        onName("albums/create") { space, name, _ in try space.createAlbum(name) },
        onName("albums/delete") { space, name, _ in try space.removeAlbum(name) },
        onName("albums/add") { try $0.add($2.items(), toAlbum: $1) },
        onName("albums/remove") { try $0.remove($2.items(), fromAlbum: $1) },
    ]

    private static func onItems(_ verb: String, _ run: @escaping @Sendable (Space, [Item.ID], Call) throws -> [Item])
        -> Route
    {
        post("items/\(verb)", limit: large) { JSON(try run($0.space(), $0.items(), $0)) }
    }

    private static func onName(_ path: String, _ run: @escaping @Sendable (Space, String, Call) throws -> Void) -> Route
    {
        act(path, limit: large) { try run($0.space(), $0.given.requiredText("name"), $0) }
    }
}

extension Call {
    func mark() throws -> Mark {
        try given.choice("mark", among: Dictionary(uniqueKeysWithValues: Mark.named.map { ($0.description, $0) }))
            ?? .protected
    }
}
