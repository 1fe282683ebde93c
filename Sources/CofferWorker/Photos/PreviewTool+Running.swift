import CofferMessages

extension PreviewTool: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard let file = inputs.first, Self.sides.contains(side) else { throw WorkerFault.badRequest }
        let pixels =
            try isVideo
            ? VideoDocument(file, omittedMebibytes: omittedMebibytes).frame(within: side) : picture(in: file)
        return (NoOutcome(), [try pixels.preview(within: side)])
    }

    private func picture(in file: MappedFile) throws -> Raster {
        if file.bytes.starts(with: "BM".utf8) { return try Raster.colour(from: .decodingBMP(file.bytes)).flattened() }
        let header = try Raster(headerOf: file.bytes, options: "")
        guard header.width * header.height <= ReadingLimits.pixels else { throw WorkerFault.tooManyPixels }
        func decode(toSRGB: Bool) throws -> Raster {
            try Raster(decoding: file.bytes, options: "fail_on=none", within: side, toSRGB: toSRGB).flattened()
        }
        // A broken colour profile does not cost the picture.
        return try (header.hasColourProfile ? try? decode(toSRGB: true) : nil) ?? decode(toSRGB: false)
    }
}
