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

    /// Where some text first stands.
    func offset(of mark: String) -> Int? {
        guard let base = baseAddress, let first = mark.utf8.first else { return nil }
        var next = 0
        while next < count, let hit = memchr(base + next, Int32(first), count - next) {
            next = UnsafeRawPointer(hit) - base
            if self[next...].starts(with: mark.utf8) { return next }
            next += 1
        }
        return nil
    }
}
