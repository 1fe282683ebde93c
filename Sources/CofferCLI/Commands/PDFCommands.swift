import CofferJSON
import CofferKit
import CofferMessages
import CofferStore

extension Option {
    fileprivate static let parts = Option("pages", "RANGES", "Make an item of each range, such as 1-3,4-")
    fileprivate static let order = Option("pages", "PAGES", "Keep these pages in this order, such as 3,1-2")
    fileprivate static let rotate = Option(
        "rotate", "[PAGES:]DEGREES", "Turn all pages clockwise, or some of the source's", repeats: true)
    fileprivate static let signature = Option("signature", "ITEM", "The image of the signature")
    fileprivate static let signedPage = Option("page", "N", "The page to sign, instead of the last")
    fileprivate static let corner = Option("at", "X,Y", "The ink's top left corner, instead of the bottom right")
    fileprivate static let inkWidth = Option("width", "POINTS", "The ink's width, instead of 150")
    fileprivate static let area = Option("area", "PAGE:X,Y,W,H", "Remove a rectangle", repeats: true)
    fileprivate static let phrase = Option("text", "WORDS", "Remove every occurrence of some words", repeats: true)
    fileprivate static let erase = Option("erase", flag: "Leave white instead of black")
    fileprivate static let flatten = Option("flatten", flag: "Redraw every page, so that no font is copied")
    fileprivate static let pdfFile = Option("to", "FILE", "The file to write, which must be new", completion: .files)
    fileprivate static let watermark = Option("watermark", "TEXT", "Write this across every page")
    fileprivate static let pdfPassword = Option(
        passwordFile.name, "FILE", "Lock the result with the password in a file, which also opens a locked source",
        completion: .files)
    fileprivate static let newPDFPassword = Option(
        "new-password-file", "FILE", "Lock the result with this password instead", completion: .files)

    fileprivate static let forNewPDF = [passwordFile, title, tag, folder]
}

/// Making PDFs of stored PDFs and images.
extension Command {
    private static let units =
        "Places are in points (1/72 inch; A4 is 595 x 842), from the top left of the upright page."

    static let pdfMerge = Command(
        name: "pdf merge", operands: "ITEM…", summary: "Join PDFs and images into a new PDF",
        options: [.query] + Option.forNewPDF, examples: ["coffer pdf merge lease inventory --title 'Flat, 2024'"]
    ) { call in
        let options = try call.pdfOptions()
        let (space, distinct) = try call.spaceAndItems()
        // An item may come twice.
        let items = call.arguments.has(.query) ? distinct : try call.arguments.words.map { try space.item(named: $0) }
        return call.report(
            made: try call.monitored { try space.mergePDFs(items.map(\.id), options: options, monitor: $0) })
    }

    static let pdfSplit = Command(
        name: "pdf split", operands: "ITEM", summary: "Make a new PDF of each page, or of each range",
        options: [.parts] + Option.forNewPDF,
        examples: ["coffer pdf split scans", "coffer pdf split scans --pages 1-3,4-"]
    ) { call in
        let (ranges, options) = (try call.arguments.ranges(.parts), try call.pdfOptions())
        let (space, item) = try call.spaceAndItem(preferring: .document)
        let (items, failure) = try call.monitored {
            try space.splitPDF(item.id, into: ranges, options: options, monitor: $0)
        }
        call.output(JSON(items)) { call.console.printTable(items) }
        guard let failure else { return .done }
        call.console.say("Only the first \(counted(items.count, "part")) could be stored: \(failure)")
        return .partly
    }

    static let pdfArrange = Command(
        name: "pdf arrange", operands: "ITEM", summary: "Reorder, drop and rotate pages, in a new PDF",
        options: [.order, .rotate] + Option.forNewPDF,
        examples: ["coffer pdf arrange lease --pages 3,1,2", "coffer pdf arrange lease --rotate 2:180"]
    ) { call in
        let (order, turns, options) = (
            try call.arguments.ranges(.order), try call.arguments.turns(), try call.pdfOptions()
        )
        guard !order.isEmpty || !turns.isEmpty else { throw call.arguments.misuse("give --pages or --rotate") }
        let (space, item) = try call.spaceAndItem(preferring: .document)
        return call.report(
            made: try call.monitored {
                try space.arrangePDF(item.id, order: order, turns: turns, options: options, monitor: $0)
            })
    }

    static let pdfSign = Command(
        name: "pdf sign", operands: "ITEM", summary: "Stamp the picture of a signature on a page, in a new PDF",
        details: "The signature is any image in the vault. Its paper is left out.\n\(units)",
        options: [.signature, .signedPage, .corner, .inkWidth] + Option.forNewPDF,
        examples: ["coffer pdf sign lease --signature 'My signature' --page 3 --at 350,700 --width 120"]
    ) { call in
        guard let name = call.arguments.text(.signature) else {
            throw call.arguments.misuse("name the signature's image, with --signature ITEM")
        }
        let corner = try call.arguments.text(.corner).map { try call.arguments.numbers(2, in: $0, for: .corner) }
        let width = try call.arguments.text(.inkWidth).map { try call.arguments.numbers(1, in: $0, for: .inkWidth)[0] }
        let (page, options) = (try call.arguments.count(.signedPage), try call.pdfOptions())
        let (space, item) = try call.spaceAndItem(preferring: .document)
        let signature = try space.item(named: name, preferring: .photo)
        return call.report(
            made: try call.monitored {
                try space.signPDF(
                    item.id, with: signature.id, page: page, at: corner.map { ($0[0], $0[1]) }, width: width,
                    options: options, monitor: $0)
            })
    }

    static let pdfRedact = Command(
        name: "pdf redact", operands: "ITEM", summary: "Remove words or areas for good, in a new PDF",
        details: """
            Pages are redrawn without them, and metadata, bookmarks, forms, comments and attachments are dropped.
            Words in a scan are found by OCR, which can miss some: look at the result before you send it.
            \(units)
            """,
        options: [.phrase, .area, .erase, .flatten] + Option.forNewPDF,
        examples: [
            "coffer pdf redact statement --text 'Alice Wong'", "coffer pdf redact passport --area 1:40,700,515,80",
        ]
    ) { call in
        var redaction = Redaction()
        (redaction.phrases, redaction.areas) = (call.arguments.texts(.phrase), try call.arguments.areas())
        (redaction.isWhite, redaction.redrawsAll) = (call.arguments.has(.erase), call.arguments.has(.flatten))
        guard call.arguments.has(.phrase) || call.arguments.has(.area) else {
            throw call.arguments.misuse("give --text or --area")
        }
        let options = try call.pdfOptions()
        let (space, source) = try call.spaceAndItem(preferring: .document)
        let (item, found) = try call.monitored {
            try space.redactPDF(source.id, redaction, options: options, monitor: $0)
        }
        call.output(JSON(item, adding: [("found", JSON(found.reduce(0, +)))])) { call.console.printTable([item]) }
        for (phrase, count) in zip(redaction.phrases, found) {
            call.console.say("Found and removed \(counted(count, "occurrence")) of \"\(phrase.escaped())\".")
        }
        call.console.say(
            "The source, \(source.label), still has all that was removed. Look at the copy before you send it.")
        return .done
    }

    static let pdfExport = Command(
        name: "pdf export", operands: "ITEM",
        summary: "Write a searchable PDF, with a watermark or password if you like",
        details: "Scanned pages get an invisible text layer. A password is AES-256. Without --to, it makes a new item.",
        options: [.pdfFile, .watermark, .pdfPassword, .newPDFPassword, .title, .tag, .folder],
        examples: ["coffer pdf export passport --to passport.pdf --watermark 'Copy for the bank' --password-file pw"]
    ) { call in
        let (options, file) = (try call.pdfOptions(), call.arguments.path(.pdfFile))
        let finish = try PDFFinish(
            watermark: call.arguments.text(.watermark),
            password: call.arguments.path(.newPDFPassword).map(Invocation.secret) ?? options.password)
        guard file != FilePath("-") else { throw call.arguments.misuse("--to takes a file, not standard output") }
        guard file == nil || options.details == ItemEdit() else {
            throw call.arguments.misuse("--title, --tag and --folder are for a new item, and --to makes none")
        }
        let (space, item) = try call.spaceAndItem(preferring: .document)
        guard let file else {
            return call.report(
                made: try call.monitored {
                    try space.addSearchablePDF(of: item.id, finish: finish, options: options, monitor: $0)
                })
        }
        let size = try call.monitored {
            try space.exportPDF(item.id, to: file, finish: finish, password: options.password, monitor: $0)
        }
        call.output(["file": JSON(file.description), "size": JSON(size)]) {
            call.console.print(file.description.escaped())
        }
        return .done
    }
}

extension Invocation {
    fileprivate func pdfOptions() throws -> PDFOptions {
        PDFOptions(password: try password(), details: try arguments.itemEdit())
    }

    fileprivate func report(made item: Item) -> Exit {
        output(JSON(item)) { console.printTable([item]) }
        return .done
    }
}

extension Arguments {
    /// Empty if the option is not given.
    fileprivate func ranges(_ option: Option) throws -> [PageRange] {
        try text(option).map { try ranges(in: $0[...], for: option) } ?? []
    }

    fileprivate func turns() throws -> [(pages: PageRange?, quarters: Int)] {
        try texts(.rotate).flatMap { text -> [(pages: PageRange?, quarters: Int)] in
            let parts = text.split(separator: ":", omittingEmptySubsequences: false)
            guard parts.count <= 2, let degrees = parts.last.flatMap({ Int($0) }), degrees % 90 == 0 else {
                throw misuse("--rotate takes a multiple of 90, such as 90 or 2:180, not \"\(text)\"")
            }
            return parts.count == 1
                ? [(nil, degrees / 90)] : try ranges(in: parts[0], for: .rotate).map { ($0, degrees / 90) }
        }
    }

    fileprivate func areas() throws -> [PageArea] {
        try texts(.area).map { text in
            let parts = text.split(separator: ":", omittingEmptySubsequences: false)
            guard parts.count == 2, let page = Int(parts[0]) else {
                throw misuse("--area takes PAGE:X,Y,W,H, not \"\(text)\"")
            }
            let sides = try numbers(4, in: String(parts[1]), for: .area)
            return PageArea(page: page, left: sides[0], top: sides[1], width: sides[2], height: sides[3])
        }
    }

    fileprivate func numbers(_ count: Int, in text: String, for option: Option) throws -> [Double] {
        let parts = text.split(separator: ",", omittingEmptySubsequences: false)
        let numbers = parts.compactMap { Double(String($0).trimmed) }.filter(\.isFinite)
        guard parts.count == count, numbers.count == count else {
            throw misuse("--\(option.name) takes \(option.value ?? "") in points, not \"\(text)\"")
        }
        return numbers
    }

    private func ranges(in text: Substring, for option: Option) throws -> [PageRange] {
        try text.split(separator: ",", omittingEmptySubsequences: false).map { part in
            guard let range = PageRange(part) else {
                throw misuse("--\(option.name) takes pages such as 1-3,5,7-, not \"\(text)\"")
            }
            return range
        }
    }
}
