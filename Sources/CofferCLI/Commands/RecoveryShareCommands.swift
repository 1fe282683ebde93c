import CofferCrypto
import CofferImport
import CofferJSON
import CofferKit
import CofferReader
import CofferStore
import FoundationEssentials
import Glibc

extension Option {
    fileprivate static let threshold = Option("threshold", letter: "k", "K", "How many shares give the phrase")
    fileprivate static let shares = Option("shares", letter: "n", "N", "How many shares to make, up to 16")
    fileprivate static let sheetFolder = Option(
        "to", "DIR", "Write a PDF for each share, instead of printing text", completion: .files)
    fileprivate static let sharePassword = Option(
        passwordFile.name, "FILE", "The SLIP-39 passphrase, if another program made the shares with one",
        completion: .files)
}

/// The phrase in SLIP-39 shares, and back.
extension Command {
    static let recoverySplit = Command(
        name: "recovery split", summary: "Make N shares of the phrase, of which any K give it back",
        details: """
            It asks for the passphrase even when the vault is unlocked. Each share is a sheet with twenty words,
            and on a terminal or with --to a QR code. K is from 2 to N, or both are 1. Each run makes a new set,
            whose shares do not combine with those of another. Shares end when the key is rotated.
            """,
        options: [.threshold, .shares, .sheetFolder],
        examples: ["coffer recovery split -k 2 -n 3 --to sheets", "coffer recovery split -k 3 -n 5 | lp"]
    ) { call in
        let (arguments, console) = (call.arguments, call.console)
        guard let threshold = try arguments.count(.threshold), let count = try arguments.count(.shares) else {
            throw arguments.misuse("say how many shares are needed and how many to make, as in -k 2 -n 3")
        }
        try RecoveryShare.requireAllowed(threshold: threshold, count: count)
        let vault = try call.vault()
        try vault.requireReadable()
        let paths =
            arguments.path(.sheetFolder).map { folder in (1...count).map { folder / "share-\($0)-of-\(count).pdf" } }
            ?? []
        try vault.requireRoom(forSheetsAt: paths)

        let phrase = try vault.unlockWithPhrase(call.passphrase()).phrase
        let day = Timestamp.day(Date())
        let sheets = try phrase.split(threshold: threshold, count: count).map {
            ShareSheet(share: $0, count: count, day: day)
        }
        let files = try zip(paths, sheets).map { (path: $0, bytes: $1.pdf(with: try vault.draw($1.barcode))) }
        // Ctrl-C waits for the last file.
        try call.monitored { _ in try vault.writeSheets(files) }

        let json: JSON = [
            "threshold": JSON(threshold), "shares": JSON(sheets.map { $0.share.words.joined(separator: " ") }),
            "files": JSON(paths.map(\.description)),
        ]
        try call.output(json) {
            guard paths.isEmpty else {
                return console.print(paths.map { $0.description.escaped() }.joined(separator: "\n"))
            }
            let codes = console.isTerminal ? try sheets.map { try vault.draw($0.barcode) } : []
            for (index, sheet) in sheets.enumerated() {
                console.print((index == 0 ? "" : "\u{c}") + sheet.text)
                if codes.indices.contains(index) { console.print(codes[index]) }
            }
        }
        console.say(
            (count == 1
                ? "This one share gives the phrase."
                : "Any \(threshold) of these \(count) shares give the phrase, so keep them apart.")
                + (paths.isEmpty ? "" : " Print the sheets, and then delete the files."))
        return .done
    }

    static let recoveryCombine = Command(
        name: "recovery combine", operands: "[FILE…]", summary: "Give the twelve words back from enough shares",
        details: """
            A FILE is text with one or more shares, a sheet, or a photo or scan of its QR code. With none, shares
            come from standard input or are asked for. The words may be in any case, numbered, or cut to their
            first four letters. A share that is mistyped or from another set is named. No vault is needed.
            """,
        options: [.sharePassword], completion: .files,
        examples: [
            "coffer recovery combine", "coffer recovery combine anna.txt ben.jpg",
            "coffer recovery combine sheets/*.pdf | coffer recover",
        ]
    ) { call in
        let words = try call.combinedPhrase().words.joined(separator: " ")
        call.output(["phrase": JSON(words)]) { call.console.print(words) }
        return .done
    }
}

extension Invocation {
    private static let largestPicture = 128 << 20
    private static let longestText = 256 << 10

    fileprivate func combinedPhrase() throws -> RecoveryPhrase {
        try refuseSharesAsArguments()
        var bytes = try password() ?? []
        defer { bytes.wipe() }
        let password = Passphrase(bytes: bytes)
        if arguments.operands.isEmpty, isatty(STDIN_FILENO) == 1, let terminal = Prompt() {
            return try terminal.askShares(password: password)
        }
        var gathered = GatheredShares()
        for path in arguments.operands.isEmpty ? [FilePath("-")] : arguments.operands {
            try gather(from: path, into: &gathered)
        }
        let (phrase, warnings) = try gathered.combine(password: password)
        for warning in warnings { console.say("Warning: \(warning)") }
        if !warnings.isEmpty { console.say("The other shares were enough.") }
        return phrase
    }

    /// Otherwise the words would be taken for a file's name, and repeated in the error.
    private func refuseSharesAsArguments() throws {
        let strays = arguments.operands.filter { $0.resolved == nil && !$0.description.contains(where: "./".contains) }
        guard TypedShare.all(in: strays.map(\.description).joined(separator: " ")).isEmpty else {
            throw arguments.misuse(
                "a share is never an argument, since others can see those. Clear it from your shell's history, and "
                    + "give it in a file, on standard input or at the prompt")
        }
    }

    private func gather(from path: FilePath, into gathered: inout GatheredShares) throws {
        let name = path == FilePath("-") ? "standard input" : path.description
        var bytes = try Self.stream(at: path).readToEnd(limit: Self.largestPicture)
        defer { bytes.wipe() }
        guard !bytes.isEmpty || !arguments.operands.isEmpty else {
            throw arguments.misuse("give the shares in files or on standard input")
        }
        let isPicture = [.image, .pdf].contains(MediaType(sniffing: bytes).family)
        guard bytes.count <= (isPicture ? Self.largestPicture : Self.longestText) else {
            return gathered.leaveOut("\(name) is too large for shares. Is it the right file?")
        }
        guard isPicture else {
            guard let text = TextFile.decode(bytes) else {
                return gathered.leaveOut("\(name) is not text, an image or a PDF.")
            }
            return gathered.add(text, named: name)
        }
        let vault = try vault()
        do {
            let texts = try vault.barcodes(in: bytes, named: name).filter { $0.format == "qr" }.map(\.text)
            if texts.isEmpty { gathered.leaveOut("no QR code can be made out in \(name). Type its words instead.") }
            for (index, text) in texts.enumerated() {
                gathered.add(text, named: texts.count == 1 ? name : "QR code \(index + 1) in \(name)")
            }
        } catch {
            gathered.leaveOut(CofferError(error).description)
        }
    }
}
