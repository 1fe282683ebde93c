import CofferImport
import CofferJSON
import CofferKit
import CofferStore
import Glibc

extension Option {
    fileprivate static let cardType = Option(
        type.name, "TYPE", "loyalty, id, payment, or any word of yours",
        completion: .words(["loyalty", "id", "payment"]))
    fileprivate static let front = Option("front", "IMAGE", "A photo of its front", completion: .files)
    fileprivate static let back = Option("back", "IMAGE", "A photo of its back", completion: .files)
    fileprivate static let barcode = Option("barcode", "IMAGE", "Read its barcode from this photo", completion: .files)
    fileprivate static let barcodeFormat = Option(
        "barcode-format", "FORMAT", "Draw its number as a barcode in this format, or none",
        completion: .words(Card.Barcode.formats + ["none"]))
    fileprivate static let field = Option("field", "NAME", "Give only this field, such as pin or barcode")
    fileprivate static let copyField = Option("copy", flag: "Copy the number, or that field, for 60 seconds")
    fileprivate static let png = Option("png", "FILE", "Write the barcode to a new PNG file", completion: .files)
    fileprivate static let photo = Option(
        "photo", "SIDE", "Write that photo to standard output", completion: .words(["front", "back"]))

    fileprivate static let ofCards =
        details.map { $0.name == type.name ? cardType : $0 } + [front, back, barcode, barcodeFormat]
}

/// Keeping cards.
extension Command {
    private static let secretsHelp = """
        Secrets are asked for, or come from standard input: the number alone or as number=…, and other
        fields as NAME=VALUE lines. They are never searched, and are masked until `coffer card show`.
        Fields that --set gives are not secret. A barcode is looked for in the photos.
        """

    static let cardAdd = Command(
        name: "card add", operands: "[TITLE]", summary: "Keep a loyalty, ID or payment card", details: secretsHelp,
        options: Option.ofCards,
        examples: [
            "coffer card add Library --type loyalty --back photo.jpg",
            "coffer card add Visa --type payment --set expires=09/29", "coffer card add Gym --barcode-format code128",
        ]
    ) { call in
        guard let title = call.arguments.words.first ?? call.arguments.text(.title) else {
            throw call.arguments.misuse("give the card a title")
        }
        let space = try call.space()
        var card = try call.cardEdit(isNew: true)
        card.details.title = title
        let item = try space.addCard(card)
        return call.report(
            item, "Added the card\(card.barcode.flatMap { $0 }.map { ", with its \($0.format) barcode" } ?? "").")
    }

    static let cardSet = Command(
        name: "card set", operands: "ITEM", summary: "Change a card's secrets, photos or barcode",
        details: secretsHelp + "\nAn empty value clears a field.", options: Option.ofCards,
        examples: ["coffer card set Visa", "coffer card set Library --front photo.jpg"]
    ) { call in
        let (space, item) = try call.spaceAndItem(preferring: .card)
        return call.report(
            try space.edit(card: item.id, call.cardEdit(isNew: item.maskedFields["barcode"] == nil)),
            "Changed the card.")
    }

    static let cardList = Command(
        name: "card ls", summary: "List cards, with their numbers masked", options: [.onlyTag, .onlyFolder, .archived],
        examples: ["coffer card ls"]
    ) { call in
        try call.listShelf(of: .card) { cards in
            let rows = cards.map {
                [
                    $0.id.short, $0.title + ($0.isFavourite ? " ★" : ""), $0.type ?? "",
                    $0.maskedFields[Card.numberField] ?? "",
                ]
            }
            call.console.printTable(rows, heading: ["ID", "TITLE", "TYPE", "NUMBER"])
        }
    }

    static let cardShow = Command(
        name: "card show", operands: "ITEM", summary: "Show a card's secrets, and draw its barcode",
        details: "It asks for the passphrase again. `coffer show` gives the rest without that.",
        options: [.field, .copyField, .png, .photo],
        examples: [
            "coffer card show Library", "coffer card show Visa --copy",
            "coffer card show Passport --photo front > front.jpg",
        ]
    ) { call in
        let (arguments, console) = (call.arguments, call.console)
        guard !arguments.has(.photo) || !console.isTerminal && !call.wantsJSON else {
            throw arguments.misuse("--photo gives bytes, so add `> FILE`")
        }
        let (space, confirmation) = try call.confirmedSpace()
        let card = try space.card(
            space.item(named: arguments.words[0], preferring: .card).id, confirmation: confirmation)
        let secrets = card.secrets.merging(card.barcode.map { ["barcode": $0.text] } ?? [:]) { $1 }
        if let path = arguments.path(.png) {
            guard let barcode = card.barcode else { throw CofferError(.notFound, "\(card.item.label) has no barcode.") }
            try space.vault.writeExported(space.vault.png(of: barcode), to: path)
            call.output(["file": JSON(path.description)]) { console.print(path.description.escaped()) }
        } else if let side = arguments.text(.photo) {
            try space.readAttachment(side, of: card.item.id, confirmation: confirmation) {
                try console.output.write($0)
            }
        } else if arguments.has(.field) || arguments.has(.copyField) {
            let name = arguments.text(.field) ?? (secrets[Card.numberField] == nil ? "barcode" : Card.numberField)
            let all = card.item.fields.mapValues(\.text).merging(secrets) { $1 }
            guard let value = all[name] ?? all.first(where: { $0.key.folded == name.folded })?.value else {
                throw CofferError(.notFound, "\(card.item.label) has no field \"\(name)\".")
            }
            if arguments.has(.copyField) {
                try space.noteCopy(of: [card.item.id])
                try Clipboard.copy(value, for: space.vault)
                console.say("Copied. The clipboard clears in 60 seconds.")
            }
            let shown = arguments.has(.copyField) ? nil : value
            call.output(["field": JSON(name), "value": JSON(shown)]) {
                if let shown { console.print(console.isTerminal ? shown.escaped() : shown) }
            }
        } else {
            let barcode: JSON = card.barcode.map { ["format": JSON($0.format), "text": JSON($0.text)] } ?? .null
            let extra = [
                ("number", JSON(card.secrets[Card.numberField])), ("secrets", JSON(card.secrets) { JSON($0) }),
                ("barcode", barcode),
            ]
            try call.output(JSON(card.item, adding: extra)) {
                console.print(console.styled(card.item.title.escaped(), .bold))
                console.printTable(card.item.details.map { [$0, secrets[$0] ?? $1] })
                if console.isTerminal, let barcode = card.barcode { console.print(try space.vault.draw(barcode)) }
            }
        }
        return .done
    }
}

extension Invocation {
    /// - Parameter isNew: Whether it has no barcode yet, so that one is looked for in the photos of its sides.
    fileprivate func cardEdit(isNew: Bool) throws -> CardEdit {
        var edit = CardEdit()
        (edit.details, edit.front, edit.back) = (
            try arguments.itemEdit(), arguments.text(.front), arguments.text(.back)
        )
        edit.secrets = try cardSecrets()
        let format = arguments.text(.barcodeFormat)?.lowercased()
        if format == "none" {
            edit.barcode = .some(nil)
        } else if let photo = arguments.text(.barcode) {
            let found = try vault().barcodes(inFileAt: photo).filter { format == nil || $0.format == format }
            guard let barcode = found.first else {
                throw CofferError(.failed, "no barcode can be made out in \(photo). Nothing was stored.")
            }
            if found.count > 1 {
                console.say(
                    "\(photo) has barcodes in \(found.map(\.format).joined(separator: ", ")). The first is kept; --barcode-format chooses."
                )
            }
            edit.barcode = barcode
        } else if let format {
            edit.numberFormat = format
        } else if isNew {
            for photo in [edit.back, edit.front].compactMap({ $0 }) where edit.barcode == nil {
                do {
                    if let barcode = try vault().barcodes(inFileAt: photo).first { edit.barcode = barcode }
                } catch {
                    console.say("Warning: \(CofferError(error))")
                }
            }
        }
        return edit
    }

    private func cardSecrets() throws -> [String: String] {
        var lines: [String] = []
        if isatty(STDIN_FILENO) == 1, let terminal = Prompt() {
            let number = String(decoding: try terminal.askSecret("Number, or Enter to skip it: "), as: UTF8.self)
            if !number.trimmed.isEmpty { lines = ["\(Card.numberField)=\(number)"] }
            while case let name = try terminal.ask("Name of another secret field, such as pin, or Enter to finish: ")
                .trimmed, !name.isEmpty
            {
                lines.append(
                    "\(name)=\(String(decoding: try terminal.askSecret("\(name.escaped()): "), as: UTF8.self))")
            }
        } else {
            guard let text = TextFile.decode(try Self.secret(in: FilePath("-"))) else {
                throw CofferError(.failed, "standard input is not text.")
            }
            lines = text.split(whereSeparator: \.isNewline).map(String.init)
        }
        var secrets: [String: String] = [:]
        for line in lines where !line.trimmed.isEmpty {
            let parts = line.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map {
                String($0).trimmed
            }
            // Names are listed openly, so what may be a number with `=` in it is not taken for one.
            let isNamed =
                parts.count == 2 && parts[0].count <= 24 && parts[0].count(where: \.isNumber) <= 1
                && !(parts[1].allSatisfy { $0 == "=" } && parts[0].dropFirst().contains(where: \.isUppercase)
                    && parts[0].count > 4)
            guard
                secrets.updateValue(isNamed ? parts[1] : line.trimmed, forKey: isNamed ? parts[0] : Card.numberField)
                    == nil
            else {
                throw arguments.misuse("standard input gives a field twice. After the number, write NAME=VALUE")
            }
        }
        return secrets
    }
}
