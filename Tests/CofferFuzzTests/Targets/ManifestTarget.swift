@testable import CofferKit

/// The manifest of Coffer's own export, whose lines become facts.
enum ManifestTarget: FuzzTarget {
    static let name = "manifest"
    static let sources = ["CofferKit/Export/Manifest.swift", "CofferKit/Items/FieldValue.swift"]

    static func run(_ input: [UInt8]) throws -> Bool {
        var lines: [Manifest.Line] = []
        let header = try? ManifestReader.read(HeldFile(content: input)) { json in
            if let line: Manifest.Line = try? ManifestReader.decode(json) { lines.append(line) }
        }
        var taken = 0
        for line in lines {
            if let names = line.file.flatMap(Label.components(ofConfinedPath:)) {
                try check(!names.contains(".."), "no path leads outside an export")
            }
            guard let values = try? line.assignments() else { continue }
            taken += 1
            let facts = values.enumerated().map { ItemsTarget.fact($1, version: $0) }
            guard let record = ItemRecord(Entry(Subject(kind: .item, id: .zero), facts: facts)) else { continue }
            let exported: Manifest.Line = try ManifestReader.decode(Manifest.encode(Manifest.Line(record)))
            _ = try exported.assignments()
        }
        return header != nil && taken > 0 && taken == lines.count
    }
}
