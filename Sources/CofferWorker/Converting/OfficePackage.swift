import CGsf
import CofferMessages

/// The parts of a docx, xlsx or pptx that is being written (ECMA-376, part 2).
struct OfficePackage {
    static let schemas = "http://schemas.openxmlformats.org"
    static let relationships = schemas + "/officeDocument/2006/relationships"

    private var files: [(path: String, xml: String)] = []
    private var types = ""

    init(main: String) { relate("", to: [("officeDocument", main)]) }

    /// - Parameter type: What is peculiar in its media type, such as `spreadsheetml.styles`.
    mutating func add(_ path: String, type: String, _ xml: String) {
        files.append((path, xml))
        types +=
            #"<Override PartName="/\#(path)" ContentType="application/vnd.openxmlformats-officedocument.\#(type)+xml"/>"#
    }

    /// Their ids are `rId1` and so on.
    mutating func relate(_ part: String, to targets: [(kind: String, path: String)]) {
        let names = part.split(separator: "/")
        let list = targets.enumerated().map { index, target in
            #"<Relationship Id="rId\#(index + 1)" Type="\#(Self.relationships)/\#(target.kind)" Target="\#(target.path)"/>"#
        }
        let path = (names.dropLast() + ["_rels", "\(names.last ?? "").rels"]).joined(separator: "/")
        let space = Self.schemas + "/package/2006/relationships"
        files.append((path, #"<Relationships xmlns="\#(space)">\#(list.joined())</Relationships>"#))
    }

    func zipped() throws -> [UInt8] {
        let failure = ToolRefusal("the office file could not be written")
        let list = """
            <Types xmlns="\(Self.schemas)/package/2006/content-types">\
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
            <Default Extension="xml" ContentType="application/xml"/>\(types)</Types>
            """
        guard let memory = gsf_output_memory_new() else { throw failure }
        defer { g_object_unref(UnsafeMutableRawPointer(memory)) }
        guard let zip = coffer_gsf_zip_new(memory) else { throw failure }
        defer { g_object_unref(UnsafeMutableRawPointer(zip)) }
        for (path, xml) in [("[Content_Types].xml", list)] + files {
            let bytes = Array((#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"# + "\n" + xml).utf8)
            guard let file = gsf_outfile_new_child(zip, path, 0) else { throw failure }
            defer { g_object_unref(UnsafeMutableRawPointer(file)) }
            guard gsf_output_write(file, bytes.count, bytes) != 0, gsf_output_close(file) != 0 else { throw failure }
        }
        guard gsf_output_close(coffer_gsf_as_output(zip)) != 0 else { throw failure }
        return Array(UnsafeBufferPointer(start: coffer_gsf_written(memory), count: Int(gsf_output_size(memory))))
    }
}

extension StringProtocol {
    /// As XML's text or an attribute's value. A character that XML forbids becomes a space.
    var escapedForXML: String {
        var escaped = ""
        for scalar in unicodeScalars {
            switch scalar {
            case "&": escaped += "&amp;"
            case "<": escaped += "&lt;"
            case ">": escaped += "&gt;"
            case "\"": escaped += "&quot;"
            case "\t", "\n", " "..<"\u{FFFE}", "\u{10000}"...: escaped.unicodeScalars.append(scalar)
            default: escaped += " "
            }
        }
        return escaped
    }

    /// Escapes each line, and puts markup between them.
    func escapedForXML(joiningLinesBy markup: String) -> String {
        escapedForXML.unicodeScalars.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
            .joined(separator: markup)
    }
}
