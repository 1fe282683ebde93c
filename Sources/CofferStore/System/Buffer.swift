/// Uninitialised memory of a fixed size, freed on release.
package final class Buffer {
    package let bytes: UnsafeMutableRawBufferPointer

    /// It has an address even when `count` is 0.
    package init(count: Int, alignment: Int = 16) {
        bytes = .init(start: .allocate(byteCount: max(count, 1), alignment: alignment), count: count)
    }

    deinit { bytes.deallocate() }

    package subscript(range: Range<Int>) -> UnsafeMutableRawBufferPointer {
        precondition(range.lowerBound >= 0 && range.upperBound <= bytes.count)
        return .init(rebasing: bytes[range])
    }
}
