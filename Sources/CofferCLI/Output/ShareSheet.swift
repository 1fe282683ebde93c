import CofferKit

/// What is printed for the keeper of one share.
struct ShareSheet {
    let share: RecoveryShare
    /// How many shares its set has.
    let count: Int
    let day: String

    /// The words and nothing else, so that any SLIP-39 program takes what a scanner reads.
    var barcode: Card.Barcode { Card.Barcode(format: "qr", text: share.words.joined(separator: " ")) }

    var title: String { "Coffer recovery share \(share.number) of \(count)" }

    var introduction: [String] {
        let rule =
            count == 1
            ? ["This is the only share. It gives the recovery phrase of a Coffer vault."]
            : [
                "Any \(share.threshold) of the \(count) shares give the recovery phrase of a Coffer vault. Fewer do not.",
                "Keep this sheet safe, and apart from the others.",
            ]
        return ["Made on \(day)."] + rule
    }

    var numberedWords: [String] { share.words.numbered }

    var instructions: [String] {
        [
            "To get the phrase back, bring \(counted(share.threshold, "sheet")) of this set and run:",
            "    coffer recovery combine",
            "Type the words, or name photos of the QR codes after the command.",
            "With the phrase and a copy of the vault, \"coffer recover\" opens everything.",
            "",
            "The shares of one set all start with the same two words. They follow SLIP-39,",
            "and end when the vault's key is rotated.",
        ]
    }

    var text: String {
        ([title, ""] + introduction + [""] + numberedWords.map { "  \($0)" } + [""] + instructions)
            .joined(separator: "\n")
    }
}
