import FoundationEssentials
import Glibc

/// Moments as ISO 8601 text.
package enum Timestamp {
    /// The years 1 to 9999.
    static let writable = -62_135_596_800_000...253_402_300_799_999

    /// In UTC, to the second.
    package static func text(_ date: Date) -> String {
        let milliseconds = min(max(date.timeIntervalSince1970 * 1000, -1e15), 1e15).rounded()
        return text(Int(milliseconds)).prefix(19) + "Z"
    }

    /// In UTC, to the millisecond.
    static func text(_ milliseconds: Int) -> String {
        let time = min(max(milliseconds, writable.lowerBound), writable.upperBound)
        let fraction = (time % 1000 + 1000) % 1000
        var (seconds, parts) = ((time - fraction) / 1000, tm())
        gmtime_r(&seconds, &parts)
        let day = [parts.tm_mon + 1, parts.tm_mday].map { zeroPadded(Int($0), 2) }.joined(separator: "-")
        let clock = [parts.tm_hour, parts.tm_min, parts.tm_sec].map { zeroPadded(Int($0), 2) }.joined(separator: ":")
        return "\(zeroPadded(Int(parts.tm_year) + 1900, 4))-\(day)T\(clock).\(zeroPadded(fraction, 3))Z"
    }

    /// The day in UTC, as `2024-07-31`.
    package static func day(_ date: Date) -> String { String(text(date).prefix(10)) }

    static func day(_ milliseconds: Int) -> String { String(text(milliseconds).prefix(10)) }

    /// Reads a time with `Z` or an offset, with or without a fraction of a second.
    package static func milliseconds(_ text: String) throws -> Int {
        guard text.utf8.count < 64,
            let date = try? Date.ISO8601FormatStyle(includingFractionalSeconds: text.contains(".")).parse(text),
            let milliseconds = Int(exactly: (date.timeIntervalSince1970 * 1000).rounded()),
            writable.contains(milliseconds)
        else { throw CofferError(.invalid, "\"\(text.prefix(40))\" is not a time such as 2024-07-31T09:30:00Z") }
        return milliseconds
    }
}
