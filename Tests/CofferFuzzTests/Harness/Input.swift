import CofferCrypto

/// A fuzzer's input, from whose front a target takes its choices. Past the end they are all 0.
struct Input {
    private var bytes: ArraySlice<UInt8>

    init(_ bytes: some Sequence<UInt8>) { self.bytes = Array(bytes)[...] }

    var rest: [UInt8] { Array(bytes) }
    var isEmpty: Bool { bytes.isEmpty }

    /// A number of `width` bytes, highest first.
    mutating func number(_ width: Int = 1) -> Int {
        (0..<width).reduce(0) { number, _ in number << 8 | Int(bytes.popFirst() ?? 0) }
    }

    mutating func choice<Value>(among values: [Value]) -> Value { values[number() % values.count] }

    /// Takes a line, and its end.
    mutating func line() -> String {
        let line = bytes.prefix { $0 != 0x0a }
        bytes = bytes.dropFirst(line.count + 1)
        return String(decoding: line, as: UTF8.self)
    }

    /// Takes the rest as changes to a sealed file: far longer files can be damaged so than a fuzzer could make.
    ///
    /// - Parameter start: Where the file's chunks begin.
    mutating func tampering(with file: [UInt8], chunksAt start: Int, size: Int = SealedStream.sealedChunkSize)
        -> [UInt8]
    {
        var file = file
        for _ in 0..<8 where !isEmpty {
            let change = number() % 6
            // Places count from the edge of a chunk, since most faults are near one.
            let edge = min(start + number() % 4 * size, file.count)
            let place = min(max(edge + Int(Int16(truncatingIfNeeded: number(2))), 0), file.count)
            let (byte, chunk) = (UInt8(number()), file[edge...].prefix(size))
            switch change {
            case 0: if place < file.count { file[place] ^= byte }
            case 1: file.removeSubrange(place...)
            case 2: file.insert(byte, at: place)
            case 3: file.removeSubrange(chunk.indices)
            case 4: file.insert(contentsOf: chunk, at: edge)
            default:
                file.removeSubrange(chunk.indices)
                file.insert(contentsOf: chunk, at: min(start + Int(byte) % 4 * size, file.count))
            }
        }
        return file
    }
}

extension [UInt8] {
    var string: String { String(decoding: self, as: UTF8.self) }

    /// Bytes that are the same in every run, and in which no part repeats.
    static func fixed(_ count: Int) -> [UInt8] { SecretKey.fixed("bytes").keyStream(count: count) }
}

extension SecretKey {
    /// A key that is the same in every run, so that saved inputs keep their meaning.
    static func fixed(_ purpose: String) -> SecretKey {
        SecretKey(derivedFrom: SecretBytes(copying: "fuzz".utf8), for: Context(purpose))
    }
}
