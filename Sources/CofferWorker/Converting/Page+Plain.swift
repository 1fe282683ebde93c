extension Page {
    /// A paragraph for each line. CSV, lines with tabs and Markdown's tables become rows.
    init(plain text: String) {
        self.init()
        for separator in ";,".utf8 {
            guard let rows = Self.records(in: text, separator: separator) else { continue }
            blocks = rows.map { .row($0.map { Cell(text: $0) }) }
            return
        }
        for line in text.split(separator: "\n", omittingEmptySubsequences: false) {
            let trimmed = Self.trimmed(line)
            if trimmed.isEmpty {
                if case .row = blocks.last { blocks.append(.paragraph("")) }
            } else if trimmed.count > 2, trimmed.hasPrefix("|"), trimmed.hasSuffix("|") {
                let isRule = trimmed.contains("-") && trimmed.allSatisfy("|-: ".contains)
                if !isRule { blocks.append(.row(Self.markdownCells(trimmed))) }
            } else if trimmed.contains("\t") {
                let cells = line.split(separator: "\t", omittingEmptySubsequences: false)
                blocks.append(.row(cells.map { Cell(text: Self.trimmed($0)) }))
            } else {
                blocks.append(.paragraph(trimmed))
            }
        }
    }

    private static func markdownCells(_ line: String) -> [Cell] {
        var (cells, text) = ([Cell](), "")
        for character in line.dropFirst() {
            if character != "|" {
                text.append(character)
            } else if text.last == "\\" {
                text = text.dropLast() + "|"
            } else {
                cells.append(Cell(text: trimmed(text[...])))
                text = ""
            }
        }
        return cells
    }

    /// Nil unless the text is CSV: two records or more, all with the same number of fields. A space after every
    /// separator is a sign of sentences.
    private static func records(in text: String, separator: UInt8) -> [[String]]? {
        var (records, record, field) = ([[String]](), [String](), [UInt8]())
        var (isQuoted, previous, isTight) = (false, UInt8(0x0A), false)
        for byte in Array(text.utf8) + [0x0A] {
            defer { previous = byte }
            if previous == separator, !isQuoted, byte != 0x20, byte != 0x0A { isTight = true }
            if byte == 0x22, isQuoted || field.isEmpty || previous == 0x22 {
                if !isQuoted, previous == 0x22 { field.append(byte) }
                isQuoted.toggle()
            } else if isQuoted || byte != separator && byte != 0x0A {
                guard isQuoted || byte != 0x09 else { return nil }
                field.append(byte)
            } else if byte == separator || previous != 0x0A {
                record.append(String(decoding: field, as: UTF8.self))
                field = []
                guard byte == 0x0A else { continue }
                guard record.count > 1, record.count == records.first?.count ?? record.count else { return nil }
                records.append(record)
                record = []
            }
        }
        return records.count > 1 && isTight && !isQuoted ? records : nil
    }

    private static func trimmed(_ text: Substring) -> String {
        var text = text.drop(while: \.isWhitespace)
        while text.last?.isWhitespace == true { text.removeLast() }
        return String(text)
    }
}
