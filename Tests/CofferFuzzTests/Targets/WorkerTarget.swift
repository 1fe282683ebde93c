@testable import CofferMessages
@testable import CofferReader

/// What a worker that has been taken over may send, and the type that is told from a file's first bytes.
enum WorkerTarget: FuzzTarget {
    static let name = "worker"
    static let sources = ["CofferMessages/Barcode.swift", "CofferMessages/Photos", "CofferReader/Types"]
    static let longest = 1024

    private static let originalSize = 100_000

    static func madeSeeds() -> [[UInt8]] {
        let jpeg: [UInt8] = [
            0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0, 9, 0, 9, 1, 1, 0x11, 0, 0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0, 0xff,
            0xd9,
        ]
        var outline = DocumentOutline(pageCount: 2, width: 9, height: 9, thumbnail: jpeg)
        (outline.capture.taken, outline.capture.position) = (
            CaptureTime("2024:07:31 09:30:00.5+02:00"), .init("48.85,2.29")
        )
        (outline.capture.caption, outline.capture.milliseconds) = ("A tower", 1500)
        let languages = ["eng", "chi_sim"].compactMap(LanguageName.init)
        let barcodes = Barcode.Format.allCases.map { CofferMessages.Barcode(format: $0, text: "01234565") }
        let replies: [WorkerReply] = [
            .capabilities(languages: languages, hasLandlock: true), .opened(outline), .failed(.needsPassword),
            .page(
                PageText(text: "Größe\n1", looksLikeDocument: true, missingLanguages: languages, fault: .tooMuchText)),
            .barcodes(PageBarcodes(barcodes: barcodes, refused: 1)), .drawn([[true, false], [false, true]]),
            .ran(outcome: Array("{}".utf8), sizes: [1, 2]), .refused(Array("it is empty".utf8)), .part([1, 2]),
        ]
        let heads = [
            "\0\0\0\u{14}ftypheic\0\0\0\0mif1", "From: a@example.org\nTo: b\n\n", "PK\u{3}\u{4}word/",
            "\n%PDF-1.7\n1 0 obj", "a\0b\0c\0",
        ]
        return replies.map(\.encoded) + heads.map { Array($0.utf8) }
            + [CleanCopy([.original(0..<9), .zeros(4), .bytes([1]), .original(20..<originalSize)]).encoded]
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        let type = MediaType(sniffing: input)
        let copy = try? CleanCopy(decoding: input, originalSize: originalSize)
        if let copy {
            try check(copy.encoded == input, "a clean copy has one encoding")
            try check(copy.size <= originalSize + CleanCopy.mostGrowth, "a clean copy's growth is bounded")
        }
        guard let reply = try? WorkerReply(decoding: input) else {
            return copy != nil || type.name != "application/octet-stream"
        }
        try check(WorkerReply(decoding: reply.encoded) == reply, "a reply reads back as it was written")
        switch reply {
        case .barcodes(let page): _ = page.barcodes.map(\.problem)
        case .drawn(let modules): _ = BarcodeImage(format: .qr, symbol: modules).terminalLines
        default: for format in [DocumentFormat.pdf, .image, .text, .video] { try read(reply, as: format) }
        }
        return true
    }

    /// Gives the reply to the first request for a document, and to a later one.
    private static func read(_ reply: WorkerReply, as format: DocumentFormat) throws {
        let options = ReadingOptions(languages: ["eng"], password: nil, wantsText: true, secondsPerPage: 1)
        for replies in [[reply, reply], [.opened(DocumentOutline(pageCount: 1)), reply]] {
            var progress = ReadingProgress(format: format, options: options)
            for reply in replies {
                if let step = progress.takeStep() { progress.record(.success(reply), of: step) }
            }
            let reading = progress.result
            let text = reading.pages.prefix(2).joined() + (reading.capture?.caption ?? "") + (reading.problem ?? "")
            try check(
                text.unicodeScalars.allSatisfy {
                    $0.properties.generalCategory != .control || $0 == "\t" || $0 == "\n"
                },
                "a worker's text cannot steer a terminal")
        }
    }
}
