import CofferMessages

/// An RTF file. Pictures and embedded objects are passed over.
final class RichText {
    private enum Destination { case text, fonts, skipped }

    /// What a group inherits, and its end restores.
    private struct Group {
        var destination = Destination.text
        var asideDepth = 0
        var font: Int?
        /// How many characters after `\u` stand in for it.
        var fallbacks = 1
        var isDeleted = false
        var isInTable = false
    }

    private let file: MappedFile
    private let builder: PageBuilder
    private var offset = 0
    private var group = Group()
    private var outer: [Group] = []
    private var (codePage, defaultFont) = (1252, 0)
    private var fontPages: [Int: Int] = [:]
    /// Whether `\*` has marked the next word's group as one to skip if it is unknown.
    private var isOptional = false
    private var fallbacksLeft = 0
    /// A character may take several escapes, so they are decoded in runs. At most one of the two is not empty.
    private var (bytes, units) = ([UInt8](), [UInt16]())

    private static let skipped: Set = [
        "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "sp", "shprslt", "nonshppict", "nonesttables",
        "listtable", "listoverridetable", "revtbl", "xe", "tc",
    ]
    private static let asides: Set = [
        "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf", "footnote", "annotation",
        "shptxt",
    ]
    private static let characters: [String: UInt16] = [
        "tab": 0x09, "line": 0x0A, "nestcell": 0x20, "emdash": 0x2014, "endash": 0x2013, "bullet": 0x2022,
        "lquote": 0x2018, "rquote": 0x2019, "ldblquote": 0x201C, "rdblquote": 0x201D, "emspace": 0x20, "enspace": 0x20,
        "~": 0xA0, "_": 0x2D,
    ]
    /// Code pages by `\fcharset`.
    private static let codePages = [
        0: 1252, 77: 10_000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
        177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
    ]

    init(_ file: MappedFile, into builder: PageBuilder) { (self.file, self.builder) = (file, builder) }

    func read() throws {
        while let byte = next() {
            switch byte {
            case UInt8(ascii: "{"):
                guard outer.count < ReadingLimits.nesting else { throw WorkerFault.nestedTooDeeply }
                outer.append(group)
                fallbacksLeft = 0
            case UInt8(ascii: "}"):
                try flush()
                group = outer.popLast() ?? group
                if builder.asideDepth != group.asideDepth { builder.asideDepth = group.asideDepth }
                fallbacksLeft = 0
                if outer.isEmpty { return }
            case UInt8(ascii: "\\"): try readControl()
            case 0x0A, 0x0D, 0: break
            default: try take(byte)
            }
        }
        try flush()
        throw WorkerFault.damaged
    }

    private func next(if fits: (UInt8) -> Bool = { _ in true }) -> UInt8? {
        guard offset < file.bytes.count, fits(file.bytes[offset]) else { return nil }
        offset += 1
        return file.bytes[offset - 1]
    }

    private func run(upTo limit: Int, of fits: (UInt8) -> Bool) -> String {
        let start = offset
        while offset - start < limit, next(if: fits) != nil {}
        return String(decoding: file.bytes[start..<offset], as: UTF8.self)
    }

    private func readControl() throws {
        let word = run(upTo: 32) { (0x61...0x7A).contains($0 | 0x20) }
        guard word.isEmpty else {
            let number = Int(run(upTo: 1) { $0 == UInt8(ascii: "-") } + run(upTo: 10) { (0x30...0x39).contains($0) })
            _ = next { $0 == 0x20 }
            return try take(word, number)
        }
        guard let symbol = next() else { return }
        switch Unicode.Scalar(symbol) {
        case "'": if let byte = UInt8(run(upTo: 2) { _ in true }, radix: 16) { try take(byte) }
        case "\\", "{", "}": try take(symbol)
        case "*": isOptional = true
        case "\n", "\r": try take("par", nil)
        case let other: try take(String(other), nil)
        }
    }

    private func take(_ byte: UInt8) throws {
        guard fallbacksLeft == 0 else {
            fallbacksLeft -= 1
            return
        }
        guard group.destination == .text, !group.isDeleted else { return }
        if !units.isEmpty { try flush() }
        bytes.append(byte)
    }

    private func take(unit: UInt16) throws {
        guard !group.isDeleted else { return }
        if !bytes.isEmpty { try flush() }
        units.append(unit)
    }

    private func take(_ word: String, _ number: Int?) throws {
        defer { isOptional = false }
        if word == "bin" { offset += min(max(0, number ?? 0), file.bytes.count - offset) }
        guard group.destination != .skipped else { return }
        if word == "uc" {
            group.fallbacks = max(0, number ?? 1)
            return
        }
        if word == "u", group.destination == .text {
            fallbacksLeft = group.fallbacks
            return try take(unit: UInt16(truncatingIfNeeded: number ?? 0xFFFD))
        }
        try flush()
        if Self.skipped.contains(word) || isOptional && word != "shpinst" && !Self.asides.contains(word) {
            group.destination = .skipped
            return
        }
        switch word {
        case "fonttbl": group.destination = .fonts
        case "f": group.font = number
        case "fcharset": if let font = group.font { fontPages[font] = number.flatMap { Self.codePages[$0] } }
        case "cpg": if let font = group.font { fontPages[font] = number }
        case _ where group.destination == .fonts: break
        case "ansicpg": codePage = number ?? codePage
        case "mac": codePage = 10_000
        case "pc": codePage = 437
        case "pca": codePage = 850
        case "deff": defaultFont = number ?? 0
        case "plain": (group.font, group.isDeleted) = (nil, false)
        case "deleted": group.isDeleted = number != 0
        case "pard": group.isInTable = false
        case "intbl": group.isInTable = true
        case "par", "sect": try group.isInTable ? builder.add("\n") : builder.endParagraph()
        case "page": try builder.breakPage()
        case "pagebb": if number != 0, !group.isInTable { try builder.breakPage() }
        case "cell": try builder.endCell()
        case "row": try builder.endRow()
        case _ where Self.asides.contains(word):
            group.asideDepth += 1
            builder.asideDepth = group.asideDepth
        default: if let unit = Self.characters[word] { try take(unit: unit) }
        }
    }

    private func flush() throws {
        guard !bytes.isEmpty || !units.isEmpty else { return }
        defer { (bytes, units) = ([], []) }
        try builder.add(String(decoding: units, as: UTF16.self))
        // Many programs mark every font as Western, and mean the document's code page.
        let page =
            fontPages[group.font ?? defaultFont].flatMap { $0 == 1252 && codePage != 10_000 ? nil : $0 } ?? codePage
        guard bytes.contains(where: { $0 >= 0x80 }) else { return try builder.add(bytes) }
        let charset =
            page == 65_001 ? .utf8 : Charset(name: page == 10_000 ? "MACINTOSH" : "CP\(page == 0 ? 1252 : page)")
        try builder.add(bytes.withUnsafeBytes { charset.utf8(from: $0, enough: ReadingLimits.textBytes) })
    }
}
