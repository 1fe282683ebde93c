/// Copies some pages of one PDF into another, with nothing that belongs only to its other pages.
///
/// qpdf's own copying follows every reference, and so brings along shared resources and whole forms.
final class PageCopier {
    let source: PDFSource
    let target: PDFFile
    /// The source's streams that were copied.
    private(set) var streams: [PDFObject] = []
    /// The form's fields and widgets that are on the chosen pages or above one that is.
    private var fields: Set<Int> = []
    private var annotations: Set<Int> = []
    private var copies: [Int: PDFObject] = [:]
    private var unfilled: [(original: PDFObject, copy: PDFObject)] = []
    private let pages: [Int: PDFObject]
    private let isBare: Bool

    private static let pageKeys = [
        "/MediaBox", "/CropBox", "/BleedBox", "/TrimBox", "/ArtBox", "/Rotate", "/UserUnit", "/Group", "/Contents",
    ]
    /// What no page draws, and may tell of the whole document.
    private static let droppedKeys: Set = [
        "/Metadata", "/PieceInfo", "/AF", "/AA", "/StructParent", "/StructParents", "/OPI", "/Alternates",
    ]
    private static let droppedTypes: Set<String?> = ["/Catalog", "/Pages", "/Page", "/StructTreeRoot", "/StructElem"]

    /// - Parameter isBare: Leaves annotations out.
    init(pages indices: Set<Int>, of source: PDFSource, into target: PDFFile, isBare: Bool) throws {
        (self.source, self.target, self.isBare) = (source, target, isBare)
        var pages: [Int: PDFObject] = [:]
        for index in indices {
            let (page, copy) = (try source.file.page(index), target.dictionary("/Type /Page").madeIndirect())
            pages[index] = copy
            if let id = page.id { copies[id] = copy }
            for annotation in isBare ? [] : page["/Annots"].items {
                annotations.formUnion([annotation.id].compactMap { $0 })
                if annotation["/Subtype"].name == "/Widget" { fields.formUnion(annotation.lineage.compactMap(\.id)) }
            }
        }
        self.pages = pages
    }

    /// The copy of a chosen page, which is yet to be appended. Each is asked for once.
    func page(_ index: Int) throws -> PDFObject {
        let (original, page) = (try source.file.page(index), pages[index] ?? target.parse("null"))
        for key in Self.pageKeys { page[key] = try copy(original[key]) }
        page["/Resources"] = try resources(of: original, isPage: true)
        if !isBare, original["/Annots"].isArray {
            page["/Annots"] = target.array(try original["/Annots"].items.map(copy).filter { !$0.isNull })
        }
        try fill()
        return page
    }

    /// Copies an object that is not part of a page.
    func whole(_ original: PDFObject) throws -> PDFObject {
        let copy = try copy(original)
        try fill()
        return copy
    }

    /// The copy that has been made of an indirect object.
    func existingCopy(of original: PDFObject) -> PDFObject? { original.id.flatMap { copies[$0] } }

    /// Where a link or bookmark leads in the target, or nil if that page is not there.
    func destination(of owner: PDFObject) -> PDFObject? {
        let parts = source.destination(of: owner)
        guard let page = parts.first.flatMap(existingCopy) else { return nil }
        return target.array([page] + parts.dropFirst().filter { $0.id == nil }.map { $0.scalar(in: target) })
    }

    /// An indirect object is filled later, so that a long chain of them cannot overflow the stack.
    private func copy(_ original: PDFObject) throws -> PDFObject {
        if let copy = existingCopy(of: original) { return copy }
        guard original.isArray || original.isDictionary || original.isStream else { return original.scalar(in: target) }
        guard !isLeftOut(original) else { return target.parse("null") }
        var copy = original.isArray ? target.array() : target.dictionary()
        guard let id = original.id else {
            try fill(copy, from: original)
            return copy
        }
        if original.isStream { streams.append(original) }
        copy = original.isStream ? target.stream(try original.bytes(decoded: false)) : copy.madeIndirect()
        copies[id] = copy
        unfilled.append((original, copy))
        return copy
    }

    private func isLeftOut(_ object: PDFObject) -> Bool {
        if Self.droppedTypes.contains(object["/Type"].name) { return true }
        guard let id = object.id, !fields.contains(id), !annotations.contains(id) else { return false }
        return source.pagesAndAnnotations.contains(id) || !object["/FT"].isNull || !object["/Kids"].isNull
    }

    private func fill() throws {
        while let (original, copy) = unfilled.popLast() { try fill(copy, from: original) }
    }

    private func fill(_ result: PDFObject, from original: PDFObject) throws {
        for item in original.items { result.append(try copy(item)) }
        let isAnnotation = original.isDictionary && !original["/Rect"].isNull
        for key in original.keys where !Self.droppedKeys.contains(key) && !(key == "/Length" && original.isStream) {
            let value = original[key]
            switch key {
            case "/Resources":
                result[key] = try resources(of: original, isPage: false)
            case "/Kids":
                result[key] = target.array(try value.items.filter { $0.id.map(fields.contains) ?? false }.map(copy))
            case "/A" where isAnnotation && value["/S"].name == "/URI":
                result[key] = target.dictionary("/S /URI", ["/URI": try copy(value["/URI"])])
            case "/A" where isAnnotation, "/Dest" where isAnnotation:
                if let destination = destination(of: original) { result["/Dest"] = destination }
            case "/DR":
                break
            default:
                result[key] = try copy(value)
            }
        }
    }

    private func resources(of owner: PDFObject, isPage: Bool) throws -> PDFObject {
        let (all, kept) = (owner["/Resources"], target.dictionary())
        let use = try source.resources.use(by: owner, isPage: isPage) ?? ResourceUse()
        for category in all.keys where all[category].isDictionary {
            let names = use.needed(from: all, category)
            guard !names.isEmpty else { continue }
            kept[category] = target.dictionary()
            for name in names { kept[category][name] = try copy(all[category][name]) }
        }
        return kept
    }
}
