import CofferKit
import CofferStore
import FoundationEssentials
import Glibc

extension Date {
    private static let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]

    /// Reads ISO 8601 with or without separators, seconds, time or zone, and JavaScript's `Wed May 10 2023 01:18:26
    /// GMT+0200`. A time with no zone is local.
    init?(written: String?) {
        guard let written, written.utf8.count < 200 else { return nil }
        var rest = Array(Self.iso(fromJavaScript: written.trimmed).utf8)[...]
        func number(_ width: Int, after marks: String) -> Int? {
            let digits = rest.drop { $0.isAny(of: marks) }.prefix(width).prefix(while: \.isDigit)
            guard let number = Int(digits.text) else { return nil }
            rest = rest[digits.endIndex...]
            return number
        }
        guard rest.prefix(while: \.isDigit).count >= 4, let year = number(4, after: ""),
            let month = number(2, after: "-/"), let day = number(2, after: "-/"), rest.first?.isDigit != true
        else { return nil }
        var time = ["Tt ", ":", ":"].map { number(2, after: $0) ?? 0 }
        let fraction = rest.first == .ascii(".") ? rest.dropFirst().prefix(while: \.isDigit) : rest.prefix(0)
        rest = rest[fraction.endIndex...].drop(while: \.isBlank)
        var offset: Int?
        switch rest.text.uppercased() {
        case "": break
        case "Z", "UTC", "GMT": offset = 0
        case "AM", "PM": time[0] = time[0] % 12 + (rest.text.uppercased() == "PM" ? 12 : 0)
        default:
            guard let sign = rest.popFirst(), sign.isAny(of: "+-"), let hours = number(2, after: "") else { return nil }
            offset = (hours * 3600 + (number(2, after: ":") ?? 0) * 60) * (sign == .ascii("-") ? -1 : 1)
        }
        self.init(parts: [year, month, day] + time, offset: offset)
        self += Double("0." + fraction.prefix(3).text) ?? 0
    }

    /// From year to second. `offset` is in seconds east of UTC, and nil for local time.
    init?(parts: [Int], offset: Int?) {
        guard parts.count == 6, CalendarDate(year: parts[0], month: parts[1], day: parts[2]) != nil,
            zip(parts[3...], [24, 60, 61]).allSatisfy({ (0..<$1).contains($0) })
        else { return nil }
        var time = tm()
        (time.tm_year, time.tm_mon, time.tm_mday) = (Int32(parts[0] - 1900), Int32(parts[1] - 1), Int32(parts[2]))
        (time.tm_hour, time.tm_min, time.tm_sec) = (Int32(parts[3]), Int32(parts[4]), Int32(parts[5]))
        time.tm_isdst = -1
        self.init(timeIntervalSince1970: Double(offset.map { timegm(&time) - $0 } ?? mktime(&time)))
    }

    /// Nil for 0, which apps write for no time, and outside the years 1 to 9999.
    init?(unixMilliseconds count: Int?) {
        guard let count, count != 0, (-62_135_596_800_000...253_402_300_799_999).contains(count) else { return nil }
        self.init(timeIntervalSince1970: Double(count) / 1000)
    }

    private static func iso(fromJavaScript text: String) -> String {
        let words = text.parts(between: " ")
        guard words.count >= 6, let month = months.firstIndex(of: words[1]), let zone = words[5].after(prefix: "GMT")
        else { return text }
        return "\(words[3])-\(month + 1)-\(words[2])T\(words[4])\(zone.unlessEmpty ?? "Z")"
    }
}
