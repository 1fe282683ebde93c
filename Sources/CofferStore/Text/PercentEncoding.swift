extension String {
    /// Leaves only RFC 3986's unreserved characters, which is the one form that S3's signatures allow.
    package var percentEncoded: String { percentEncoded { $0.isUnreserved } }

    package func percentEncoded(keeping isKept: (UInt8) -> Bool) -> String {
        String(decoding: utf8.flatMap { isKept($0) ? [$0] : Array("%\([$0].hex.uppercased())".utf8) }, as: UTF8.self)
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

extension UInt8 {
    package var isLetterOrDigit: Bool { (48...57).contains(self) || (97...122).contains(self | 32) }
    fileprivate var isUnreserved: Bool { isLetterOrDigit || "-._~".utf8.contains(self) }
}
