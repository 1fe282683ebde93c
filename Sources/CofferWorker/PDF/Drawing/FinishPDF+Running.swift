import CVips
import CofferMessages

extension FinishPDF: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        let file = try PDFFile(reading: input.bytes)
        let font = InvisibleFont(for: words.joined().map(\.text) + [watermark ?? ""], in: file)
        let lettering = try watermark.map { try Watermark($0, in: file) }
        for (index, words) in words.enumerated() {
            let page = try file.page(index)
            var (overlay, geometry) = (Overlay(), PageGeometry(page))
            let stamped = lettering?.draw(on: &overlay, over: geometry)
            font.write(words + (stamped.map { [$0] } ?? []), on: &overlay, pageHeight: geometry.height)
            try overlay.lay(on: page)
        }
        return (NoOutcome(), [try file.written(password: password)])
    }
}

/// A line of text in translucent grey. It is set as a picture, which needs no font in the file for any script.
private struct Watermark {
    private let text: String
    private let image: PDFObject
    /// Height over width.
    private let aspect: Double

    init(_ text: String, in file: PDFFile) throws {
        let markup = g_markup_escape_text(text, -1)
        defer { g_free(markup) }
        let size = min(400, max(40, 4000 / max(1, text.count)))
        guard var mask = try? Raster({ coffer_vips_text(markup, "sans bold \(size)") }).pixels() else {
            throw ToolRefusal("the watermark could not be drawn")
        }
        mask.bytes = mask.bytes.map { $0 / 3 }
        let grey = Pixels(
            width: mask.width, height: mask.height, bands: 1, bytes: Array(repeating: 110, count: mask.bytes.count))
        self.text = text
        image = try grey.image(in: file, asJPEG: false, ["/SMask": mask.image(in: file, asJPEG: false)])
        aspect = Double(mask.height) / Double(mask.width)
    }

    /// Draws it along the page's diagonal, and returns its text, for the foot of the page.
    func draw(on overlay: inout Overlay, over page: PageGeometry) -> PlacedWord {
        let diagonal = (page.width * page.width + page.height * page.height).squareRoot()
        let (cosine, sine) = (page.width / diagonal, page.height / diagonal)
        let length = 0.85 * min(page.width / (cosine + aspect * sine), page.height / (sine + aspect * cosine))
        let (a, b, c, d) = (length * cosine, length * sine, -length * aspect * sine, length * aspect * cosine)
        overlay.draw(image, named: "/Mark", matrix: [a, b, c, d, (page.width - a - c) / 2, (page.height - b - d) / 2])
        return PlacedWord(
            text: text, centreX: page.width / 2, centreY: page.height - 6,
            length: min(page.width * 0.9, Double(text.count) * 3), height: 6, turns: 0)
    }
}
