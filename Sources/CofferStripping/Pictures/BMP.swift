/// BMP has no place for metadata, unless it wraps a JPEG or a PNG, or something follows it.
enum BMP {
    static func clean(_ sieve: Sieve) throws {
        var cursor = Cursor(2..<sieve.size, in: sieve, isLittleEndian: true)
        let length = try cursor.number(4)
        try cursor.skip(4)
        guard try cursor.number(4) < length, length <= sieve.size else { throw Sieve.damaged }
        if try cursor.number(4) >= 40 {
            try cursor.skip(12)
            guard try cursor.number(4) <= 3 else { throw Sieve.unknownFormat }
        }
        try sieve.keep(0..<length)
        sieve.cut(length..<sieve.size)
    }
}
