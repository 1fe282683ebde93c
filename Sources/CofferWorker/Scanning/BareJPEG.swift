/// Takes a JPEG's compressed pixels out of its file.
enum BareJPEG {
    /// The same image with no metadata, comment or trailer, any of which may say where it was taken. Nil if its
    /// structure is unusual, or if PDF readers need not know its coding.
    static func pixels(of file: UnsafeRawBufferPointer) -> [UInt8]? {
        guard file.starts(with: [0xFF, 0xD8]) else { return nil }
        var (bare, start): ([UInt8], Int) = ([0xFF, 0xD8], 2)
        while start + 2 <= file.count, file[start] == 0xFF {
            let marker = file[start + 1]
            if marker == 0xD9 { return bare + [0xFF, 0xD9] }
            guard start + 4 <= file.count else { return nil }
            var end = start + 2 + (Int(file[start + 2]) << 8 | Int(file[start + 3]))
            guard end >= start + 4, end <= file.count else { return nil }
            switch marker {
            case 0xDA:
                // Coded data runs up to a marker other than a stuffed zero or a restart.
                while end + 1 < file.count, file[end] != 0xFF || file[end + 1] == 0 || file[end + 1] & 0xF8 == 0xD0 {
                    end += 1
                }
                bare += file[start..<end]
            case 0xC0...0xC2, 0xC4, 0xDB, 0xDD: bare += file[start..<end]
            // Adobe's segment says how colours are coded.
            case 0xEE where end - start == 16: bare += file[start..<end]
            case 0xE0...0xEF, 0xFE: break
            default: return nil
            }
            start = end
        }
        return nil
    }
}
