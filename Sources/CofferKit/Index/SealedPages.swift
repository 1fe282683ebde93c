import CofferCrypto
import CofferStore

/// A file of sealed pages, each of which can be replaced in place.
///
/// A page's random nonce and its tag are kept in a map page, and the map pages' in a root file. So no page can be
/// altered, moved or put back to an older version of itself. A write that a crash cut short no longer fits the root
/// and is noticed in the same way, which is why the index needs neither a journal nor a flush.
final class SealedPages {
    static let pageSize = 4096
    private static let sealSize = AESGCM.nonceSize + AESGCM.tagSize
    private static let pagesPerMap = pageSize / sealSize

    /// The two files of one space's index.
    struct Files: Sendable {
        let pages: FilePath
        let root: FilePath
        let key: SecretKey
        let disk: Disk

        init(for keys: SpaceKeys, in vault: Vault) {
            let folder = vault.root / "index"
            pages = folder / ObjectName(derivedFrom: keys.root, for: Context("index pages name")).description
            root = folder / ObjectName(derivedFrom: keys.root, for: Context("index root name")).description
            key = keys.root.derived(for: Context("index root key"))
            disk = vault.disk
        }

        init?(for stay: Stay, in vault: Vault) throws {
            guard let pages = try stay.path(for: "index pages name", in: vault, creating: true),
                let root = try stay.path(for: "index root name", in: vault, creating: true)
            else { return nil }
            (self.pages, self.root, key, disk) = (pages, root, stay.key.derived(for: Context("index root key")), .real)
        }

        func remove() throws {
            try disk.remove(root)
            try disk.remove(pages)
        }
    }

    private(set) var pageCount = 0
    private let files: Files
    private let pageFile: File
    private let rootFile: File
    /// New for each index, so that random nonces stay far from their limit.
    private let pageKey: SecretKey
    private let cipher: AESGCM
    private var mapSeals: [UInt8] = []
    private var maps: [Int: [UInt8]] = [:]
    private var changedMaps: Set<Int> = []
    private var rootHeader: [UInt8] = []
    private let scratch = Buffer(count: pageSize)

    /// Opens the index, or begins an empty one if there is none.
    init(_ files: Files) throws {
        self.files = files
        if try files.disk.status(of: files.root) == nil || files.disk.status(of: files.pages) == nil {
            try files.disk.makeFolder(files.root.parent)
            try files.remove()
            (pageFile, rootFile) = (try files.disk.create(files.pages), try files.disk.create(files.root))
            pageKey = .random()
        } else {
            (pageFile, rootFile) = (try files.disk.openToUpdate(files.pages), try files.disk.openToUpdate(files.root))
            let sealed = try rootFile.readToEnd(limit: SmallObject.largest)
            let root = SmallObject.open(sealed, key: files.key, context: Context("index root")) {
                (key: try $0.key(), count: try $0.number(), seals: try $0.counted())
            }
            guard let root else { throw IndexFailure.damaged }
            (pageKey, pageCount, mapSeals) = root
            rootHeader = Array(sealed.prefix(SealedStream.headerSize))
        }
        cipher = AESGCM(key: pageKey)
    }

    /// False once another command has changed or replaced the index.
    func isCurrent() throws -> Bool {
        let header = try files.disk.contents(of: files.root, limit: SealedStream.headerSize - 1)
        return try header == rootHeader && files.disk.status(of: files.pages)?.identity == pageFile.status().identity
    }

    func read(page: Int, into output: UnsafeMutableRawPointer) throws {
        let (group, slot) = page.quotientAndRemainder(dividingBy: Self.pagesPerMap)
        try open(block: Self.mapBlock(group) + 1 + slot, seals: map(group), at: slot, into: output)
    }

    func write(page: Int, from input: UnsafeRawBufferPointer) throws {
        let (group, slot) = page.quotientAndRemainder(dividingBy: Self.pagesPerMap)
        var seals = try map(group)
        maps[group] = nil  // Leaves one reference, so that the map is changed without being copied.
        try seal(input, block: Self.mapBlock(group) + 1 + slot, seals: &seals, at: slot)
        maps[group] = seals
        changedMaps.insert(group)
        pageCount = max(pageCount, page + 1)
    }

    /// Makes what was written the index that the next reader accepts.
    func publish() throws {
        guard !changedMaps.isEmpty else { return }
        let groups = (pageCount + Self.pagesPerMap - 1) / Self.pagesPerMap
        mapSeals += repeatElement(0, count: groups * Self.sealSize - mapSeals.count)
        for group in changedMaps {
            try map(group).withUnsafeBytes { try seal($0, block: Self.mapBlock(group), seals: &mapSeals, at: group) }
        }
        var root = ByteWriter.encode { writer in
            writer.key(pageKey)
            writer.number(pageCount)
            writer.counted(mapSeals)
        }
        defer { root.wipe() }
        let sealed = SmallObject.seal(root, key: files.key, context: Context("index root"))
        try rootFile.write(sealed, at: 0)
        (rootHeader, changedMaps) = (Array(sealed.prefix(SealedStream.headerSize)), [])
    }

    /// Reads every page from the file.
    func verify() throws {
        maps = [:]
        let output = Buffer(count: Self.pageSize)
        guard let start = output.bytes.baseAddress else { return }
        for page in 0..<pageCount {
            let (group, slot) = page.quotientAndRemainder(dividingBy: Self.pagesPerMap)
            // SQLite may leave a free page unwritten.
            if try map(group)[(slot * Self.sealSize)...].prefix(Self.sealSize).contains(where: { $0 != 0 }) {
                try read(page: page, into: start)
            }
        }
    }

    /// Each map page comes before the pages that it covers.
    private static func mapBlock(_ group: Int) -> Int { group * (pagesPerMap + 1) }

    private func map(_ group: Int) throws -> [UInt8] {
        if let map = maps[group] { return map }
        var map = [UInt8](repeating: 0, count: Self.pageSize)
        if group * Self.sealSize < mapSeals.count {
            try open(block: Self.mapBlock(group), seals: mapSeals, at: group, into: &map)
        }
        maps[group] = map
        return map
    }

    private func open(block: Int, seals: [UInt8], at slot: Int, into output: UnsafeMutableRawPointer) throws {
        let isAuthentic = try ignoringDamage { () -> Bool in
            guard try pageFile.read(into: scratch.bytes, at: block * Self.pageSize) == Self.pageSize else {
                return false
            }
            return try seals.withUnsafeBytes { seals in
                guard let seal = seals.baseAddress?.advanced(by: slot * Self.sealSize) else { return false }
                try cipher.open(.init(scratch.bytes), nonce: seal, tag: seal + AESGCM.nonceSize, into: output)
                return true
            }
        }
        guard isAuthentic == true else { throw IndexFailure.damaged }
    }

    private func seal(_ plain: UnsafeRawBufferPointer, block: Int, seals: inout [UInt8], at slot: Int) throws {
        seals.withUnsafeMutableBytes { seals in
            guard let seal = seals.baseAddress?.advanced(by: slot * Self.sealSize),
                let output = scratch.bytes.baseAddress
            else { preconditionFailure("empty buffer") }
            Random.fill(.init(start: seal, count: AESGCM.nonceSize))
            cipher.seal(plain, nonce: seal, into: output, tag: seal + AESGCM.nonceSize)
        }
        try pageFile.write(.init(scratch.bytes), at: block * Self.pageSize)
    }
}
