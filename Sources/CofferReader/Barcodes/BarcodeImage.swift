/// A drawn barcode.
package struct BarcodeImage: Sendable {
    /// Rows of square modules, true where dark, with the light margin that scanners need.
    package let modules: [[Bool]]
    /// Whether its modules are tall, so that on a terminal they can be half as wide.
    private let hasBars: Bool

    /// Black on white from the fixed part of the 256-colour palette. Themes change the first sixteen colours.
    private static let colours = "\u{1b}[38;5;16;48;5;231m"
    private static let reset = "\u{1b}[0m"
    /// How many modules tall a line is, where a character is two wide.
    private static let lineHeight = 4

    /// - Parameter symbol: At least one row, with no margin.
    init(format: Barcode.Format, symbol: [[Bool]]) {
        hasBars = format.isLinear || format == .pdf417
        let rowHeight = format.isLinear ? 10 * Self.lineHeight : hasBars ? Self.lineHeight : 1
        let side = [Bool](repeating: false, count: format.isLinear ? 12 : 4)
        let rows = symbol.flatMap { repeatElement(side + $0 + side, count: rowHeight) }
        let margin = [[Bool]](repeating: rows[0].map { _ in false }, count: Self.lineHeight)
        modules = margin + rows + margin
    }

    package var width: Int { modules[0].count }
    package var height: Int { modules.count }
    /// How wide a terminal must be. Lines that wrap do not scan.
    package var terminalColumns: Int { hasBars ? (width + 1) / 2 : width }

    /// Lines of half-block characters, two modules to a character, that scan on dark and light themes alike.
    package var terminalLines: [String] {
        func shade(_ column: Int, _ row: Int) -> Int { row < height && column < width && modules[row][column] ? 1 : 0 }
        let blocks: [Character] = hasBars ? [" ", "▌", "▐", "█"] : [" ", "▀", "▄", "█"]
        return stride(from: 0, to: height, by: hasBars ? Self.lineHeight : 2).map { row in
            let line = stride(from: 0, to: width, by: hasBars ? 2 : 1).map { column in
                blocks[shade(column, row) + 2 * (hasBars ? shade(column + 1, row) : shade(column, row + 1))]
            }
            return Self.colours + String(line) + Self.reset
        }
    }

    /// A black and white PNG with no metadata.
    /// - Parameter scale: Pixels to a module, which is held between 1 and 32.
    package func png(scale: Int = 8) -> [UInt8] { BilevelPNG.encode(modules, scale: min(max(scale, 1), 32)) }
}
