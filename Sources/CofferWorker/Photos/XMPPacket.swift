import CExpat
import CofferMessages

/// The simple properties of an XMP packet. One that declares an entity is refused, so nothing is expanded or loaded.
final class XMPPacket {
    private static let rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", exif = "http://ns.adobe.com/exif/1.0/"
    private static let times = [
        exif + "DateTimeOriginal", "http://ns.adobe.com/photoshop/1.0/DateCreated",
        "http://ns.adobe.com/xap/1.0/CreateDate",
    ]

    private let parser = XML_ParserCreateNS("UTF-8", 0)
    /// By namespace and name. Of a text in several languages, it is the default or else the first.
    private var values: [String: String] = [:]
    /// The open elements, from `rdf:RDF` down.
    private var path: [String] = []
    private var text: [UInt8] = []
    private var isDefaultLanguage = false
    private var isComplete = false

    /// Nil unless a whole packet is somewhere in the bytes.
    init?(_ bytes: UnsafeRawBufferPointer) {
        let start = bytes.offset(of: "<x:xmpmeta") ?? bytes.offset(of: "<rdf:RDF") ?? 0
        let xml = UnsafeRawBufferPointer(rebasing: bytes.dropFirst(start).prefix(ReadingLimits.sidecarBytes))
        guard parser != nil else { return nil }
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { data, name, list in
            guard let name, var list else { return }
            var attributes: [String: String] = [:]
            while let key = list[0], let value = list[1] {
                attributes[String(cString: key)] = String(cString: value)
                list += 2
            }
            XMPPacket.owner(of: data)?.open(String(cString: name), attributes)
        }
        XML_SetEndElementHandler(parser) { data, _ in XMPPacket.owner(of: data)?.close() }
        XML_SetCharacterDataHandler(parser) { data, start, count in
            XMPPacket.owner(of: data)?.text += UnsafeRawBufferPointer(start: start, count: Int(count))
        }
        XML_SetEntityDeclHandler(parser) { data, _, _, _, _, _, _, _, _ in
            XML_StopParser(XMPPacket.owner(of: data)?.parser, 0)
        }
        XML_Parse(parser, xml.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(xml.count), 1)
        guard isComplete else { return nil }
    }

    deinit { XML_ParserFree(parser) }

    var capture: Capture {
        var capture = Capture()
        capture.taken = Self.times.lazy.compactMap { self.values[$0].flatMap(CaptureTime.init) }.first
        capture.position = Capture.Position(latitude: degrees("GPSLatitude"), longitude: degrees("GPSLongitude"))
        capture.caption = values["http://purl.org/dc/elements/1.1/description"]
        return capture
    }

    /// Reads `48,51.5N` or `48,51,30N`, or the plain decimal that some programs write.
    private func degrees(_ name: String) -> Double? {
        guard let text = values[Self.exif + name]?.uppercased() else { return nil }
        let parts = text.split { ",NSEW ".contains($0) }.map { Double($0) ?? .nan }
        guard (1...3).contains(parts.count) else { return nil }
        let sum = zip(parts, [1.0, 60, 3600]).reduce(0.0) { $0 + abs($1.0) / $1.1 }
        let side = text.last?.isLetter == true ? text.last : values[Self.exif + name + "Ref"]?.first
        return side == "S" || side == "W" || text.first == "-" ? -sum : sum
    }

    private static func owner(of data: UnsafeMutableRawPointer?) -> XMPPacket? {
        data.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func open(_ name: String, _ attributes: [String: String]) {
        guard !path.isEmpty || name == Self.rdf + "RDF" else { return }
        path.append(name)
        text = []
        isDefaultLanguage = attributes["http://www.w3.org/XML/1998/namespacelang"] == "x-default"
        if path.count == 2 { values.merge(attributes.compactMapValues { String(metadata: $0.utf8) }) { old, _ in old } }
        if path.count > 256 { XML_StopParser(parser, 0) }
    }

    private func close() {
        guard let name = path.last else { return }
        if path.count == 3 || path.count == 5 && name == Self.rdf + "li", let value = String(metadata: text),
            values[path[2]] == nil || isDefaultLanguage
        {
            values[path[2]] = value
        }
        text = []
        path.removeLast()
        if path.isEmpty { isComplete = true }
    }
}
