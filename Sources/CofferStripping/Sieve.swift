import CofferMessages

/// Collects what a cleaned copy is made of. **A byte that nobody asks to keep becomes zero**, so whatever a format's
/// code does not know, and whatever nothing points to, is gone.
///
/// Only `replace` and `cut` move bytes, so offsets inside a file stay true unless its format's code uses those.
final class Sieve {
    /// Bytes were asked for that the worker was not given.
    struct NotHeld: Error {}

    private enum Treatment: Equatable {
        case keep, erase
        case write([UInt8])
    }

    static let damaged = ToolRefusal("it is damaged or cut short")
    static let unknownFormat = ToolRefusal("Coffer cannot clean this format")
    private static let mostSpans = 8_000_000
    private static let deepest = 6

    let level: StripTool.Level
    let size: Int
    private var windows: [(range: Range<Int>, bytes: UnsafeRawBufferPointer)] = []
    private var spans: [(range: Range<Int>, treatment: Treatment)] = []
    private var depth = 0

    /// - Parameter input: The `held` parts of a file, end to end. It must outlive the sieve.
    init(_ input: UnsafeRawBufferPointer, holding held: [Range<Int>], of size: Int, level: StripTool.Level) throws {
        (self.size, self.level) = (size, level)
        var rest = input[...]
        for range in held {
            guard range.count <= rest.count else { throw Self.damaged }
            windows.append((range, UnsafeRawBufferPointer(rebasing: rest.prefix(range.count))))
            rest = rest.dropFirst(range.count)
        }
    }

    /// Whether time, camera, captions and the like stay.
    var keepsDetails: Bool { level == .location }

    var heldParts: [UnsafeRawBufferPointer] { windows.map(\.bytes) }

    // MARK: Reading

    func view(_ range: Range<Int>) throws -> UnsafeRawBufferPointer {
        guard range.lowerBound >= 0, range.upperBound <= size else { throw Self.damaged }
        guard !range.isEmpty else { return UnsafeRawBufferPointer(start: nil, count: 0) }
        guard let index = windows.lastIndex(startingAtOrBefore: range.lowerBound, by: \.range.lowerBound),
            case let window = windows[index], range.upperBound <= window.range.upperBound
        else { throw NotHeld() }
        let start = range.lowerBound - window.range.lowerBound
        return UnsafeRawBufferPointer(rebasing: window.bytes[start..<start + range.count])
    }

    func bytes(_ range: Range<Int>) throws -> [UInt8] { Array(try view(range)) }

    func has(_ mark: String, atStartOf range: Range<Int>) throws -> Bool {
        try bytes(range.prefix(mark.unicodeScalars.count)).has(mark)
    }

    // MARK: Deciding

    func keep(_ range: Range<Int>) throws {
        guard spans.count < Self.mostSpans else { throw ToolRefusal("it has over \(Self.mostSpans) parts") }
        if let last = spans.last, last.range.upperBound == range.lowerBound, case .keep = last.treatment,
            spans.count > floor
        {
            spans[spans.count - 1].range = last.range.lowerBound..<range.upperBound
        } else {
            add(range, .keep)
        }
    }

    /// Zeros what is known to be private, and makes it an error for anything that is kept to reach into it.
    func erase(_ range: Range<Int>) { add(range, .erase) }

    func put(_ bytes: [UInt8], at offset: Int) { add(offset..<offset + bytes.count, .write(bytes)) }

    /// Writes bytes at the start of a range, and zeros the rest of it.
    func put(_ bytes: [UInt8], in range: Range<Int>) throws {
        guard bytes.count <= range.count else { throw ToolRefusal("its cleaned metadata does not fit in its place") }
        put(bytes, at: range.lowerBound)
        erase(range.dropFirst(bytes.count))
    }

    func replace(_ range: Range<Int>, with bytes: [UInt8]) { add(range, .write(bytes)) }

    func cut(_ range: Range<Int>) { replace(range, with: []) }

    private func add(_ range: Range<Int>, _ treatment: Treatment) {
        if !range.isEmpty { spans.append((range, treatment)) }
    }

    /// How many spans the innermost `attempt` began with. They must not grow.
    private var floor = 0

    /// Cleans something that the file can do without. If that is refused, none of it is kept, and the result is nil.
    func attempt<Value>(_ body: () throws -> Value) throws -> Value? {
        let outer = floor
        floor = spans.count
        defer { floor = outer }
        do {
            return try body()
        } catch is ToolRefusal {
            spans.removeLast(spans.count - floor)
            return nil
        }
    }

    /// Cleans a file inside this one.
    func nested<Value>(_ body: () throws -> Value) throws -> Value {
        guard depth < Self.deepest else { throw ToolRefusal("its parts are nested over \(Self.deepest) deep") }
        depth += 1
        defer { depth -= 1 }
        return try body()
    }

    /// Cleans a block that has offsets of its own. The result ends with the last byte that is kept.
    func sift(_ block: [UInt8], _ body: (Sieve) throws -> Bool) throws -> [UInt8]? {
        try block.withUnsafeBytes { input in
            let inner = try Sieve(input, holding: [0..<input.count], of: input.count, level: level)
            inner.depth = depth
            guard try inner.nested({ try body(inner) }) else { return nil }
            var pieces = try inner.copy().pieces
            while case .zeros = pieces.last { pieces.removeLast() }
            return pieces.reduce(into: []) { result, piece in
                switch piece {
                case .original(let range): result += block[range]
                case .zeros(let count): result += [UInt8](repeating: 0, count: count)
                case .bytes(let bytes): result += bytes
                }
            }
        }
    }

    // MARK: The result

    var keptCount: Int { spans.reduce(0) { $0 + ($1.treatment == .keep ? $1.range.count : 0) } }

    /// Throws if one byte was given two treatments, as when a damaged table makes a picture reach into a position.
    func copy() throws -> CleanCopy {
        var merged: [(range: Range<Int>, treatment: Treatment)] = []
        for span in spans.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
            guard span.range.upperBound <= size else { throw Self.damaged }
            guard let last = merged.last, span.range.lowerBound <= last.range.upperBound else {
                merged.append(span)
                continue
            }
            if last.treatment == span.treatment, span.treatment == .keep || span.treatment == .erase {
                merged[merged.count - 1].range =
                    last.range.lowerBound..<max(last.range.upperBound, span.range.upperBound)
            } else if span.range.lowerBound == last.range.upperBound {
                merged.append(span)
            } else if last != span {
                throw ToolRefusal("it is damaged: its parts overlap")
            }
        }
        var (pieces, position) = ([CleanCopy.Piece](), 0)
        for (range, treatment) in merged where treatment != .erase {
            pieces.append(.zeros(range.lowerBound - position))
            if case .write(let bytes) = treatment {
                pieces.append(.bytes(bytes))
            } else {
                pieces.append(.original(range))
            }
            position = range.upperBound
        }
        pieces.append(.zeros(size - position))
        return CleanCopy(pieces.filter { $0.count > 0 })
    }
}
