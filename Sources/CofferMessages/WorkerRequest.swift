/// The parser that a document is meant for.
package enum DocumentFormat: Int, Sendable {
    case pdf, image, text
    case video
    /// A file of which only the metadata is read.
    case details
    case office, mail
}

/// How to open the document whose memory file travels with the request.
package struct OpenRequest: Equatable, Sendable {
    package var format: DocumentFormat
    package var languages: [LanguageName]
    /// The password of a PDF, or empty. It is never a passphrase or key of the vault.
    package var password: [UInt8]
    package var wantsThumbnail: Bool
    /// Whether pages will be asked for, so that an image is decoded once for both jobs.
    package var wantsText: Bool
    /// See `VideoExcerpt`.
    package var omittedMebibytes: Int

    package init(
        format: DocumentFormat, languages: [LanguageName], password: [UInt8], wantsThumbnail: Bool, wantsText: Bool,
        omittedMebibytes: Int = 0
    ) {
        self.format = format
        self.languages = languages
        self.password = password
        self.wantsThumbnail = wantsThumbnail
        self.wantsText = wantsText
        self.omittedMebibytes = omittedMebibytes
    }
}

/// What a command asks of a worker. A worker has at most one document open.
package enum WorkerRequest: Equatable, Sendable {
    /// Answered by `capabilities`.
    case capabilities
    /// Replaces the open document. Answered by `opened`.
    case open(OpenRequest)
    /// Reads a page of the open document, counted from 0. Answered by `page`.
    case page(Int)
    /// Lets go of the open document. Not answered.
    case close
    /// Searches a page of the open document, counted from 0. Answered by `barcodes`.
    case barcodes(page: Int)
    /// Answered by `drawn`.
    case draw(Barcode)
    /// Adds the memory file that travels with it to the next tool's inputs. Answered by an empty `part`.
    case input
    /// Answered by `ran` or `refused`.
    case run(tool: String, languages: [LanguageName])
    /// Fetches from one of the last tool's files. Answered by `part`.
    case output(Int, from: Int)

    /// Leads every request, so that a worker from another release refuses it instead of misreading it.
    private static let version = 1
    package static let largest = 8192

    private enum Tag: Int { case capabilities, open, page, close, barcodes, draw, input, run, output }

    package var encoded: [UInt8] {
        var writer = WireWriter()
        writer.put(Self.version)
        switch self {
        case .capabilities:
            writer.put(Tag.capabilities.rawValue)
        case .open(let request):
            writer.put(Tag.open.rawValue)
            writer.put(request.format.rawValue)
            writer.put(request.languages)
            writer.put(request.password)
            writer.put(request.wantsThumbnail)
            writer.put(request.wantsText)
            writer.put(request.omittedMebibytes)
        case .page(let index):
            writer.put(Tag.page.rawValue)
            writer.put(index)
        case .close:
            writer.put(Tag.close.rawValue)
        case .barcodes(let index):
            writer.put(Tag.barcodes.rawValue)
            writer.put(index)
        case .draw(let barcode):
            writer.put(Tag.draw.rawValue)
            writer.put(barcode)
        case .input:
            writer.put(Tag.input.rawValue)
        case .run(let tool, let languages):
            writer.put(Tag.run.rawValue)
            writer.put(tool.utf8)
            writer.put(languages)
        case .output(let index, let offset):
            for number in [Tag.output.rawValue, index, offset] { writer.put(number) }
        }
        return writer.encoded
    }

    package init(decoding encoded: [UInt8]) throws(MalformedMessage) {
        var reader = WireReader(encoded)
        _ = try reader.number(in: Self.version...Self.version)
        switch try reader.choice(Tag.self) {
        case .capabilities:
            self = .capabilities
        case .open:
            self = .open(
                OpenRequest(
                    format: try reader.choice(DocumentFormat.self),
                    languages: try reader.languages(atMost: ReadingLimits.languages),
                    password: try reader.bytes(atMost: ReadingLimits.passwordBytes),
                    wantsThumbnail: try reader.flag(), wantsText: try reader.flag(),
                    omittedMebibytes: try reader.number(in: 0...Int(UInt32.max))))
        case .page:
            self = .page(try reader.number(in: 0...ReadingLimits.pages - 1))
        case .close:
            self = .close
        case .barcodes:
            self = .barcodes(page: try reader.number(in: 0...ReadingLimits.barcodePages - 1))
        case .draw:
            self = .draw(try reader.barcode())
        case .input:
            self = .input
        case .run:
            self = .run(
                tool: String(decoding: try reader.bytes(atMost: 64), as: UTF8.self),
                languages: try reader.languages(atMost: ReadingLimits.languages))
        case .output:
            self = .output(
                try reader.number(in: 0...ReadingLimits.toolFiles),
                from: try reader.number(in: 0...ReadingLimits.fileBytes))
        }
        try reader.finish()
    }
}
