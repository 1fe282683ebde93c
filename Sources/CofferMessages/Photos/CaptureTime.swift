import Glibc

/// When a picture was taken, as its clock showed it. This machine's time zone plays no part.
package struct CaptureTime: Equatable, Sendable, LosslessStringConvertible {
    /// `2024-07-31T09:30:00`, or a day alone.
    package let clock: String
    /// `Z`, `+02:00`, or empty if none was stated.
    package let zone: String
    /// Since 1970. A time with no zone counts as UTC.
    package let seconds: Int

    /// Reads ISO 8601 or EXIF's `2024:07:31 09:30:00`. Nil too for the times that mean "not set".
    package init?(_ text: String) {
        var rest = Array(text.utf8.prefix(64))[...]
        func number(_ digits: Int, after marks: String = "") -> Int? {
            let skipped = marks.isEmpty ? 0 : 1
            let field = rest.dropFirst(skipped).prefix(digits)
            guard marks.isEmpty || marks.utf8.contains(where: { $0 == rest.first }), field.count == digits,
                field.allSatisfy({ (0x30...0x39).contains($0) })
            else { return nil }
            rest = rest.dropFirst(skipped + digits)
            return field.reduce(0) { $0 * 10 + Int($1 - 0x30) }
        }
        guard let year = number(4), year > 1800, let month = number(2, after: "-:/"), let day = number(2, after: "-:/")
        else { return nil }
        let hour = number(2, after: "T ")
        let (minute, second) = hour == nil ? (0, 0) : (number(2, after: ":") ?? 0, number(2, after: ":") ?? 0)
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
        (parts.tm_hour, parts.tm_min, parts.tm_sec) = (Int32(hour ?? 0), Int32(minute), Int32(second))
        let shown = timegm(&parts)
        // `timegm` carries a 31st of April over into May.
        guard parts.tm_mon == month - 1, parts.tm_mday == day, minute < 60, second < 60, shown != 0,
            shown != Self.quickTimeZero
        else { return nil }
        clock = String(Self.text(parts).prefix(hour == nil ? 10 : 19))

        rest = rest.drop { $0 == UInt8(ascii: ".") || $0 == UInt8(ascii: " ") || (0x30...0x39).contains($0) }
        let sign = rest.first
        if hour != nil, let hours = number(2, after: "+-"), hours <= 14,
            case let minutes = number(2, after: ":") ?? number(2) ?? 0, minutes < 60
        {
            let isWest = sign == UInt8(ascii: "-")
            zone = "\(isWest ? "-" : "+")\(Self.padded(hours)):\(Self.padded(minutes))"
            seconds = shown + (isWest ? 60 : -60) * (hours * 60 + minutes)
        } else {
            (zone, seconds) = (hour != nil && sign == UInt8(ascii: "Z") ? "Z" : "", shown)
        }
    }

    /// In UTC.
    package init?(secondsSince1970: Int) {
        var (seconds, parts) = (secondsSince1970, tm())
        guard (-5_000_000_000..<250_000_000_000).contains(seconds), gmtime_r(&seconds, &parts) != nil else {
            return nil
        }
        self.init(Self.text(parts) + "Z")
    }

    package var description: String { clock + zone }
    /// As `2024-07-31`.
    package var day: String { String(clock.prefix(10)) }

    /// The other, if it says the same and adds a time of day or a zone.
    package func refined(by other: CaptureTime?) -> CaptureTime {
        other.flatMap { $0.description.hasPrefix(description) ? $0 : nil } ?? self
    }

    /// Whether both can be within a minute of each other. A time with no zone may be in any.
    package func isClose(to other: CaptureTime) -> Bool {
        let distance = abs(seconds - other.seconds)
        guard zone.isEmpty != other.zone.isEmpty else { return distance <= 60 }
        return distance <= 14 * 3600 + 60 && (distance + 60) % 900 <= 120
    }

    /// The start of 1904.
    private static let quickTimeZero = -2_082_844_800

    private static func text(_ parts: tm) -> String {
        let rest = [parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec].map { padded(Int($0)) }
        return "\(parts.tm_year + 1900)-\(rest[0])-\(rest[1])T\(rest[2]):\(rest[3]):\(rest[4])"
    }

    private static func padded(_ number: Int) -> String { number < 10 ? "0\(number)" : "\(number)" }
}
