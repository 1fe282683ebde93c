import CExpat

/// An element of an XMP packet, with its names' namespaces resolved. Comments and instructions are not kept.
struct XMPTree {
    struct Name {
        let namespace: String
        let local: String
        let prefix: String

        /// From expat's `namespace local prefix`.
        fileprivate init(_ text: UnsafePointer<CChar>?) {
            let parts = (text.map { String(cString: $0) } ?? "").utf8.split(separator: 0x0A).map {
                String(decoding: $0, as: UTF8.self)
            }
            namespace = parts.count > 1 ? parts[0] : ""
            local = parts.count > 1 ? parts[1] : parts.first ?? ""
            prefix = parts.count > 2 ? parts[2] : ""
        }

        var written: String { prefix.isEmpty ? local : "\(prefix):\(local)" }
    }

    private final class Builder {
        var open: [XMPTree] = []
        var root: XMPTree?
        var parser: XML_Parser?

        static func at(_ pointer: UnsafeMutableRawPointer?) -> Builder? {
            pointer.map { Unmanaged<Builder>.fromOpaque($0).takeUnretainedValue() }
        }
    }

    private static let longest = 16 << 20
    private static let deepest = 64

    let name: Name
    var attributes: [(name: Name, value: String)] = []
    var children: [XMPTree] = []
    var text: [UInt8] = []

    /// Nil unless a whole element comes first. One with a DOCTYPE is not read.
    static func parse(_ packet: [UInt8]) -> XMPTree? {
        guard packet.count <= longest, let parser = XML_ParserCreateNS(nil, 0x0A) else { return nil }
        defer { XML_ParserFree(parser) }
        let builder = Builder()
        builder.parser = parser
        XML_SetReturnNSTriplet(parser, 1)
        XML_SetUserData(parser, Unmanaged.passUnretained(builder).toOpaque())
        XML_SetStartDoctypeDeclHandler(parser) { data, _, _, _, _ in XML_StopParser(Builder.at(data)?.parser, 0) }
        XML_SetStartElementHandler(parser) { data, name, attributes in
            guard let builder = Builder.at(data) else { return }
            var (element, next) = (XMPTree(name: Name(name)), attributes)
            while let pair = next, let key = pair[0], let value = pair[1] {
                element.attributes.append((Name(key), String(cString: value)))
                next = pair + 2
            }
            builder.open.append(element)
            if builder.open.count > XMPTree.deepest { XML_StopParser(builder.parser, 0) }
        }
        XML_SetEndElementHandler(parser) { data, _ in
            guard let builder = Builder.at(data), let element = builder.open.popLast() else { return }
            guard !builder.open.isEmpty else {
                builder.root = element
                return
            }
            builder.open[builder.open.count - 1].children.append(element)
        }
        XML_SetCharacterDataHandler(parser) { data, text, length in
            guard let builder = Builder.at(data), !builder.open.isEmpty else { return }
            builder.open[builder.open.count - 1].text += UnsafeRawBufferPointer(start: text, count: Int(length))
        }
        _ = packet.withUnsafeBytes {
            XML_Parse(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32($0.count), 1)
        }
        return builder.root
    }

    /// As short as is easy, since it must fit where the packet was. Only namespaces in use are declared.
    ///
    /// - Parameter declared: The namespace of each prefix, around this element.
    func written(declared: [String: String] = ["xml": "http://www.w3.org/XML/1998/namespace", "": ""]) -> [UInt8] {
        var (declared, own, tag) = (declared, Set<String>(), Array("<\(name.written)".utf8))
        // The root is `x:xmpmeta`, and readers expect a description to declare the namespaces of its properties.
        let below = name.local == "Description" ? children.flatMap(\.names) : []
        for used in ownNames + below where own.insert(used.prefix).inserted && declared[used.prefix] != used.namespace {
            declared[used.prefix] = used.namespace
            tag += Self.attribute(used.prefix.isEmpty ? "xmlns" : "xmlns:" + used.prefix, used.namespace)
        }
        for (name, value) in attributes { tag += Self.attribute(name.written, value) }
        let content =
            children.isEmpty ? Self.escaped(text, quoted: false) : children.flatMap { $0.written(declared: declared) }
        return content.isEmpty ? tag + "/>".utf8 : tag + ">".utf8 + content + "</\(name.written)>".utf8
    }

    private var ownNames: [Name] { [name] + attributes.map(\.name).filter { !$0.prefix.isEmpty } }
    private var names: [Name] { ownNames + children.flatMap(\.names) }

    private static func attribute(_ name: String, _ value: String) -> [UInt8] {
        " \(name)=\"".utf8 + escaped(Array(value.utf8), quoted: true) + [0x22]
    }

    private static func escaped(_ text: [UInt8], quoted: Bool) -> [UInt8] {
        text.enumerated().flatMap { index, byte -> [UInt8] in
            switch byte {
            case 0x26: Array("&amp;".utf8)
            case 0x3C: Array("&lt;".utf8)
            case 0x3E where index > 0 && text[index - 1] == 0x5D: Array("&gt;".utf8)
            case 0x22 where quoted, 0x0A where quoted: Array("&#\(byte);".utf8)
            default: [byte]
            }
        }
    }
}
