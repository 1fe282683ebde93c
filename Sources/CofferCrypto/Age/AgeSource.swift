/// Where an age file's bytes come from.
package struct AgeSource: Sendable {
    let size: Int
    private let readUpTo: @Sendable (_ count: Int, _ offset: Int) throws -> [UInt8]

    /// - Parameter read: Called from any thread, and only for ranges within `size`.
    package init(size: Int, read: @escaping @Sendable (_ count: Int, _ offset: Int) throws -> [UInt8]) {
        (self.size, readUpTo) = (size, read)
    }

    /// Fewer than `count` bytes only at the end, or if the file has shrunk.
    func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        offset < size && count > 0 ? try readUpTo(min(count, size - offset), offset) : []
    }
}
