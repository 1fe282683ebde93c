/// Gives a PDF the bookmarks, form fields and layers that belong to the pages that were copied into it.
enum Catalogue {
    private struct Bookmark {
        let title: String
        let destination: PDFObject
        let children: [Bookmark]
    }

    static func complete(_ file: PDFFile, after copiers: [PageCopier]) throws {
        let bookmarks = copiers.flatMap { copier in
            var seen: Set<Int> = []
            return Self.bookmarks(below: copier.source.file.root["/Outlines"], copier, seen: &seen, depth: 0)
        }
        if !bookmarks.isEmpty {
            let top = file.dictionary("/Type /Outlines /Count \(bookmarks.count)").madeIndirect()
            link(bookmarks, below: top)
            file.root["/Outlines"] = top
        }
        try addForm(to: file, after: copiers)
        addLayers(to: file, after: copiers)
    }

    /// One whose page is gone is replaced by its children.
    private static func bookmarks(below parent: PDFObject, _ copier: PageCopier, seen: inout Set<Int>, depth: Int)
        -> [Bookmark]
    {
        var (kept, entry) = ([Bookmark](), parent["/First"])
        while depth < 32, let id = entry.id, seen.insert(id).inserted {
            let children = bookmarks(below: entry, copier, seen: &seen, depth: depth + 1)
            kept +=
                copier.destination(of: entry).map {
                    [Bookmark(title: entry["/Title"].text ?? "", destination: $0, children: children)]
                } ?? children
            entry = entry["/Next"]
        }
        return kept
    }

    private static func link(_ bookmarks: [Bookmark], below parent: PDFObject) {
        var previous: PDFObject?
        for bookmark in bookmarks {
            let entry = parent.file.dictionary(
                bookmark.children.isEmpty ? "" : "/Count -\(bookmark.children.count)",
                ["/Title": parent.file.text(bookmark.title), "/Dest": bookmark.destination, "/Parent": parent]
            ).madeIndirect()
            link(bookmark.children, below: entry)
            if let previous {
                (previous["/Next"], entry["/Prev"]) = (entry, previous)
            } else {
                parent["/First"] = entry
            }
            (parent["/Last"], previous) = (entry, entry)
        }
    }

    private static func addForm(to file: PDFFile, after copiers: [PageCopier]) throws {
        let (fields, fonts) = (file.array(), file.dictionary())
        let form = file.dictionary("", ["/Fields": fields, "/DR": file.dictionary("", ["/Font": fonts])])
        var names: Set<String> = []
        for copier in copiers {
            let original = copier.source.file.root["/AcroForm"]
            let kept = original["/Fields"].items.compactMap(copier.existingCopy)
            guard !kept.isEmpty else { continue }
            let taken = names
            for field in kept {
                // Fields of one name share one value, so those of different files must differ.
                if let name = field["/T"].text {
                    let free = (2...).lazy.map { "\(name)+\($0)" }.first { !names.contains($0) }
                    if taken.contains(name), let free { field["/T"] = file.text(free) }
                    names.insert(field["/T"].text ?? name)
                }
                for key in ["/DA", "/Q"] where field[key].isNull { field[key] = try copier.whole(original[key]) }
                fields.append(field)
            }
            for name in original["/DR"]["/Font"].keys where fonts[name].isNull {
                fonts[name] = try copier.whole(original["/DR"]["/Font"][name])
            }
            if original["/NeedAppearances"].isTrue { form["/NeedAppearances"] = file.parse("true") }
            file.root["/AcroForm"] = form
        }
    }

    /// Without this, a hidden layer would show.
    private static func addLayers(to file: PDFFile, after copiers: [PageCopier]) {
        var (all, hidden) = ([PDFObject](), [PDFObject]())
        for copier in copiers {
            let layers = copier.source.file.root["/OCProperties"]
            let startsOff = layers["/D"]["/BaseState"].name == "/OFF"
            let exceptions = Set(layers["/D"][startsOff ? "/ON" : "/OFF"].items.map(\.id))
            for layer in layers["/OCGs"].items {
                guard let copy = copier.existingCopy(of: layer) else { continue }
                all.append(copy)
                if exceptions.contains(layer.id) != startsOff { hidden.append(copy) }
            }
        }
        guard !all.isEmpty else { return }
        let standard = file.dictionary("", ["/Order": file.array(all), "/OFF": file.array(hidden)])
        file.root["/OCProperties"] = file.dictionary("", ["/OCGs": file.array(all), "/D": standard])
    }
}
