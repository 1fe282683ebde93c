import CofferJSON

extension String {
    /// The text with whatever could steer a terminal, or reorder what it shows, written out instead.
    ///
    /// - Parameter keepingLayout: Whether line feeds and tabs stay.
    func escaped(keepingLayout: Bool = false) -> String {
        guard unicodeScalars.contains(where: \.steersTerminal) else { return self }
        var result = ""
        for scalar in unicodeScalars {
            if !scalar.steersTerminal || keepingLayout && (scalar == "\n" || scalar == "\t") {
                result.unicodeScalars.append(scalar)
            } else {
                result += ["\n": "\\n", "\t": "\\t", "\r": "\\r"][scalar] ?? "\\u{\(String(scalar.value, radix: 16))}"
            }
        }
        return result
    }
}
