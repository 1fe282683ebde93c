import CofferImport
import CofferJSON
import CofferKit

/// Notes, codes and cards.
extension Route {
    static let notes: [Route] = [
        post("notes", limit: large) { call in
            let (space, details) = (try call.space(), try call.given.details())
            let draft = NoteDraft(title: details.title ?? "", text: try call.given.text("text") ?? "")
            return json(try space.newNote(draft, details: details))
        },
        get("notes/ID") { call in
            let note = try call.space().note(call.id())
            guard let version = try call.given.text("version") else { return json(note) }
            return [
                "item": JSON(note.item), "text": JSON(try call.space().text(of: note.item.id, version: version)),
                "version": JSON(version),
            ]
        },
        post("notes/ID", limit: large) { call in
            json(
                try call.space().setText(
                    call.given.requiredText("text"), of: call.id(), editing: call.given.text("version")))
        },
        get("notes/ID/history") { call in
            JSON(try call.space().history(of: call.id())) { version in
                [
                    "id": JSON(version.id), "time": JSON(Timestamp.text(version.time)), "size": JSON(version.size),
                    "name": JSON(version.name), "current": JSON(version.isCurrent),
                ]
            }
        },
    ]

    static let codes: [Route] = [
        get("codes") { call in
            var filter = ItemFilter()
            filter.kind = .code
            let space = try call.space()
            return [
                "codes": JSON(try space.codes(), JSON.init),
                "withheld": JSON(try space.items(filter).filter(\.isWithheld)),
            ]
        },
        post("codes/ID/next") { JSON(try $0.space().spendCode($0.id())) },
        post("codes/ID") { call in
            var edit = CodeEdit()
            (edit.issuer, edit.account) = (try call.given.text("issuer"), try call.given.text("account"))
            (edit.note, edit.details) = (try call.given.text("note"), try call.given.details())
            return JSON(try call.space().edit(code: call.id(), edit))
        },
        post("codes") { call in
            let entry = CodeEntry(
                issuer: try call.given.text("issuer") ?? "", account: try call.given.text("account") ?? "",
                secret: try CodeSecret(base32: call.given.requiredText("secret")), settings: try CodeSettings())
            guard !(entry.issuer + entry.account).trimmed.isEmpty else {
                throw CofferError(.invalid, "name the service or the account.")
            }
            return JSON(try call.space().addCodes([entry]))
        },
        post("codes/import", limit: large, importCodes),
    ]

    private static func importCodes(_ call: Call) throws -> JSON {
        let space = try call.space()
        let sources = try (call.given.objects("files") ?? []).flatMap { file in
            try call.vault.codeSources(
                in: file.required("data", file.bytes("data")), named: file.text("name") ?? "the file")
        }
        var isPasswordMissing = false
        let reading = Result {
            try CodeImport.read(sources) { _ in
                isPasswordMissing = try call.password() == nil
                return CodePassword(bytes: try call.given.required("password", call.password()))
            }
        }
        guard !isPasswordMissing else { throw Challenge(need: .filePassword, purpose: "open the export").error }
        let codes = try reading.get()
        guard try call.given.flag("preview") == true else {
            var report = try space.addCodes(codes.entries)
            report.skipped = codes.skipped + report.skipped
            return JSON(report)
        }
        let rows = JSON(Array(zip(codes.entries, try space.duplicates(of: codes.entries)))) { entry, twin in
            let (kind, isDuplicate): (String, Bool) = (entry.settings.kind.rawValue, twin != nil)
            return [
                "issuer": JSON(entry.issuer), "account": JSON(entry.account), "type": JSON(kind),
                "duplicate": JSON(isDuplicate),
            ]
        }
        return ["formats": JSON(codes.formats), "codes": rows, "skipped": JSON(codes.skipped)]
    }

    static let cards: [Route] = [
        post("cards", limit: large) { JSON(try $0.space().addCard($0.cardEdit(lacksBarcode: true))) },
        post("cards/ID", limit: large) { call in
            let item = try call.space().open(call.id())
            return JSON(
                try call.space().edit(card: item.id, call.cardEdit(lacksBarcode: item.maskedFields["barcode"] == nil)))
        },
        get("cards/ID") { call in
            let card = try call.space().card(call.id(), confirmation: call.open().confirmation())
            let barcode: JSON? = card.barcode.map {
                ["format": JSON($0.format), "text": JSON($0.text), "image": JSON(call.vault.dataURL(of: $0))]
            }
            return JSON(
                card.item,
                adding: [
                    ("number", JSON(card.secrets[Card.numberField])), ("secrets", JSON(card.secrets) { JSON($0) }),
                    ("barcode", barcode ?? .null),
                ])
        },
    ]

    private static func json(_ note: Note) -> JSON {
        ["item": JSON(note.item), "text": JSON(note.text), "version": JSON(note.version)]
    }
}

extension Call {
    /// A card that has no barcode gets the one in its photos.
    fileprivate func cardEdit(lacksBarcode: Bool) throws -> CardEdit {
        var edit = CardEdit()
        (edit.details, edit.secrets) = (try given.details(), try given.textsByName("secrets"))
        for side in ["front", "back"] { edit.photos[side] = try given.bytes(side) }
        switch try given.text("barcode_format") {
        case "none": edit.barcode = .some(nil)
        case let format? where !format.isEmpty: edit.numberFormat = format
        default:
            for (side, bytes) in edit.photos.sorted(by: { $0.key < $1.key }) where lacksBarcode && edit.barcode == nil {
                if let barcode = try vault.barcodes(in: bytes, named: "the \(side)").first { edit.barcode = barcode }
            }
        }
        return edit
    }
}
