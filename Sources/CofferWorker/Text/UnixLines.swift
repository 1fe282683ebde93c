extension String {
    /// Decodes UTF-8, dropping a byte order mark and turning CRLF, CR and form feed into LF.
    init(withUnixLines utf8: consuming [UInt8]) {
        var (index, kept) = (utf8.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0, 0)
        while index < utf8.count {
            let byte = utf8[index]
            index += byte == 0x0D && index + 1 < utf8.count && utf8[index + 1] == 0x0A ? 2 : 1
            utf8[kept] = byte == 0x0D || byte == 0x0C ? 0x0A : byte
            kept += 1
        }
        self.init(decoding: utf8[..<kept], as: UTF8.self)
    }
}
