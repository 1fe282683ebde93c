import Glibc

extension UInt8 {
    static let cr: UInt8 = 0x0D, lf: UInt8 = 0x0A

    var isBlank: Bool { self == 0x20 || self == 0x09 }
    var isDigit: Bool { self >= 0x30 && self <= 0x39 }
    var isAlphanumeric: Bool { isDigit || lowercased >= 0x61 && lowercased <= 0x7A }
    /// ASCII only: Unicode's rules would make other domains equal to ours.
    var lowercased: UInt8 { self >= 0x41 && self <= 0x5A ? self | 0x20 : self }

    func isOne(of marks: StaticString) -> Bool { memchr(marks.utf8Start, Int32(self), marks.utf8CodeUnitCount) != nil }
}

extension Sequence<UInt8> {
    var lowercased: [UInt8] { map(\.lowercased) }
    var text: String { String(decoding: Array(self), as: UTF8.self) }
}

extension UnsafeRawBufferPointer {
    /// Takes off the next line, with its line feed if it has one.
    mutating func popLine() -> UnsafeRawBufferPointer? {
        guard let start = baseAddress, !isEmpty else { return nil }
        let length = memchr(start, Int32(UInt8.lf), count).map { UnsafeRawPointer($0) - start + 1 } ?? count
        self = UnsafeRawBufferPointer(start: start + length, count: count - length)
        return UnsafeRawBufferPointer(start: start, count: length)
    }
}

extension Collection<UInt8> {
    /// What follows the first occurrence of `mark`.
    func after(_ mark: String) -> SubSequence? {
        let mark = Array(mark.utf8)
        return indices.first { self[$0] == mark.first && self[$0...].starts(with: mark) }
            .map { self[$0...].dropFirst(mark.count) }
    }

    func holds(_ mark: String) -> Bool { after(mark) != nil }
}
