/// What a document's own words say about it. It does no I/O.
struct Filing {
    /// Only so many characters from the start are looked at.
    static let longestText = 12_000

    let type: DocumentType
    let date: CalendarDate?
    let expires: CalendarDate?
    let title: String?

    init(pages: [String], today: CalendarDate) {
        let text = pages.prefix(4).map { $0.prefix(Self.longestText) }.joined(separator: "\n").prefix(Self.longestText)
        let (wording, zone) = (Wording(text), MachineZone(in: text))
        type = DocumentType(of: text, wording)
        let dates = DocumentDates(in: text, wording, type: type, today: today)
        (date, expires) = (dates.written, zone?.expiry ?? dates.end)
        title = Self.title(in: text, of: type)
    }

    /// Whether a file's name is only what a scanner, a camera or a download gave it.
    static func saysNothing(_ stem: String) -> Bool {
        let words = stem.folded.split { !$0.isLetter }
        return words.allSatisfy(deviceWords.contains)
            || stem.count >= 12 && stem.allSatisfy { $0.isHexDigit || $0 == "-" }
    }

    private static let deviceWords = Set(
        """
        scan scanned scanner img image dsc dscn pxl photo foto pic doc document dokument documento file untitled download page
        skm skmbt brw brn epson ccf adobe camscanner whatsapp wa at screenshot numerisation escaneo gescannt
        """.split(whereSeparator: \.isWhitespace))

    /// The heading that says what it is, and the first line, which usually says who it is from.
    private static func title(in text: Substring, of type: DocumentType) -> String? {
        let cells = text.split(whereSeparator: \.isNewline).prefix(30).flatMap {
            $0.replacing("\t", with: "  ").split(separator: "  ")
        }
        .map { String($0.drop { "#@*•■●|>_".contains($0) }).trimmed }.filter { cell in
            // Letters of several scripts in one line are a scan's noise.
            let scripts = Set(cell.unicodeScalars.filter(\.properties.isAlphabetic).map { $0.value < 0x250 })
            return (3...70).contains(cell.count) && cell.first?.isLowercase == false && scripts.count == 1
                && !DocumentType.endsInPrice(cell)
        }
        func isName(_ cell: String) -> Bool {
            // A colon follows a label, unless it parts the top line into who it is from and what it is.
            let parts = cell.split(separator: ":", omittingEmptySubsequences: false)
            let isHeadline = cell == cells.first && parts.allSatisfy { $0.split(separator: " ").count >= 2 }
            return cell.count { $0.isLetter || $0 == " " } * 5 >= cell.count * 4 && (parts.count == 1 || isHeadline)
                && cell.split { !$0.isLetter }.contains { $0.count >= 4 }
        }
        if type == .letter {
            let subject = cells.first { cell in
                ["re:", "subject:", "betreff:", "betr.:", "objet", "asunto:"].contains(
                    where: cell.lowercased().hasPrefix)
            }
            if let text = subject?.split(separator: ":", maxSplits: 1).dropFirst().first { return String(text).trimmed }
        }
        let heading = cells.first { cell in
            let wording = Wording(cell)
            return type != .letter && wording.count <= 7 && !cell.contains(":") && wording.has(anyOf: type.names)
        }
        if let top = cells.first, top.contains(":"), isName(top) { return top }
        let first = cells.prefix(12).first { isName($0) && $0 != heading && !Wording($0).has(anyOf: type.names) }
        let parts = [heading, [.contract, .id].contains(type) && heading != nil ? nil : first].map {
            $0.map { String($0.prefix { $0 != "," }) }
        }.compactMap { $0 }
        return parts.isEmpty ? nil : parts.joined(separator: " – ")
    }
}
