import CExpat

/// Parses UTF-8 XML a piece at a time, through expat. With no handler for external entities nothing is ever loaded,
/// and a document that declares an entity is refused, so nothing is ever expanded.
final class XMLStream {
    enum Event {
        case open(String)
        case text([UInt8])
        case close
    }

    enum Fault {
        case declaresEntity
        /// `position` is where in the last piece it was noticed.
        case malformed(reason: String, position: Int)
    }

    private static let deepestNesting = 256
    /// Expat holds a tag or comment whole, and scans it again for each piece.
    private static let longestToken = 4 << 20

    private let parser = XML_ParserCreate("UTF-8")
    private var events: [Event] = []
    private var text: [UInt8] = []
    private var (depth, fed, fedWithoutEvent) = (0, 0, 0)
    private var declaresEntity = false

    init() {
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        // As if there were a DTD, so that a name such as `&nbsp;` is passed on and is no error.
        XML_UseForeignDTD(parser, 1)
        XML_SetStartElementHandler(parser) { data, name, _ in
            guard let stream = XMLStream.owner(of: data), let name else { return }
            stream.add(.open(String(cString: name)), depth: 1)
        }
        XML_SetEndElementHandler(parser) { data, _ in XMLStream.owner(of: data)?.add(.close, depth: -1) }
        XML_SetCharacterDataHandler(parser) { data, start, count in
            XMLStream.owner(of: data)?.text += UnsafeRawBufferPointer(start: start, count: Int(count))
        }
        XML_SetSkippedEntityHandler(parser) { data, name, _ in
            guard let name = name.map({ String(cString: $0) }) else { return }
            XMLStream.owner(of: data)?.text += (Entities.text(of: name) ?? "&\(name);").utf8
        }
        XML_SetEntityDeclHandler(parser) { data, _, _, _, _, _, _, _, _ in
            guard let stream = XMLStream.owner(of: data) else { return }
            stream.declaresEntity = true
            XML_StopParser(stream.parser, 0)
        }
    }

    deinit { XML_ParserFree(parser) }

    /// Gives what the piece completes, up to any fault. After one, it takes no more.
    func feed(_ piece: ArraySlice<UInt8>) -> (events: [Event], fault: Fault?) {
        var piece = Array(piece)
        let status = piece.withUnsafeMutableBytes { bytes in
            Self.blankControls(in: bytes)
            return XML_Parse(parser, bytes.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(bytes.count), 0)
        }
        flushText()
        defer { (events, fed) = ([], fed + piece.count) }
        fedWithoutEvent = events.isEmpty ? fedWithoutEvent + piece.count : 0
        if declaresEntity { return (events, .declaresEntity) }
        if fedWithoutEvent > Self.longestToken { return (events, .malformed(reason: "a tag has no end", position: 0)) }
        guard status != XML_STATUS_OK else { return (events, nil) }
        let cause = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? "no cause is known"
        let position = min(max(XML_GetCurrentByteIndex(parser) - fed, 0), piece.count)
        return (
            events, .malformed(reason: depth > Self.deepestNesting ? "nested too deeply" : cause, position: position)
        )
    }

    /// XML forbids control characters, and apps write them all the same.
    private static func blankControls(in bytes: UnsafeMutableRawBufferPointer) {
        guard var cursor = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return }
        let end = cursor + bytes.count
        while cursor < end {
            let byte = cursor.pointee
            if byte < 0x20, byte != 0x09, byte != 0x0a, byte != 0x0d { cursor.pointee = 0x20 }
            cursor += 1
        }
    }

    private static func owner(of data: UnsafeMutableRawPointer?) -> XMLStream? {
        data.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func add(_ event: Event, depth change: Int) {
        guard depth <= Self.deepestNesting else { return }
        flushText()
        events.append(event)
        depth += change
        if depth > Self.deepestNesting { XML_StopParser(parser, 0) }
    }

    private func flushText() {
        if !text.isEmpty { events.append(.text(text)) }
        text = []
    }
}
