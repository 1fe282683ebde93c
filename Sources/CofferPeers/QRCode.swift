import CQREncode

/// A QR code drawn in text.
package enum QRCode {
    /// The light margin that the standard asks for, in modules.
    private static let quietZone = 4
    /// Black on white from the fixed part of the 256-colour palette. Themes change the first sixteen colours.
    private static let colours = "\u{1b}[38;5;16;48;5;231m"
    private static let reset = "\u{1b}[0m"

    /// Lines of half-block characters, two modules to a character, that scan on dark and light themes alike.
    /// Nil if the text is too long, is empty or holds a NUL.
    package static func terminalLines(for text: String) -> [String]? {
        guard !text.utf8.contains(0), let code = QRcode_encodeString(text, 0, QR_ECLEVEL_M, QR_MODE_8, 1) else {
            return nil
        }
        defer { QRcode_free(code) }
        let width = Int(code.pointee.width)
        func isDark(_ column: Int, _ row: Int) -> Bool {
            (0..<width).contains(column) && (0..<width).contains(row)
                && code.pointee.data[row * width + column] & 1 == 1
        }
        return stride(from: -quietZone, to: width + quietZone, by: 2).map { row in
            let blocks = (-quietZone..<width + quietZone).map { column -> Character in
                switch (isDark(column, row), isDark(column, row + 1)) {
                case (true, true): "█"
                case (true, false): "▀"
                case (false, true): "▄"
                case (false, false): " "
                }
            }
            return colours + String(blocks) + reset
        }
    }
}
