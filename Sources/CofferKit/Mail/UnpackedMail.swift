import CofferMessages
import CofferReader
import CofferStore

/// What a worker found in a message, checked: a sender chose all of it, and may have taken the worker over.
struct UnpackedMail {
    /// Automatic values for the item.
    private(set) var values: [Assignment] = []
    private(set) var attachments: [(name: String, bytes: [UInt8])] = []

    /// In UTF-8, so that it is a file name on any disk, with room for a number.
    private static let longestName = 200

    /// Throws a `ReaderError`.
    init(_ message: MemoryFile, runner: ToolRunner, seconds: Int) throws {
        let (outcome, files) = try runner.run(MailTool(), on: [message], seconds: seconds)
        let (subject, name) = (Self.line(outcome.subject), Self.line(outcome.senderName))
        let address = Self.line(outcome.senderAddress)
        let sender = address.isEmpty ? name : name.isEmpty || name == address ? address : "\(name) <\(address)>"
        let day = outcome.date
        let date = day.count == 3 ? CalendarDate(year: day[0], month: day[1], day: day[2]) : nil
        let found: [(Field, String)] = [
            (.subject, subject), (.title, subject), (.sender, address), (.correspondent, sender),
            (.date, date?.description ?? ""),
        ]
        values = found.filter { !$1.isEmpty }.map { Assignment($0, $1).automatic }
        var taken: Set<String> = []
        for (given, bytes) in zip(outcome.names, files).prefix(ReadingLimits.mailAttachments) {
            let name = Self.fileName(given)
            var (unique, number) = (name.stem + name.suffix, 1)
            while !taken.insert(unique.folded).inserted {
                number += 1
                unique = "\(name.stem) (\(number))\(name.suffix)"
            }
            attachments.append((unique, bytes))
        }
    }

    /// A value of a header, as it is stored and shown.
    static func line(_ text: String) -> String { text.headerLine(limit: MailTool.longestValue).composed }

    /// The last name of what may be a path.
    private static func fileName(_ given: String) -> (stem: String, suffix: String) {
        let last = line(given).unicodeScalars.split { $0 == "/" || $0 == "\\" }.last.map { String($0).trimmed } ?? ""
        let name = FileName(ConfinedFolder.isPlain(last) ? last : "attachment")
        var stem = name.stem
        while stem.utf8.count > longestName { stem.unicodeScalars.removeLast() }
        return (stem, name.suffix)
    }
}
