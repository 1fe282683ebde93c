import Glibc

extension UnsafeRawBufferPointer {
    /// Whether a mark occurs more than `limit` times.
    func holds(_ mark: StaticString, moreThan limit: Int) -> Bool {
        guard let start = baseAddress else { return false }
        var (offset, found) = (0, 0)
        while found <= limit, let hit = memchr(start + offset, Int32(mark.utf8Start.pointee), count - offset) {
            offset = UnsafeRawPointer(hit) - start
            let fits = count - offset >= mark.utf8CodeUnitCount
            if fits, memcmp(hit, mark.utf8Start, mark.utf8CodeUnitCount) == 0 { found += 1 }
            offset += 1
        }
        return found > limit
    }
}
