import CofferMessages

extension SignPDF: RunnableTool {
    private static let usualWidth = 150.0
    private static let margin = 56.0

    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard inputs.count == 2 else { throw WorkerFault.badRequest }
        defer { extendLifetime(inputs) }
        let file = try PDFFile(reading: inputs[0].bytes)
        let (sheet, ink) = (try file.page(page), try SignatureInk(inputs[1]))
        let geometry = PageGeometry(sheet)
        let aspect = Double(ink.mask.height) / Double(ink.mask.width)
        let width = width ?? min(Self.usualWidth, geometry.width / 3, geometry.height / 3 / aspect)
        let margin = min(Self.margin, geometry.width / 10, geometry.height / 10)
        let place = Frame(
            left: left ?? geometry.width - margin - width, top: top ?? geometry.height - margin - width * aspect,
            width: width, height: width * aspect)
        guard min(place.left, place.top) >= 0, place.right <= geometry.width + 1, place.bottom <= geometry.height + 1
        else {
            throw ToolRefusal(
                "a signature of \(place.sizeInPoints) does not fit there on page \(page + 1), which has "
                    + Frame(left: 0, top: 0, width: geometry.width, height: geometry.height).sizeInPoints)
        }
        var overlay = Overlay()
        overlay.draw(
            try ink.colour.image(in: file, asJPEG: false, ["/SMask": ink.mask.image(in: file, asJPEG: false)]),
            named: "/Ink", matrix: [place.width, 0, 0, place.height, place.left, geometry.height - place.bottom])
        try overlay.lay(on: sheet)
        return (NoOutcome(), [try file.written()])
    }
}

extension Frame {
    var sizeInPoints: String { "\(Int32(pixels: width)) x \(Int32(pixels: height)) points" }
}
