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

    /// One line, without the controls that would make "gpj.exe" read as "exe.jpg".
    static func line(_ text: String) -> String {
        let scalars = text.unicodeScalars.prefix(MailTool.longestValue).filter { !$0.properties.isBidiControl }
        return scalars.split {
            $0.properties.generalCategory == .control || $0.properties.isWhitespace && $0 != "\u{3000}"
        }
        .map { String(String.UnicodeScalarView($0)) }.joined(separator: " ").composed
    }

    /// The last name of what may be a path.
    private static func fileName(_ given: String) -> (stem: String, suffix: String) {
        let last = line(given).unicodeScalars.split { $0 == "/" || $0 == "\\" }.last.map { String($0).trimmed } ?? ""
        let name = FileName(ConfinedFolder.isPlain(last) ? last : "attachment")
        var stem = name.stem
        while stem.utf8.count > longestName { stem.unicodeScalars.removeLast() }
        return (stem, name.suffix)
    }
}
