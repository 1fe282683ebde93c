import CofferMessages

extension AssemblePDFs: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard var rest = inputs.first?.bytes[...] else { throw WorkerFault.badRequest }
        defer { extendLifetime(inputs) }
        let parts = sourceSizes.map { size in
            defer { rest = rest.dropFirst(max(0, size)) }
            return UnsafeRawBufferPointer(rebasing: rest.prefix(max(0, size)))
        }
        guard outputs.joined().allSatisfy({ parts.indices.contains($0.source) }) else { throw WorkerFault.badRequest }
        let sources = try parts.map(PDFSource.init)
        var size = 0
        let files = try outputs.map { pages in
            let isWhole =
                !isBare && sources.count == 1 && pages.map(\.index) == Array(0..<sources[0].file.pageCount)
            let bytes = try (isWhole ? turning(pages, in: PDFFile(reading: parts[0])) : copying(pages, from: sources))
                .written()
            size += bytes.count
            guard size <= ReadingLimits.fileBytes else {
                throw ToolRefusal("the result is over \(ReadingLimits.fileBytes >> 30) GiB")
            }
            return bytes
        }
        return (NoOutcome(), files)
    }

    /// With every page in its place, all else in the file can stay too.
    private func turning(_ pages: [Page], in file: PDFFile) throws -> PDFFile {
        for page in pages { Self.turn(try file.page(page.index), by: page.turns) }
        return file
    }

    private func copying(_ pages: [Page], from sources: [PDFSource]) throws -> PDFFile {
        let file = PDFFile()
        // A page that comes again needs annotations of its own, and so another copier.
        var repeats: [[Int]: Int] = [:]
        let rounds = pages.map { page in
            repeats[[page.source, page.index], default: 0] += 1
            return [page.source, repeats[[page.source, page.index]] ?? 0]
        }
        let chosen = Dictionary(zip(rounds, pages.map { Set([$0.index]) })) { $0.union($1) }
        var (copiers, inOrder) = ([[Int]: PageCopier](), [PageCopier]())
        for (page, round) in zip(pages, rounds) {
            let copier =
                try copiers[round]
                ?? PageCopier(pages: chosen[round] ?? [], of: sources[page.source], into: file, isBare: isBare)
            if copiers.updateValue(copier, forKey: round) == nil { inOrder.append(copier) }
            let copy = try copier.page(page.index)
            Self.turn(copy, by: page.turns)
            file.append(page: copy)
        }
        if !isBare { try Catalogue.complete(file, after: inOrder) }
        return file
    }

    private static func turn(_ page: PDFObject, by turns: Int) {
        if turns != 0 { page["/Rotate"] = page.file.parse("\(((PageGeometry(page).turns &+ turns) & 3) * 90)") }
    }
}
