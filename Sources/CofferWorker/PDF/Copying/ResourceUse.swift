/// The names in a content stream, which tell the resources that it needs from those that it merely shares.
///
/// Strings and inline images are not skipped. So a name may be seen where there is none, but none is missed.
struct ResourceUse {
    private var mentioned: Set<String> = []
    /// Those that the operator `Do` follows.
    private var drawn: Set<String> = []

    init() {}

    init(of content: [UInt8]) {
        var index = 0
        while let slash = content.withUnsafeBufferPointer({ $0[index...].firstIndex(of: 0x2F) }) {
            var name = String.UnicodeScalarView(["/"])
            index = slash + 1
            while index < content.count, !Self.endsName[Int(content[index])] {
                let escaped = content[index] == 0x23 ? Self.byte(hex: content[(index + 1)...].prefix(2)) : nil
                name.append(Unicode.Scalar(escaped ?? content[index]))
                index += escaped == nil ? 1 : 3
            }
            mentioned.insert(String(name))
            // A comment may stand before the operator.
            let next = content[index...].drop { $0 <= 0x20 }
            if next.starts(with: "Do".utf8) || next.first == 0x25 { drawn.insert(String(name)) }
        }
    }

    func mentions(_ name: String) -> Bool { mentioned.contains(name) }

    /// The names in one category of a resource dictionary that are needed.
    func needed(from resources: PDFObject, _ category: String) -> [String] {
        let names = resources[category].keys
        // Default colour spaces take effect without being named.
        if category == "/ColorSpace" { return names.filter { $0.hasPrefix("/Default") || mentioned.contains($0) } }
        return names.filter((category == "/XObject" ? drawn : mentioned).contains)
    }

    mutating func add(_ other: ResourceUse) {
        mentioned.formUnion(other.mentioned)
        drawn.formUnion(other.drawn)
    }

    /// What `resources` does not define, and a viewer therefore looks for in those of whatever drew this.
    func unmet(by resources: PDFObject) -> ResourceUse {
        var rest = self
        rest.mentioned.subtract(resources.values.flatMap(\.keys))
        rest.drawn.subtract(resources["/XObject"].keys)
        return rest
    }

    private static let endsName = (0...UInt8.max).map { "\0\t\n\u{C}\r ()<>[]{}/%".utf8.contains($0) }

    private static func byte(hex digits: ArraySlice<UInt8>) -> UInt8? {
        digits.count == 2 ? UInt8(String(decoding: digits, as: UTF8.self), radix: 16) : nil
    }
}

/// Works out the `ResourceUse` of pages, forms, patterns and Type 3 fonts, with all that they draw in turn.
final class ResourceSurvey {
    private var known: [Int: ResourceUse] = [:]

    /// Nil for an object that draws nothing.
    func use(by owner: PDFObject, isPage: Bool = false, depth: Int = 0) throws -> ResourceUse? {
        if let use = owner.id.flatMap({ known[$0] }) { return use }
        guard depth < 100, var use = try Self.ownUse(by: owner, isPage: isPage) else { return nil }
        // This ends the walk through an object that draws itself.
        if let id = owner.id { known[id] = ResourceUse() }
        let resources = owner["/Resources"]
        var seen: Set<[String]> = []
        while case let names = ["/XObject", "/Pattern", "/Font", "/ExtGState"]
            .flatMap({ category in use.needed(from: resources, category).map { [category, $0] } })
            .filter({ seen.insert($0).inserted }), !names.isEmpty
        {
            for path in names {
                let resource = resources[path[0]][path[1]]
                let child = path[0] == "/ExtGState" ? resource["/SMask"]["/G"] : resource
                if let inner = try self.use(by: child, depth: depth + 1) {
                    use.add(inner.unmet(by: child["/Resources"]))
                }
            }
        }
        if let id = owner.id { known[id] = use }
        return use
    }

    private static func ownUse(by owner: PDFObject, isPage: Bool) throws -> ResourceUse? {
        if isPage { return ResourceUse(of: try owner.pageContent()) }
        if owner.isStream {
            let draws = owner["/Subtype"].name == "/Form" || !owner["/BBox"].isNull
            return draws && owner["/Subtype"].name != "/Image" ? ResourceUse(of: try owner.bytes(decoded: true)) : nil
        }
        guard owner["/Subtype"].name == "/Type3" else { return nil }
        return ResourceUse(
            of: try owner["/CharProcs"].values.filter(\.isStream).flatMap { try $0.bytes(decoded: true) + [0x0A] })
    }
}
