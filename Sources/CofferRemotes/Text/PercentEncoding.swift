import CofferStore

extension String {
    /// Leaves only RFC 3986's unreserved characters, which is the one form that S3's signatures allow.
    package var percentEncoded: String {
        var text = ""
        for byte in utf8 {
            if byte.isLetterOrDigit || "-._~".utf8.contains(byte) {
                text.unicodeScalars.append(Unicode.Scalar(byte))
            } else {
                text += "%" + [byte].hex.uppercased()
            }
        }
        return text
    }

    /// A percent sign that starts no escape stands for itself, as people and some servers write it.
    package var percentDecoded: String {
        guard utf8.contains(UInt8(ascii: "%")) else { return self }
        var (rest, bytes) = (Array(utf8)[...], [UInt8]())
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "%"), rest.count >= 2,
                let escaped = [UInt8](hex: rest.prefix(2).map { $0.isLetterOrDigit ? $0 | 32 : $0 })
            {
                bytes += escaped
                rest = rest.dropFirst(2)
            } else {
                bytes.append(byte)
            }
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}
