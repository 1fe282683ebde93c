extension String {
    /// One line of at most `limit` scalars, without controls or the marks that would make "gpj.exe" read as "exe.jpg".
    package func headerLine(limit: Int) -> String {
        unicodeScalars.prefix(limit).filter { !$0.properties.isBidiControl }
            .split { $0.properties.generalCategory == .control || $0.properties.isWhitespace && $0 != "\u{3000}" }
            .map { String(String.UnicodeScalarView($0)) }.joined(separator: " ")
    }
}
