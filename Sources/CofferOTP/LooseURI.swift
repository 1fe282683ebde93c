/// `scheme://host/path?name=value`, as authenticators write it: with raw spaces, `#` and stray `%`, which a strict
/// parser refuses. It is split before it is decoded, and by bytes, since an accent would join a separator into one
/// `Character`.
package struct LooseURI {
    static let longest = 1 << 20

    /// In lower case.
    package let scheme: String
    /// Not decoded.
    package let host: [UInt8]
    /// Not decoded, and without its first slash.
    package let path: [UInt8]
    /// Names in lower case, and values not decoded. The first of a name counts.
    private var parameters: [String: ArraySlice<UInt8>] = [:]

    /// Nil if the text has no `://`, or is longer than 1 MiB.
    package init?(_ text: String) {
        guard text.utf8.count <= Self.longest else { return nil }
        let (scheme, rest) = Array(text.withoutMargins.utf8)[...].cut(at: ":")
        guard let rest, rest.starts(with: "//".utf8) else { return nil }
        let (location, query) = rest.dropFirst(2).cut(at: "?")
        let (host, path) = location.cut(at: "/")
        self.scheme = String(decoding: scheme, as: UTF8.self).lowercased()
        (self.host, self.path) = (Array(host), Array(path ?? []))
        for pair in (query ?? []).split(separator: UInt8(ascii: "&")) {
            let (spelling, value) = pair.cut(at: "=")
            // A URI that was copied from a web page's source has `&amp;`.
            let name = String(String(decoding: spelling, as: UTF8.self).lowercased().trimmingPrefix("amp;"))
            if parameters[name] == nil { parameters[name] = value ?? [] }
        }
    }

    package func has(_ name: String) -> Bool { parameters[name] != nil }

    /// A parameter's value, or nil if it is missing or blank. `+` is a space, unless the value is Base64.
    package subscript(name: String, keepingPlus keepsPlus: Bool = false) -> String? {
        let bytes = (parameters[name] ?? []).map { $0 == UInt8(ascii: "+") && !keepsPlus ? UInt8(ascii: " ") : $0 }
        let value = Self.decode(bytes[...]).withoutMargins
        return value.isEmpty ? nil : value
    }

    /// A `%` without two hexadecimal digits stands for itself.
    package static func decode(_ text: ArraySlice<UInt8>) -> String {
        var (rest, bytes) = (text, [UInt8]())
        while let byte = rest.popFirst() {
            let digits = byte == UInt8(ascii: "%") ? rest.prefix(2).compactMap(hexValue) : []
            bytes.append(digits.count == 2 ? digits[0] << 4 | digits[1] : byte)
            if digits.count == 2 { rest = rest.dropFirst(2) }
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Escapes all but RFC 3986's unreserved characters.
    package static func encode(_ text: String) -> String {
        text.utf8.reduce(into: "") { result, byte in
            switch Unicode.Scalar(byte) {
            case "A"..."Z", "a"..."z", "0"..."9", "-", ".", "_", "~": result.unicodeScalars.append(Unicode.Scalar(byte))
            default: result += (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
            }
        }
    }

    private static func hexValue(_ byte: UInt8) -> UInt8? {
        Character(Unicode.Scalar(byte)).hexDigitValue.map(UInt8.init)
    }
}

extension ArraySlice<UInt8> {
    /// The parts around the first separator.
    func cut(at separator: Unicode.Scalar) -> (head: Self, tail: Self?) {
        guard let index = firstIndex(of: UInt8(ascii: separator)) else { return (self, nil) }
        return (self[..<index], self[(index + 1)...])
    }
}
