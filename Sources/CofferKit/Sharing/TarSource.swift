import CofferStore

/// An export inside a tar: at its top, or in the one folder nearest the top that has a manifest.
struct TarSource: ExportSource {
    /// A share is usually someone else's, and cannot be looked over before it is imported.
    let restoresSettings = false
    let path: FilePath
    private let listing: TarListing
    private let root: [String]
    private let manifestNames: [String]

    init(_ archive: any ReadableFile, monitor: Monitor) throws {
        listing = try TarListing(archive, monitor: monitor)
        let found = listing.members.keys.lazy.map(Label.components(ofFolder:)).filter {
            $0.last.map(Manifest.isManifestName) ?? false
        }
        let depth = found.map(\.count).min()
        let nearest = Array(found.filter { $0.count == depth })
        let roots = Set(nearest.map { Array($0.dropLast()) })
        guard roots.count <= 1 else {
            throw CofferError(
                .failed, "\(archive.path) holds exports in several folders. Unpack it with `age -d`, and import each.")
        }
        root = roots.first ?? []
        path = root.reduce(archive.path) { $0 / $1 }
        manifestNames = Manifest.names(among: nearest.compactMap(\.last))
    }

    func manifests() throws -> [any ReadableFile] {
        try manifestNames.map { name in
            do {
                return try open(name, in: [])
            } catch {
                throw CofferError(.failed, "\(path / name) cannot be read: \(error). Nothing was imported.")
            }
        }
    }

    func open(_ name: String, in folders: [String]) throws -> any ReadableFile {
        try listing.open((root + folders + [name]).joined(separator: "/"))
    }
}
