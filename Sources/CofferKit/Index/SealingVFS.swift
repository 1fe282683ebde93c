import CSQLite
import CofferCrypto
import CofferStore

/// The SQLite file system of one connection. It has one file, which is a `SealedPages`, and opens no other: so SQLite
/// has no way to write a journal or a temporary file. Locking is the vault's.
final class SealingVFS {
    /// Why SQLite last got an I/O error from here.
    private(set) var failure: IndexFailure?
    let name = "coffer-" + Random.bytes(8).hex

    private let pages: SealedPages
    private let page = Buffer(count: SealedPages.pageSize)
    private let vfs = UnsafeMutablePointer<sqlite3_vfs>.allocate(capacity: 1)
    private let methods = UnsafeMutablePointer<sqlite3_io_methods>.allocate(capacity: 1)
    private let cName: Buffer

    init(_ pages: SealedPages) throws {
        self.pages = pages
        cName = Buffer(count: name.utf8.count + 1)
        cName.bytes.copyBytes(from: Array(name.utf8) + [0])
        methods.initialize(to: Self.makeMethods())
        // The system's VFS lends its clock and randomness. Everything that touches a file is replaced.
        vfs.initialize(to: sqlite3_vfs_find(nil)?.pointee ?? sqlite3_vfs())
        vfs.pointee.iVersion = 2
        vfs.pointee.pNext = nil
        vfs.pointee.zName = UnsafePointer(cName.bytes.baseAddress?.assumingMemoryBound(to: CChar.self))
        vfs.pointee.pAppData = Unmanaged.passUnretained(self).toOpaque()
        vfs.pointee.szOsFile = Int32(MemoryLayout<OpenFile>.size)
        vfs.pointee.xDelete = { _, _, _ in SQLITE_OK }
        vfs.pointee.xAccess = { _, _, _, exists in
            exists?.pointee = 0
            return SQLITE_OK
        }
        vfs.pointee.xFullPathname = { _, _, _, path in
            path?.update(from: [0x2f, 0x69, 0], count: 3)
            return SQLITE_OK
        }
        vfs.pointee.xOpen = { vfs, _, file, flags, grantedFlags in
            file?.pointee.pMethods = nil
            guard flags & SQLITE_OPEN_MAIN_DB != 0, let owner = vfs?.pointee.pAppData, let file else {
                return SQLITE_CANTOPEN
            }
            let methods = Unmanaged<SealingVFS>.fromOpaque(owner).takeUnretainedValue().methods
            UnsafeMutableRawPointer(file).storeBytes(of: OpenFile(methods: methods, owner: owner), as: OpenFile.self)
            grantedFlags?.pointee = flags
            return SQLITE_OK
        }
        guard sqlite3_vfs_register(vfs, 0) == SQLITE_OK else { throw IndexFailure.sqlite("no file system") }
    }

    deinit {
        sqlite3_vfs_unregister(vfs)
        vfs.deallocate()
        methods.deallocate()
    }

    /// SQLite's `sqlite3_file`, which is one pointer, and then ours.
    private struct OpenFile {
        let methods: UnsafePointer<sqlite3_io_methods>
        let owner: UnsafeMutableRawPointer
    }

    private static func run(
        _ file: UnsafeMutablePointer<sqlite3_file>?, _ body: (SealingVFS) throws -> Int32
    ) -> Int32 {
        guard let file else { return SQLITE_IOERR }
        let owner = Unmanaged<SealingVFS>.fromOpaque(UnsafeRawPointer(file).load(as: OpenFile.self).owner)
        let vfs = owner.takeUnretainedValue()
        do {
            return try body(vfs)
        } catch {
            vfs.failure = IndexFailure(error)
            return SQLITE_IOERR
        }
    }

    /// Version 1 has no memory mapping and no write-ahead log.
    private static func makeMethods() -> sqlite3_io_methods {
        var methods = sqlite3_io_methods()
        methods.iVersion = 1
        methods.xRead = { file, output, count, offset in
            SealingVFS.run(file) { try $0.read(into: .init(start: output, count: Int(count)), at: Int(offset)) }
        }
        methods.xWrite = { file, input, count, offset in
            SealingVFS.run(file) { vfs in
                let (page, rest) = Int(offset).quotientAndRemainder(dividingBy: SealedPages.pageSize)
                guard rest == 0, count == SealedPages.pageSize else { return SQLITE_IOERR }
                try vfs.pages.write(page: page, from: .init(start: input, count: Int(count)))
                return SQLITE_OK
            }
        }
        methods.xFileSize = { file, size in
            SealingVFS.run(file) { vfs in
                size?.pointee = sqlite3_int64(vfs.pages.pageCount * SealedPages.pageSize)
                return SQLITE_OK
            }
        }
        methods.xCheckReservedLock = { _, isReserved in
            isReserved?.pointee = 0
            return SQLITE_OK
        }
        // With no vacuum and no journal, SQLite never shortens the file.
        methods.xTruncate = { _, _ in SQLITE_IOERR }
        methods.xClose = { _ in SQLITE_OK }
        methods.xSync = { _, _ in SQLITE_OK }
        methods.xLock = { _, _ in SQLITE_OK }
        methods.xUnlock = { _, _ in SQLITE_OK }
        methods.xFileControl = { _, _, _ in SQLITE_NOTFOUND }
        methods.xSectorSize = { _ in Int32(SealedPages.pageSize) }
        methods.xDeviceCharacteristics = { _ in 0 }
        return methods
    }

    /// SQLite reads whole pages, and parts of the first.
    private func read(into output: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int32 {
        let (number, start) = offset.quotientAndRemainder(dividingBy: SealedPages.pageSize)
        guard number < pages.pageCount else {
            output.initializeMemory(as: UInt8.self, repeating: 0)
            return SQLITE_IOERR | 2 << 8  // SQLITE_IOERR_SHORT_READ
        }
        let isWhole = output.count == SealedPages.pageSize
        guard start + output.count <= SealedPages.pageSize, let target = (isWhole ? output : page.bytes).baseAddress
        else { return SQLITE_IOERR }
        try pages.read(page: number, into: target)
        if !isWhole { output.copyMemory(from: .init(page[start..<start + output.count])) }
        return SQLITE_OK
    }
}

extension IndexFailure {
    init(_ error: any Error) {
        self = error as? IndexFailure ?? .unwritable((error as? SystemError)?.reason ?? "\(error)")
    }
}
