/// What a pax header holds: lines of `length key=value`, where the length counts the whole line.
package enum PaxRecords {
    static func encode(key: String, value: String) -> [UInt8] {
        let rest = Array(" \(key)=\(value)\n".utf8)
        // The length counts its own digits, and adding them can take one more.
        let guess = rest.count + "\(rest.count)".count
        return "\(rest.count + "\(guess)".count)".utf8 + rest
    }

    /// Nil if the records are malformed.
    package static func decode(_ bytes: [UInt8]) -> [String: [UInt8]]? {
        var (records, rest) = ([String: [UInt8]](), bytes[...])
        while !rest.isEmpty {
            let digits = rest.prefix { $0 != UInt8(ascii: " ") }
            guard let length = Int(String(decoding: digits, as: UTF8.self)), length > digits.count, length <= rest.count
            else { return nil }
            let line = rest.prefix(length).dropFirst(digits.count + 1)
            guard line.last == UInt8(ascii: "\n"), let equals = line.firstIndex(of: UInt8(ascii: "=")) else {
                return nil
            }
            records[String(decoding: line[..<equals], as: UTF8.self)] = Array(line[(equals + 1)...].dropLast())
            rest = rest.dropFirst(length)
        }
        return records
    }
}
