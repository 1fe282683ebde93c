/// How a page's own coordinates relate to the page as it is shown: cropped, then rotated.
struct PageGeometry {
    /// In the page's coordinates, in which `top` is the lower edge.
    let media: Frame
    private let crop: Frame
    let turns: Int

    init(_ page: PDFObject) {
        let media = Self.rectangle(page["/MediaBox"]) ?? Frame(left: 0, top: 0, width: 612, height: 792)
        self.media = media
        crop = Self.rectangle(page["/CropBox"])?.overlap(with: media) ?? media
        let degrees = Int(page["/Rotate"].number ?? 0)
        turns = degrees % 90 == 0 ? (degrees / 90) & 3 : 0
    }

    var width: Double { turns % 2 == 0 ? crop.width : crop.height }
    var height: Double { turns % 2 == 0 ? crop.height : crop.width }

    /// The matrix after which drawing is upright, from the bottom left corner of the shown page.
    var uprightMatrix: [Double] {
        switch turns {
        case 0: [1, 0, 0, 1, crop.left, crop.top]
        case 1: [0, 1, -1, 0, crop.right, crop.top]
        case 2: [-1, 0, 0, -1, crop.right, crop.bottom]
        default: [0, -1, 1, 0, crop.left, crop.bottom]
        }
    }

    /// Where an annotation is shown.
    func frame(of annotation: PDFObject) -> Frame? {
        guard let own = Self.rectangle(annotation["/Rect"]) else { return nil }
        let (x, y) = (own.centreX - crop.centreX, crop.centreY - own.centreY)
        let (across, down) = [(x, y), (-y, x), (-x, -y), (y, -x)][turns]
        let size = turns % 2 == 0 ? own : own.transposed
        return Frame(centreX: width / 2 + across, centreY: height / 2 + down, width: size.width, height: size.height)
    }

    private static func rectangle(_ array: PDFObject) -> Frame? {
        let sides = array.items.compactMap(\.number)
        guard sides.count == 4, sides[0] != sides[2], sides[1] != sides[3] else { return nil }
        return Frame(
            left: min(sides[0], sides[2]), top: min(sides[1], sides[3]), width: abs(sides[2] - sides[0]),
            height: abs(sides[3] - sides[1]))
    }
}

extension Frame {
    init(centreX: Double, centreY: Double, width: Double, height: Double) {
        self.init(left: centreX - width / 2, top: centreY - height / 2, width: width, height: height)
    }

    /// Nil if they share no area.
    func overlap(with other: Frame) -> Frame? {
        let (left, top) = (max(left, other.left), max(top, other.top))
        let shared = Frame(
            left: left, top: top, width: min(right, other.right) - left, height: min(bottom, other.bottom) - top)
        return shared.width > 0 && shared.height > 0 ? shared : nil
    }

    func holdsCentre(of other: Frame) -> Bool { contains(x: other.centreX, y: other.centreY) }

    /// Its corners, as PDF writes a rectangle.
    var corners: String { "[\([left, top, right, bottom].operands)]" }
}
