import CSystem
import CofferJSON
import CofferKit
import CofferStore
import Glibc

extension Option {
    fileprivate static let offset = Option("offset", "N", "Start at this byte")
    fileprivate static let length = Option("length", "N", "Give this many bytes at most")
    fileprivate static let attachment = Option("attachment", "NAME", "Give this attachment instead")
    fileprivate static let withSecrets = Option(
        "with-secrets", flag: "Write codes and cards too, with their secrets. It asks for the passphrase again")
    fileprivate static let to = Option("to", "DIR", "The folder to write to", completion: .files)
}

/// Taking things out.
extension Command {
    static let cat = Command(
        name: "cat", operands: "ITEM", summary: "Write an item's original to standard output",
        details: "The bytes are those that were added. None is written before it has been verified.",
        options: [.offset, .length, .attachment],
        examples: ["coffer cat passport > passport.pdf", "coffer cat 3fa9 --offset 1000 --length 500"]
    ) { call in
        guard !call.wantsJSON else { throw call.arguments.misuse("cat gives bytes; `coffer show --json` gives JSON") }
        let start = try call.arguments.count(.offset) ?? 0
        let range = start..<start + min(try call.arguments.count(.length) ?? .max, .max - start)
        let space = try call.space()
        let item = try space.open(space.item(named: call.arguments.words[0]).id)
        let name = call.arguments.text(.attachment)
        func read(_ body: (UnsafeRawBufferPointer) throws -> Void) throws {
            guard let name else { return try space.readOriginal(of: item.id, range: range, body) }
            try space.readAttachment(name, of: item.id, range: range, body)
        }
        guard call.console.isTerminal else {
            _ = coffer_widen_pipe(STDOUT_FILENO, 1 << 20)  // Only for speed, and only a pipe can be widened.
            try read { try call.console.output.write($0) }
            return .done
        }
        guard name == nil, item.mediaType?.hasPrefix("text/") == true || item.size == 0,
            range.clamped(to: 0..<item.size).count <= 16 << 20
        else {
            throw CofferError(
                .failed, "\(item.label) is not text that a terminal can show. Add `> FILE`, or try `coffer show`.")
        }
        var bytes: [UInt8] = []
        try read { bytes += $0 }
        let text = String(decoding: bytes, as: UTF8.self).replacing("\r\n", with: "\n")
        call.console.write(Array(text.escaped(keepingLayout: true).utf8))
        return .done
    }

    static let export = Command(
        name: "export", operands: "[ITEM…]", summary: "Write items as ordinary, unencrypted files",
        details: """
            Files get their own names and folders, and manifest.json gets their details and text, so
            `coffer import` restores everything. With no ITEM, the whole space goes: its settings too,
            and its trash below .trash. No file is replaced: a name that is taken gets a number.
            Notes become Markdown files. Codes and cards are left out unless you ask for their secrets.
            --strip, or else the export.strip setting, cleans the copies of pictures and videos.
            A file that cannot be cleaned is skipped and named. Protected items ask for the passphrase
            again, and privileged ones get a watermark.
            """,
        options: [.to, .query, .withSecrets, .strip],
        examples: ["coffer export --to ~/coffer-export", "coffer export --query 'tag:tax year:2024' --to ~/accountant"]
    ) { call in
        guard let folder = call.arguments.path(.to) else { throw call.arguments.misuse("say where to, with --to DIR") }
        let strip = try call.arguments.stripping()
        let confirmed = try call.arguments.has(.withSecrets) ? call.confirmedSpace() : nil
        let space = try confirmed?.space ?? call.space()
        let ids = try call.chosenItems(in: space, missingNone: true)?.map(\.id)
        let report = try call.monitored {
            try space.export(ids, to: folder, secrets: confirmed?.confirmation, strip: strip, monitor: $0)
        }
        let exported = JSON(report.exported) { ["id": JSON($0.id.description), "file": JSON($0.file)] }
        let json: JSON = [
            "exported": exported, "skipped": JSON(report.skipped), "left_out": JSON(report.leftOut),
            "manifest": JSON(report.manifest), "stripped": report.exported.strippedJSON,
            "not_cleaned": report.exported.notCleanedJSON,
        ]
        call.output(json) {
            for file in report.exported.compactMap(\.file) + [report.manifest] {
                call.console.print((folder / file).description.escaped())
            }
        }
        call.console.sayAll(report.skipped, as: "Skipped")
        let secret = report.leftOut.map {
            Skipped(
                source: "the \($0.kind.rawValue) \($0.label)", reason: "it holds a secret, which --with-secrets writes")
        }
        call.console.sayAll(secret, as: "Left out")
        call.console.sayStripping(of: report.exported, asked: strip)
        let trashed = report.exported.count { $0.file?.hasPrefix(".trash/") == true }
        let note = trashed == 0 ? "" : ", \(trashed) of them from the trash into .trash"
        call.console.say("Exported \(counted(report.exported.count, "item"))\(note). The files are not encrypted.")
        try space.requireComplete()
        return try report.foundDamage
            ? .damaged
            : report.skipped.isEmpty && (ids == nil || secret.isEmpty) && space.status().awaited == 0 ? .done : .partly
    }
}
