import CofferKit
import FoundationEssentials
import Glibc

extension Command {
    /// A day stands for its start, in the local time zone.
    static func moment(_ text: String) throws -> Date {
        guard !text.contains("T") else {
            return Date(timeIntervalSince1970: Double(try Timestamp.milliseconds(text)) / 1000)
        }
        let day = try CalendarDate(parsing: text)
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday, parts.tm_isdst) = (
            Int32(day.year - 1900), Int32(day.month - 1), Int32(day.day), -1
        )
        return Date(timeIntervalSince1970: Double(mktime(&parts)))
    }
}
