/// Cuts a stream into chunks of one size for sealing, and tells the last from the others.
package struct Chunker {
    package typealias Emit = (_ chunk: [UInt8], _ index: Int, _ isLast: Bool) throws -> Void

    private let size: Int
    private var pending: [UInt8] = []
    private var index = 0

    package init(size: Int) { self.size = size }

    /// How many bytes it has been given.
    package var length: Int { index * size + pending.count }

    package mutating func append(_ bytes: UnsafeRawBufferPointer, emit: Emit) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            // A full chunk waits for more bytes, since it may be the last.
            if pending.count == size { try handOver(isLast: false, to: emit) }
            let part = rest.prefix(size - pending.count)
            pending.append(contentsOf: UnsafeRawBufferPointer(rebasing: part))
            rest = rest.dropFirst(part.count)
        }
    }

    package mutating func finish(emit: Emit) throws { try handOver(isLast: true, to: emit) }

    /// An index is spent even if `emit` throws, since it is a nonce.
    private mutating func handOver(isLast: Bool, to emit: Emit) throws {
        defer {
            index += 1
            pending.removeAll(keepingCapacity: true)
        }
        try emit(pending, index, isLast)
    }
}
