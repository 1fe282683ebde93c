import CofferCrypto
import CofferStore

/// An export to be imported. Making one reads its manifests through, so that a broken one is refused before any change.
struct ExportedSpace {
    let source: any ExportSource
    private(set) var headers: [Manifest.Header] = []
    private(set) var files: [(path: String, size: Int)] = []
    /// The id that each of the manifest's ids has here.
    private(set) var ids: [Item.ID: Item.ID] = [:]
    /// Those of them that the space has already.
    private(set) var present: Set<Item.ID> = []
    private var manifests: [any ReadableFile] = []

    private struct Outline: Decodable {
        let id: String?
        let file: String?
    }

    init(_ source: any ExportSource, named path: FilePath) throws {
        self.source = source
        var foreign = "it has no \(Manifest.fileName)"
        for file in try source.manifests() {
            guard try !take(file) else { continue }
            let what = try file.stamp().size == 0 ? "empty" : "not one of Coffer's manifests"
            foreign = "\(file.path.lastComponent) is \(what)"
        }
        guard !manifests.isEmpty else {
            throw CofferError(
                .failed,
                "\(path) is not an export that Coffer knows: \(foreign). Use `coffer code import` for sign-in codes, and `coffer add` for plain files."
            )
        }
    }

    /// Returns false if the file is not a manifest of Coffer's.
    private mutating func take(_ file: any ReadableFile) throws -> Bool {
        var outlines: [Outline] = []
        let header: Manifest.Header
        do {
            header = try ManifestReader.read(file) { json in
                // A line that is wrong is named when its turn comes.
                if let outline: Outline = try? ManifestReader.decode(json) { outlines.append(outline) }
            }
        } catch let error as CofferError where error.code != .damaged {
            let start = String(decoding: try file.bytes(4096, at: 0).filter { $0 != 0 }, as: UTF8.self)
            guard start.contains(Manifest.format) || !outlines.isEmpty else { return false }
            throw CofferError(.failed, "\(file.path) cannot be read: \(error). Nothing was imported.")
        }
        guard header.format == Manifest.format else { return false }
        if let version = header.version, version > Manifest.version {
            throw CofferError.newerFormat(version, in: file.path.description)
        }
        manifests.append(file)
        headers.append(header)
        for outline in outlines {
            if let id = outline.id.flatMap(Item.ID.init), ids.updateValue(id, forKey: id) != nil { continue }
            if let path = outline.file, let size = try? open(path).stamp().size { files.append((path, size)) }
        }
        return true
    }

    /// An id that was purged here stays dead, so its item comes back under one derived from it.
    mutating func chooseIDs(in storage: Storage) throws {
        try storage.read { index in
            for original in Array(ids.keys) {
                var id = original
                while try index.entry(.item(id)).isPurged {
                    id = Item.ID(value: Identifier(derivedFrom: Context("imported again", id: id.value.bytes)))
                }
                ids[original] = id
                if try !index.entry(.item(id)).facts.isEmpty { present.insert(id) }
            }
        }
    }

    func forEachItem(_ body: (_ json: [UInt8], _ number: Int) throws -> Void) throws {
        for manifest in manifests {
            var number = 0
            _ = try ManifestReader.read(manifest) { json in
                number += 1
                try body(json, number)
            }
        }
    }

    /// Opens an ordinary file that the manifest names, without leaving the folder.
    func open(_ path: String) throws -> any ReadableFile {
        guard let names = Label.components(ofConfinedPath: path), let name = names.last else {
            throw CofferError(.invalid, "its path leads outside the export's folder")
        }
        return try source.open(name, in: names.dropLast())
    }
}
