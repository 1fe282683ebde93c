import CExpat
import CofferMessages
import Glibc

/// Streams a container's XML through expat. With no handler for external entities nothing is ever loaded, and a file
/// that declares anything is refused, so nothing is ever expanded.
final class XMLReader {
    /// Names come without their prefix. An event is valid only until its handler returns.
    enum Event {
        case open(String, Attributes)
        case text(UnsafeRawBufferPointer)
        case close(String)
    }

    struct Attributes {
        fileprivate let list: UnsafeMutablePointer<UnsafePointer<CChar>?>?

        subscript(name: String, prefixed prefixed: Bool = false) -> String? {
            guard var cursor = list else { return nil }
            while let key = cursor[0], let value = cursor[1] {
                let local = XMLReader.local(key)
                if strcmp(local, name) == 0, !prefixed || local != key { return String(cString: value) }
                cursor += 2
            }
            return nil
        }

        /// A count of repeats or spanned cells, which is 1 unless stated.
        func count(_ name: String) -> Int { min(max(1, self[name].flatMap { Int($0) } ?? 1), 1 << 24) }
    }

    private let parser: XML_Parser
    private let skipped: Set<String>
    private let handler: (Event) throws -> Void
    private var depth = 0
    private var skippedDepth: Int?
    private var failure: (any Error)?

    /// - Parameter skipped: Elements that give no event, nor does anything in them.
    static func read(
        _ path: String, in container: Container, skipping skipped: Set<String> = [],
        _ handler: @escaping (Event) throws -> Void
    ) throws {
        let reader = try XMLReader(skipping: skipped, handler)
        try container.read(path) { try reader.feed($0, isLast: false) }
        try reader.feed(UnsafeRawBufferPointer(start: nil, count: 0), isLast: true)
    }

    private init(skipping skipped: Set<String>, _ handler: @escaping (Event) throws -> Void) throws {
        guard let parser = XML_ParserCreate(nil) else { throw WorkerFault.damaged }
        (self.parser, self.skipped, self.handler) = (parser, skipped, handler)
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { data, name, list in
            guard let name else { return }
            XMLReader.owner(of: data)?.open(String(cString: XMLReader.local(name)), Attributes(list: list))
        }
        XML_SetEndElementHandler(parser) { data, name in
            guard let name else { return }
            XMLReader.owner(of: data)?.close(String(cString: XMLReader.local(name)))
        }
        XML_SetCharacterDataHandler(parser) { data, start, count in
            XMLReader.owner(of: data)?.send(.text(UnsafeRawBufferPointer(start: start, count: Int(count))))
        }
        XML_SetStartDoctypeDeclHandler(parser) { data, _, _, _, hasDeclarations in
            if hasDeclarations != 0 { XMLReader.owner(of: data)?.stop(WorkerFault.declaresEntities) }
        }
    }

    deinit { XML_ParserFree(parser) }

    private func feed(_ piece: UnsafeRawBufferPointer, isLast: Bool) throws {
        let start = piece.baseAddress?.assumingMemoryBound(to: CChar.self)
        guard XML_Parse(parser, start, Int32(piece.count), isLast ? 1 : 0) == XML_STATUS_OK else {
            throw failure ?? WorkerFault.damaged
        }
    }

    private func open(_ name: String, _ attributes: Attributes) {
        depth += 1
        guard depth <= ReadingLimits.nesting else { return stop(WorkerFault.nestedTooDeeply) }
        if skippedDepth == nil, skipped.contains(name) { skippedDepth = depth }
        send(.open(name, attributes))
    }

    private func close(_ name: String) {
        send(.close(name))
        if skippedDepth == depth { skippedDepth = nil }
        depth -= 1
    }

    private func send(_ event: Event) {
        guard skippedDepth == nil, failure == nil else { return }
        do { try handler(event) } catch { stop(error) }
    }

    private func stop(_ error: any Error) {
        failure = failure ?? error
        XML_StopParser(parser, 0)
    }

    private static func owner(of data: UnsafeMutableRawPointer?) -> XMLReader? {
        data.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private static func local(_ name: UnsafePointer<CChar>) -> UnsafePointer<CChar> {
        strchr(name, Int32(UInt8(ascii: ":"))).map { UnsafePointer($0 + 1) } ?? name
    }
}
