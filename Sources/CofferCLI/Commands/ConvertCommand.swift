import CofferJSON
import CofferKit

extension Option {
    fileprivate static let officeFormat = Option(
        "to", "FORMAT", "docx, xlsx or pptx", completion: .words(OfficeFormat.all.map(\.name)))
    fileprivate static let convertedFile = Option(
        "out", "FILE", "Write a plain file, instead of a new item", completion: .files)
}

extension Command {
    static let convert = Command(
        name: "convert", operands: "ITEM", summary: "Make a docx, xlsx or pptx of an item's text and tables",
        details: """
            It takes PDFs, scans, office files, mail, notes and plain text, and leaves the item as it is.
            Pictures and fonts are not carried over. In xlsx, text that looks like a formula stays text.
            """,
        options: [.officeFormat, .convertedFile],
        examples: ["coffer convert 'Bank statement' --to xlsx", "coffer convert lease --to docx --out lease.docx"]
    ) { call in
        let wanted = call.arguments.text(.officeFormat)?.lowercased()
        guard let format = OfficeFormat.all.first(where: { $0.name == wanted }) else {
            throw call.arguments.misuse("give --to docx, --to xlsx or --to pptx")
        }
        let space = try call.space()
        let id = try space.item(named: call.arguments.words[0]).id
        if let path = call.arguments.path(.convertedFile) {
            try call.monitored { try space.export(id, as: format, to: path, monitor: $0) }
            call.output(["file": JSON(path.description)]) { call.console.print(path.description.escaped()) }
        } else {
            let item = try call.monitored { try space.convert(id, to: format, monitor: $0) }
            call.output(JSON(item)) { call.console.printTable([item]) }
        }
        return .done
    }
}
