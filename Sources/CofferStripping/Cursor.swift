/// Reads fields one after another from part of a file. Reading past that part's end is damage.
struct Cursor {
    private let sieve: Sieve
    private let isLittleEndian: Bool
    private(set) var rest: Range<Int>

    init(_ range: Range<Int>, in sieve: Sieve, isLittleEndian: Bool = false) {
        (self.sieve, rest, self.isLittleEndian) = (sieve, range, isLittleEndian)
    }

    var position: Int { rest.lowerBound }

    @discardableResult
    mutating func skip(_ count: Int) throws -> Range<Int> {
        let taken = try rest.part(at: 0, count: count)
        rest = taken.upperBound..<rest.upperBound
        return taken
    }

    mutating func bytes(_ count: Int) throws -> [UInt8] { try sieve.bytes(skip(count)) }

    /// A four-character code.
    mutating func code() throws -> String { try bytes(4).latin1 }

    /// An unsigned number of up to 8 bytes. It is below 2^56, so that sums of a few cannot overflow.
    mutating func number(_ width: Int) throws -> Int {
        let field = try sieve.view(skip(width))
        var (value, index) = (0, 0)
        while index < width {
            guard value >> 48 == 0 else { throw Sieve.damaged }
            value = value << 8 | Int(field[isLittleEndian ? width - 1 - index : index])
            index += 1
        }
        return value
    }
}

extension Range<Int> {
    /// - Parameter offset: From this range's start.
    func part(at offset: Int, count wanted: Int) throws -> Range<Int> {
        let length = upperBound - lowerBound
        guard offset >= 0, wanted >= 0, offset <= length, wanted <= length - offset else { throw Sieve.damaged }
        return lowerBound + offset..<lowerBound + offset + wanted
    }
}
