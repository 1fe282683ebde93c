import CofferCrypto
import CofferStore

/// A space's objects in one file, as a store that can only be read.
///
/// The objects lie end to end, between two copies of a sealed list of them. So the whole file looks random, and
/// damage to either end loses nothing.
struct BackupFile: ObjectStore {
    private let file: File
    private var objects: [String: Range<Int>] = [:]

    init(_ file: File, keys: SpaceKeys) throws {
        self.file = file
        let size = try file.status().size
        func open<Value>(_ range: Range<Int>, _ purpose: String, _ decode: (inout ByteReader) throws -> Value) throws
            -> Value?
        {
            let part = range.clamped(to: 0..<size).prefix(SmallObject.largest)
            let sealed = try ignoringDamage { try file.read(part.count, at: part.lowerBound) } ?? []
            return SmallObject.open(sealed, key: keys.segments, context: Context(purpose), decode: decode)
        }
        let head = Padding.smallest
        guard
            let length = try open(0..<head, "backup head", { try $0.number() })
                ?? open(size - head..<size, "backup head", { try $0.number() })
        else { throw CofferError(.locked, "\(file.path) is not a backup that this phrase opens.") }
        func list(_ reader: inout ByteReader) throws -> [(String, Int)] {
            try reader.list { (try $0.text(), try $0.number()) }
        }
        guard
            let listed = try open(head..<head + length, "backup list", list)
                ?? open(size - head - length..<size - head, "backup list", list)
        else { throw CofferError(.damaged, "both copies of the list of objects in \(file.path) are damaged.") }
        var offset = head + length
        for (key, count) in listed where offset <= size {
            objects[key] = (offset..<offset + count).clamped(to: 0..<size)
            offset += count
        }
    }

    /// `open` is asked for each object in turn.
    static func write(
        _ objects: [(key: String, size: Int)], to output: StagedFile, keys: SpaceKeys, open: (Int) throws -> File
    ) throws {
        let value = ByteWriter.encode { writer in
            writer.list(objects) { writer, object in
                writer.text(object.key)
                writer.number(object.size)
            }
        }
        // Each copy is sealed afresh, so that the two ends do not look alike.
        func list() -> [UInt8] { SmallObject.seal(value, key: keys.segments, context: Context("backup list")) }
        let first = list()
        func head() -> [UInt8] {
            SmallObject.seal(
                ByteWriter.encode { $0.number(first.count) }, key: keys.segments, context: Context("backup head"))
        }
        try (head() + first).withUnsafeBytes(output.append)
        for (position, object) in objects.enumerated() {
            let before = output.size
            try output.append(.file(open(position)))
            guard output.size == before + object.size else {
                throw CofferError(.damaged, "\(object.key) has the wrong size. Run `coffer verify`.")
            }
        }
        try (list() + head()).withUnsafeBytes(output.append)
    }

    func list(_ folder: String) -> [ListedObject] {
        objects.filter { $0.key.hasPrefix(folder + "/") }.map { ListedObject(key: $0, size: $1.count, stamp: "") }
    }

    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        guard let whole = objects[key] else { return nil }
        let part = range.clamped(to: 0..<whole.count)
        return try ignoringDamage { try file.read(part.count, at: whole.lowerBound + part.lowerBound) }
    }

    func put(_ key: String, _ payload: Payload) throws { throw Self.readOnly }
    func delete(_ key: String) throws { throw Self.readOnly }
    func prepare() throws { throw Self.readOnly }

    private static let readOnly = StoreError(.other, "a backup file can only be read")
}
