/// A PDF that pages are copied from, and what is worth looking up in it only once.
final class PDFSource {
    let file: PDFFile
    let resources = ResourceSurvey()

    /// `bytes` must outlive it.
    init(_ bytes: UnsafeRawBufferPointer) throws { file = try PDFFile(reading: bytes) }

    /// Their object numbers.
    private(set) lazy var pagesAndAnnotations = Set(
        (0..<file.pageCount).compactMap { try? file.page($0) }.flatMap { [$0] + $0["/Annots"].items }.compactMap(\.id))

    private lazy var namedDestinations: [String: PDFObject] = {
        var (named, nodes, seen) = ([String: PDFObject](), [file.root["/Names"]["/Dests"]], Set<Int>())
        while let node = nodes.popLast() {
            if let id = node.id, !seen.insert(id).inserted { continue }
            nodes += node["/Kids"].items
            let pairs = node["/Names"].items
            for index in stride(from: 1, to: pairs.count, by: 2) { named[pairs[index - 1].text ?? ""] = pairs[index] }
        }
        return named
    }()

    /// The page that a link or bookmark leads to, and then how to view it. Empty if it does something else.
    func destination(of owner: PDFObject) -> [PDFObject] {
        var place = owner["/A"]["/S"].name == "/GoTo" ? owner["/A"]["/D"] : owner["/Dest"]
        if let name = place.name { place = file.root["/Dests"][name] }
        if let named = place.text.flatMap({ namedDestinations[$0] }) { place = named }
        return (place.isDictionary ? place["/D"] : place).items
    }
}
