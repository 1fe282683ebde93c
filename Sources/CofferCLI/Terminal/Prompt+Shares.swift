import CofferKit

extension Prompt {
    /// Takes shares until they give a phrase, and tells of a bad one at once so that it can be typed again.
    /// An empty line ends a share that is short of words, and otherwise gives up.
    func askShares(password: Passphrase) throws -> RecoveryPhrase {
        var (gathered, typed, number) = (GatheredShares(), "", 1)
        var (told, phrase): (Set<Substring>, RecoveryPhrase?) = ([], nil)
        let start = """
            Type each share's \(TypedShare.length) words, on one line or several. The first four letters of each will do.
            An empty line gives up.

            Share 1:\u{20}
            """
        try askLines(start) { line in
            if line.trimmed.isEmpty {
                guard !typed.isEmpty else { return nil }
            } else {
                typed += line + "\n"
                guard TypedShare.all(in: typed).contains(where: { $0.words.count >= TypedShare.length }) else {
                    return "  ...    "
                }
            }
            gathered.add(typed, named: "share \(number)")
            (typed, number) = ("", number + 1)
            do {
                phrase = try gathered.combine(password: password).phrase
                return nil
            } catch {
                let lines = CofferError(error).description.split(separator: "\n")
                let news = lines.dropLast().filter { told.insert($0).inserted } + lines.suffix(1)
                return news.map { "  \($0)\n" }.joined() + "\nShare \(number): "
            }
        }
        return try phrase ?? gathered.combine(password: password).phrase
    }
}
