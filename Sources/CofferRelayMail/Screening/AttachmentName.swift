/// A file name as the systems that may save it would read it.
struct AttachmentName {
    /// Whether it is so long that its end may be cut off anywhere.
    let isEndless: Bool
    /// In lower case: the last name of a path, and what is left of that without a Windows stream name.
    private let readings: [[UInt8]]
    private let mayBeShortened: Bool

    init(_ given: String) {
        let scalars = given.unicodeScalars.prefix(1000)
        isEndless = scalars.count == 1000
        let visible = scalars.filter {
            !$0.properties.isWhitespace && !$0.properties.isDefaultIgnorableCodePoint
                && ![.control, .format].contains($0.properties.generalCategory)
        }
        // Upper case first, which is how Windows compares.
        let path = Array(String(String.UnicodeScalarView(visible)).uppercased().lowercased().utf8)
        let name = path.split { $0.isOne(of: "/\\") }.last ?? []
        readings = [name, name.prefix { $0 != UInt8(ascii: ":") }].map {
            Array($0.reversed().drop { $0 == UInt8(ascii: ".") }.reversed())
        }
        // The client cuts a name to 200 bytes once composed, and keeps its end only if that is a plain suffix.
        let end = given.utf8.reversed().prefix { $0.isAlphanumeric }
        let hasSuffix = (1...8).contains(end.count) && given.utf8.dropLast(end.count).last == UInt8(ascii: ".")
        mayBeShortened = !hasSuffix && scalars.reduce(0) { $0 + ($1.isASCII ? 1 : 12) } > 200
    }

    var isMessage: Bool { hasSuffix(in: ["eml"]) }

    func hasSuffix(in suffixes: Set<String>) -> Bool {
        readings.contains { name in
            let pieces = name.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).dropFirst()
            guard mayBeShortened else { return pieces.last.map { suffixes.contains($0.text) } ?? false }
            return pieces.contains { piece in suffixes.contains { piece.starts(with: $0.utf8) } }
        }
    }
}
