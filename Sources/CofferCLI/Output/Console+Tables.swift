import CUTF8Proc
import CofferKit

extension Console {
    /// Prints aligned columns. Cells are escaped here, so each row stays one line.
    func printTable(_ rows: [[String]], heading: [String]? = nil) {
        let shown = isTerminal && !rows.isEmpty ? heading : nil
        let cells = ((shown.map { [$0] } ?? []) + rows).map { $0.map { $0.escaped() } }
        // One very long cell pushes only its own row out of line.
        let widths = (0..<(cells.first?.count ?? 0)).map { column in
            min(48, cells.map { $0[column].columns }.max() ?? 0)
        }
        for (number, row) in cells.enumerated() {
            let padded = zip(row, widths).map { $0 + String(repeating: " ", count: max(0, $1 - $0.columns)) }
            var line = padded.joined(separator: "  ")
            while line.last == " " { line.removeLast() }
            print(number == 0 && shown != nil ? styled(line, .dim) : line)
        }
    }

    func printTable(_ items: [Item]) {
        let rows = items.map { item in
            guard !item.isWithheld else {
                return [item.id.short, item.kind.rawValue, "-", "-", item.title, "(protected)", ""]
            }
            return [
                item.id.short, item.kind.rawValue, item.date?.description ?? "-", byteCount(item.size),
                item.title + (item.isFavourite ? " ★" : ""), item.folder,
                item.tags.map { "#" + $0 }.joined(separator: " "),
            ]
        }
        printTable(rows, heading: ["ID", "KIND", "DATE", "SIZE", "TITLE", "FOLDER", "TAGS"])
    }

    /// Says what was not done. Many with one reason, as after an interruption, are counted rather than listed.
    func sayAll(_ skipped: [Skipped], as verb: String) {
        var counts: [String: Int] = [:]
        for item in skipped {
            counts[item.reason, default: 0] += 1
            if counts[item.reason, default: 0] <= 20 {
                say("\(verb) \(item.source.escaped()): \(item.reason.escaped())")
            }
        }
        for (reason, count) in counts.sorted(by: { $0.key < $1.key }) where count > 20 {
            say("\(verb) \(count - 20) more (--json lists them): \(reason.escaped())")
        }
    }
}

extension String {
    /// How many cells of a terminal it takes.
    fileprivate var columns: Int {
        unicodeScalars.reduce(0) { $0 + ($1.isASCII ? 1 : Int(utf8proc_charwidth(Int32($1.value)))) }
    }
}
