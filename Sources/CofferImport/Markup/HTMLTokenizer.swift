/// Cuts HTML or ENML into tags and text in one pass. Nothing is an error: what is not a tag is text.
struct HTMLTokenizer: Sequence, IteratorProtocol {
    enum Token {
        case text(String)
        case open(Markup.Element, isEmpty: Bool)
        case close(String)
    }

    /// What these hold is code, and no text of the note.
    private static let unread: Set = ["script", "style"]
    private static let mostAttributes = 64

    private var rest: ArraySlice<UInt8>

    init(_ html: String) { rest = Array(html.utf8)[...] }

    mutating func next() -> Token? {
        while let first = rest.first {
            let second = rest.dropFirst().first ?? 0
            guard first == .ascii("<"), second.isLetter || second.isAny(of: "/!?") else {
                let end = rest.dropFirst().firstIndex(of: .ascii("<")) ?? rest.endIndex
                defer { rest = rest[end...] }
                return .text(Entities.decode(rest[..<end]))
            }
            if second.isLetter {
                if let token = openingTag() { return token }
            } else if skip("</") {
                let name = name()
                take(through: ">")
                return .close(name)
            } else if skip("<![CDATA[") {
                return .text(take(through: "]]>").text)
            } else {
                take(through: rest.starts(with: "<!--".utf8) ? "-->" : ">")
            }
        }
        return nil
    }

    private mutating func openingTag() -> Token? {
        rest = rest.dropFirst()
        var element = Markup.Element(name: name())
        var isEmpty = false
        while true {
            isEmpty = take { $0.isBlank || $0.isAny(of: "/=") }.last == .ascii("/")
            if rest.isEmpty || skip(">") { break }
            let name = name()
            take(while: \.isBlank)
            let value = skip("=") ? attributeValue() : ""
            if element.attributes.count < Self.mostAttributes { element.attributes[name] = value }
        }
        guard Self.unread.contains(element.name), !isEmpty else { return .open(element, isEmpty: isEmpty) }
        repeat { take(through: "</") } while !rest.isEmpty && name() != element.name
        take(through: ">")
        return nil
    }

    private mutating func attributeValue() -> String {
        take(while: \.isBlank)
        for quote in ["\"", "'"] where skip(quote) {
            // A quote that is never closed must not swallow the rest of the note.
            return Entities.decode(rest.position(of: quote) == nil ? take { $0 != .ascii(">") } : take(through: quote))
        }
        return Entities.decode(take { !$0.isBlank && $0 != .ascii(">") })
    }

    private mutating func name() -> String { take { !$0.isBlank && !$0.isAny(of: "/>=") }.text.lowercased() }

    private mutating func skip(_ marker: String) -> Bool {
        guard rest.starts(with: marker.utf8) else { return false }
        rest = rest.dropFirst(marker.utf8.count)
        return true
    }

    @discardableResult
    private mutating func take(while isWanted: (UInt8) -> Bool) -> ArraySlice<UInt8> {
        let taken = rest.prefix(while: isWanted)
        rest = rest[taken.endIndex...]
        return taken
    }

    /// Gives what stands before the marker, or all that is left.
    @discardableResult
    private mutating func take(through marker: String) -> ArraySlice<UInt8> {
        let end = rest.position(of: marker) ?? rest.endIndex
        defer { rest = rest[end...].dropFirst(marker.utf8.count) }
        return rest[..<end]
    }
}
