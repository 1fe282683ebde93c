import CofferKit
import CofferStore

/// Streams the `note` elements of an `.enex` file. After ill-formed XML it starts again at the next note.
struct EnexFile {
    struct Node {
        let name: String
        var bytes: [UInt8] = []
        var children: [Node] = []

        /// Without the white space around it, and nil if that leaves nothing.
        var text: String? { bytes.text.trimmed.unlessEmpty }

        subscript(name: String) -> String? { all(name).first?.text }

        func all(_ name: String) -> [Node] { children.filter { $0.name == name } }
    }

    /// A note, a note that failed with what was read of it, or a failure between notes.
    struct Entry {
        let number: Int
        let note: Node?
        let failure: CofferError?
    }

    private static let largestNote = 1 << 30
    private static let costOfElement = 1024
    private static let noteTag = "<note>"

    private var stream: TextStream
    /// Nil while the next note is being looked for.
    private var parser: XMLStream? = XMLStream()
    private var unparsed: ArraySlice<UInt8> = []
    /// The note and the open elements inside it.
    private var open: [Node] = []
    private var entries: [Entry] = []
    private var (number, cost, depth) = (0, 0, 0)
    private var (isComplete, hasEnded) = (false, false)

    init(_ file: File) throws { stream = try TextStream(file) }

    /// What one more piece of the file completes. Nil at the end.
    mutating func next() throws -> [Entry]? {
        guard !hasEnded else { return nil }
        if let piece = try stream.next() {
            unparsed = ArraySlice(unparsed + piece)
            try parse()
        } else {
            hasEnded = true
            if !isComplete, parser != nil { fail("the file is cut short, and what followed is missing") }
        }
        return exchange(&entries, with: [])
    }

    private mutating func parse() throws {
        while true {
            let isResuming = parser == nil
            guard let parser = parser ?? resume() else { return }
            let (events, fault) = parser.feed(unparsed)
            for event in events { take(event) }
            switch fault {
            case nil:
                unparsed = []
                return
            case .declaresEntity: throw CofferError(.damaged, "it declares XML entities, which are refused")
            case .malformed(let reason, let position):
                fail("its XML is damaged (\(reason))")
                (self.parser, unparsed) = (nil, unparsed.dropFirst(max(position, isResuming ? 1 : 0)))
            }
        }
    }

    private mutating func resume() -> XMLStream? {
        guard let start = unparsed.position(of: Self.noteTag) else {
            unparsed = unparsed.suffix(Self.noteTag.utf8.count - 1)
            return nil
        }
        (parser, unparsed, depth, isComplete) = (XMLStream(), unparsed[start...], 1, false)
        _ = parser?.feed(ArraySlice("<en-export>".utf8))
        return parser
    }

    private mutating func take(_ event: XMLStream.Event) {
        switch event {
        case .open(let name):
            depth += 1
            if name == "note" {
                if !open.isEmpty { fail("its XML is damaged (the note has no end)") }
                (number, cost) = (number + 1, 0)
            }
            if name == "note" || !open.isEmpty { open.append(Node(name: name)) }
            cost += Self.costOfElement
        case .text(let bytes):
            cost += bytes.count
            if open.count > 1 { open[open.count - 1].bytes += bytes }
        case .close:
            depth -= 1
            isComplete = depth == 0
            guard let node = open.popLast() else { return }
            guard !open.isEmpty else { return entries.append(Entry(number: number, note: node, failure: nil)) }
            open[open.count - 1].children.append(node)
        }
        if cost > Self.largestNote, !open.isEmpty { fail(.tooLarge(Self.largestNote)) }
    }

    private mutating func fail(_ reason: String) { fail(CofferError(.damaged, reason)) }

    private mutating func fail(_ error: CofferError) {
        entries.append(Entry(number: number, note: open.first, failure: error))
        open = []
    }
}
