import CPoppler

/// A sample could not be drawn or saved.
package struct SampleError: Error, CustomStringConvertible {
    package let description: String
}

/// One printed page: a heading, and lines under it. Tabs in a line separate the cells of a table row.
package struct Sheet: Sendable {
    package var heading: String
    package var lines: [String]
    /// In points. The default is A4.
    package var width: Double, height: Double

    package init(_ heading: String, _ lines: [String], width: Double = 595, height: Double = 842) {
        self.heading = heading
        self.lines = lines
        self.width = width
        self.height = height
    }

    /// Draws in the current colour, as type or as its outlines.
    func draw(in context: OpaquePointer?, asOutlines: Bool = false) {
        let margin = width / 10
        func put(_ text: String, x: Double, y: Double) {
            cairo_move_to(context, x, y)
            if asOutlines {
                cairo_text_path(context, text)
                cairo_fill(context)
            } else {
                cairo_show_text(context, text)
            }
        }
        cairo_select_font_face(context, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD)
        cairo_set_font_size(context, 16)
        put(heading, x: margin, y: margin + 16)
        cairo_select_font_face(context, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL)
        cairo_set_font_size(context, 11)
        for (row, line) in lines.enumerated() {
            let cells = line.split(separator: "\t", omittingEmptySubsequences: false)
            for (column, cell) in cells.enumerated() {
                let share = Double(column) / Double(max(1, cells.count - 1))
                put(String(cell), x: margin + share * (width - 2 * margin - 55), y: margin + 48 + Double(row) * 18)
            }
        }
    }
}
