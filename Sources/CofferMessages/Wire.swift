/// A message that does not follow the encoding, or holds a value out of range.
package struct MalformedMessage: Error {}

/// Builds a message from little-endian 32-bit numbers and length-prefixed bytes.
struct WireWriter {
    private(set) var encoded: [UInt8] = []

    mutating func put(_ number: Int) {
        withUnsafeBytes(of: UInt32(clamping: number).littleEndian) { encoded += $0 }
    }

    mutating func put(_ flag: Bool) { put(flag ? 1 : 0) }

    mutating func put(_ bytes: some Collection<UInt8>) {
        put(bytes.count)
        encoded += bytes
    }

    mutating func put(_ languages: [LanguageName]) {
        put(languages.count)
        for language in languages { put(language.text.utf8) }
    }
}

/// Takes apart what `WireWriter` built. Every read states its bounds.
struct WireReader {
    private var rest: ArraySlice<UInt8>

    init(_ encoded: [UInt8]) { rest = encoded[...] }

    mutating func number(in range: ClosedRange<Int>) throws(MalformedMessage) -> Int {
        let number = try take(4).reversed().reduce(0) { $0 << 8 | Int($1) }
        guard range.contains(number) else { throw MalformedMessage() }
        return number
    }

    mutating func flag() throws(MalformedMessage) -> Bool { try number(in: 0...1) == 1 }

    mutating func bytes(atMost limit: Int) throws(MalformedMessage) -> [UInt8] {
        Array(try take(number(in: 0...limit)))
    }

    mutating func choice<Choice: RawRepresentable<Int>>(_: Choice.Type) throws(MalformedMessage) -> Choice {
        guard let choice = Choice(rawValue: try number(in: 0...255)) else { throw MalformedMessage() }
        return choice
    }

    mutating func languages(atMost limit: Int) throws(MalformedMessage) -> [LanguageName] {
        var languages: [LanguageName] = []
        for _ in 0..<(try number(in: 0...limit)) {
            let text = String(decoding: try bytes(atMost: LanguageName.longest), as: UTF8.self)
            guard let language = LanguageName(text) else { throw MalformedMessage() }
            languages.append(language)
        }
        return languages
    }

    func finish() throws(MalformedMessage) {
        guard rest.isEmpty else { throw MalformedMessage() }
    }

    private mutating func take(_ count: Int) throws(MalformedMessage) -> ArraySlice<UInt8> {
        guard rest.count >= count else { throw MalformedMessage() }
        defer { rest = rest.dropFirst(count) }
        return rest.prefix(count)
    }
}
