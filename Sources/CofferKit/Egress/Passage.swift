/// A part of an item's text, small enough that several fit in one request.
public struct Passage: Sendable {
    /// The item that it is from.
    public let item: Item
    /// From 1, in an item or attachment that has pages.
    public let page: Int?
    /// The name of the attachment that it is from, if it is.
    public let attachment: String?
    /// The words.
    public let text: String
}

extension Passage {
    /// Cuts at the end of a paragraph, a line, a sentence or a word: whichever lies nearest below `limit` bytes.
    package static func cut(_ text: String, limit: Int) -> [String] {
        var (rest, parts): (ArraySlice<UInt8>, [String]) = (Array(text.utf8)[...], [])
        while !rest.isEmpty {
            var end = rest.endIndex
            if rest.count > limit {
                let window = rest.prefix(limit).suffix(limit / 2)
                func last(_ mark: String) -> Int? {
                    window.indices.last { rest[$0...].starts(with: mark.utf8) }.map { $0 + mark.utf8.count }
                }
                end =
                    last("\n\n") ?? last("\n") ?? last(". ") ?? last(" ") ?? window.lastIndex { $0 & 0xc0 != 0x80 }
                    ?? window.endIndex
            }
            parts.append(String(decoding: rest[..<end], as: UTF8.self))
            rest = rest[end...]
        }
        return parts
    }
}
