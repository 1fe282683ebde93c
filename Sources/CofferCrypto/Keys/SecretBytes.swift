import CSodium
import Synchronization

/// The one home of key bytes: locked in memory, wiped on release, lent to a closure and never printable.
///
/// Locking is as good as the process's `RLIMIT_MEMLOCK` allows; past it the bytes are still wiped.
package final class SecretBytes: @unchecked Sendable {  // The bytes never change after `init`.
    package let count: Int
    private let storage: UnsafeMutableRawPointer

    package init<Failure>(count: Int, filling fill: (UnsafeMutableRawBufferPointer) throws(Failure) -> Void)
        throws(Failure)
    {
        self.count = count
        storage = count <= LockedCells.size ? LockedCells.take() : allocateLocked(count)
        try fill(UnsafeMutableRawBufferPointer(start: storage, count: count))
    }

    package convenience init(copying bytes: some Collection<UInt8>) {
        self.init(count: bytes.count) { $0.copyBytes(from: bytes) }
    }

    deinit {
        if count <= LockedCells.size {
            sodium_memzero(storage, count)
            LockedCells.give(storage)
        } else {
            sodium_free(storage)
        }
    }

    package func withBytes<Result, Failure>(_ body: (UnsafeRawBufferPointer) throws(Failure) -> Result)
        throws(Failure) -> Result
    {
        defer { extendLifetime(self) }
        return try body(UnsafeRawBufferPointer(start: storage, count: count))
    }
}

extension SecretBytes: Equatable {
    /// Takes the same time wherever the bytes differ.
    package static func == (left: SecretBytes, right: SecretBytes) -> Bool {
        left.count == right.count && sodium_memcmp(left.storage, right.storage, left.count) == 0
    }
}

extension SecretBytes: CustomStringConvertible, CustomReflectable {
    package var description: String { "<secret>" }
    package var customMirror: Mirror { Mirror(self, children: []) }
}

extension Array where Element: FixedWidthInteger {
    /// Overwrites a buffer that held a secret, in a way that the optimiser keeps.
    package mutating func wipe() {
        withUnsafeMutableBytes { bytes in
            if let start = bytes.baseAddress { sodium_memzero(start, bytes.count) }
        }
    }
}

private func allocateLocked(_ count: Int) -> UnsafeMutableRawPointer {
    Sodium.start()
    guard let memory = sodium_malloc(count) else { fatalError("out of memory") }
    return memory
}

/// Key-sized cells cut from shared locked slabs. A guarded allocation for each key would cost a locked page and
/// several system calls for every blob.
private enum LockedCells {
    static let size = 32
    private static let perSlab = 510
    private static let free = Mutex<[UInt]>([])

    static func take() -> UnsafeMutableRawPointer {
        if let cell = UnsafeMutableRawPointer(bitPattern: free.withLock { $0.popLast() } ?? 0) { return cell }
        let slab = allocateLocked(size * perSlab)
        let others = (1..<perSlab).map { UInt(bitPattern: slab + $0 * size) }
        free.withLock { $0 += others }
        return slab
    }

    static func give(_ cell: UnsafeMutableRawPointer) {
        let address = UInt(bitPattern: cell)
        free.withLock { $0.append(address) }
    }
}
