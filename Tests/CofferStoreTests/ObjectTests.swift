import CofferCrypto
import CofferStore
import CofferTestSupport
import Testing

struct ObjectTests {
    let key = SecretKey.random()

    @Test func sizesFollowPadmé() {
        // Worked by hand from the paper's definition.
        let sizes = [0: 4096, 4096: 4096, 4097: 4352, 9000: 9216, 1_000_000: 1_015_808, 32 << 20: 32 << 20]
        for (length, size) in sizes { #expect(Padding.paddedSize(length) == size) }
        for length in stride(from: 0, to: 5_000_000, by: 4093) {
            let size = SealedStream.sealedLength(forPlain: Padding.paddedPlainLength(length))
            #expect(Padding.paddedPlainLength(length) >= length && Padding.paddedSize(size) == size)
        }
    }

    @Test func aNameBelongsToOneKeyAndRoleWhateverItsSuffix() throws {
        let names = NameKey(key)
        let name = names.name(for: .segment)
        #expect(
            names.owns(name, as: .segment) && !names.owns(name, as: .pack)
                && !NameKey(.random()).owns(name, as: .segment))
        #expect(ObjectName(file: FilePath("\(name) (conflicted copy 2024-01-01)")) == name)
        #expect(ObjectName(file: FilePath(String(name.description.dropLast()))) == nil)
    }

    @Test func numbersHaveOneEncodingAndNoCountIsBelieved() throws {
        #expect(ByteWriter.encode { $0.number(300) } == [0xac, 0x02])
        for bad: [UInt8] in [[0x80, 0x00], [0x80], .init(repeating: 0xff, count: 9) + [1], [1, 2]] {
            #expect(throws: MalformedData.self) { try ByteReader.decode(bad) { try $0.number() } }
        }
        #expect(throws: MalformedData.self) { try ByteReader.decode([0xff, 0xff, 0xff, 0x7f]) { try $0.counted() } }
    }

    func write(_ records: [[UInt8]], to path: String) throws {
        let file = try StagedFile(FilePath(path), on: .real)
        let writer = try RecordWriter(to: file, key: key, context: Context("test"))
        try records.forEach(writer.append)
        try writer.finish()
        try file.place(replacing: true)
    }

    func read(_ path: String) throws -> (records: [[UInt8]], isIntact: Bool) {
        let reader = try RecordReader(Disk.real.open(FilePath(path)), key: key, context: Context("test"))
        var records: [[UInt8]] = []
        while let record = try reader.next() { records.append(record) }
        return (records, reader.isIntact)
    }

    @Test func recordsComeBackWhereverAChunkEnds() throws {
        let scratch = try Scratch()
        for first in 65_515...65_540 {
            for records in [[noise(first)], [noise(first), [7], noise(150_000)]] {
                try write(records, to: scratch["object"])
                let result = try read(scratch["object"])
                #expect(result.records == records && result.isIntact, "\(first)")
            }
        }
    }

    @Test func oneDamagedChunkCostsOnlyTheRecordsInIt() throws {
        let scratch = try Scratch()
        let records = (0..<400).map { noise(1000, seed: $0) }
        try write(records, to: scratch["object"])
        try flipByte(of: scratch["object"], at: 140_000)
        let result = try read(scratch["object"])
        #expect(!result.isIntact)
        #expect(result.records == Array(records[..<130]) + Array(records[196...]))
    }
}
