import CofferStore

/// Names below a root, none of which can lead out of it.
struct ObjectPath: Hashable {
    let names: [String]

    static let root = ObjectPath(checked: [])

    private init(checked names: [String]) { self.names = names }

    init?(names: [String]) {
        guard names.allSatisfy(ConfinedFolder.isPlain) else { return nil }
        self.names = names
    }

    init(key: String) throws {
        guard let path = ObjectPath(names: key.parts(between: "/")) else {
            throw StoreError(.other, "\"\(key.excerpt)\" is not the name of an object")
        }
        self = path
    }

    /// The empty folder is the root.
    init(folder: String) throws {
        self = folder.isEmpty ? .root : try ObjectPath(key: folder.hasSuffix("/") ? String(folder.dropLast()) : folder)
    }

    /// The path of a URL, in which doubled and final slashes mean nothing.
    init?(percentEncoded text: String) {
        self.init(names: text.parts(between: "/").filter { !$0.isEmpty }.map(\.percentDecoded))
    }

    static func + (folder: ObjectPath, rest: ObjectPath) -> ObjectPath {
        ObjectPath(checked: folder.names + rest.names)
    }

    var key: String { names.joined(separator: "/") }
    var parent: ObjectPath { ObjectPath(checked: names.dropLast()) }
    /// With a slash before each name, and so empty for the root.
    var percentEncoded: String { names.map { "/" + $0.percentEncoded }.joined() }
}
