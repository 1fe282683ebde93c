/// The name of a Tesseract model, such as `eng` or `chi_sim`. It is safe in a path and on a terminal.
package struct LanguageName: Hashable, Sendable {
    static let longest = 64

    package let text: String

    package init?(_ text: String) {
        let isPlain = text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") }
        guard isPlain, (1...Self.longest).contains(text.utf8.count) else { return nil }
        self.text = text
    }

    package static func debianPackage(of name: String) -> String {
        "tesseract-ocr-" + name.lowercased().map { $0 == "_" ? "-" : $0 }
    }
}
