/// An upright rectangle, measured from the top left corner.
struct Frame {
    var left: Double, top: Double, width: Double, height: Double

    var right: Double { left + width }
    var bottom: Double { top + height }
    var centreX: Double { left + width / 2 }
    var centreY: Double { top + height / 2 }
    var area: Double { width * height }

    /// The same rectangle with the axes swapped.
    var transposed: Frame { Frame(left: top, top: left, width: height, height: width) }

    func contains(x: Double, y: Double) -> Bool { x >= left && x <= right && y >= top && y <= bottom }

    func scaled(by factor: Double) -> Frame {
        Frame(left: left * factor, top: top * factor, width: width * factor, height: height * factor)
    }

    func moved(x: Double, y: Double) -> Frame { Frame(left: left + x, top: top + y, width: width, height: height) }

    func grown(by margin: Double) -> Frame {
        Frame(left: left - margin, top: top - margin, width: width + 2 * margin, height: height + 2 * margin)
    }
}

extension Frame {
    /// The smallest frame that holds all of `frames`.
    init(around frames: [Frame]) {
        let (left, top) = (frames.map(\.left).min() ?? 0, frames.map(\.top).min() ?? 0)
        let (right, bottom) = (frames.map(\.right).max() ?? 0, frames.map(\.bottom).max() ?? 0)
        self.init(left: left, top: top, width: right - left, height: bottom - top)
    }

    /// The part that lies within a picture of the given size.
    func clipped(toWidth limitX: Double, height limitY: Double) -> Frame {
        let (left, top) = (max(0, left), max(0, top))
        return Frame(left: left, top: top, width: min(limitX, right) - left, height: min(limitY, bottom) - top)
    }
}

extension Int32 {
    /// The nearest whole number of pixels. Sizes come from documents, so any value is accepted.
    init(pixels value: Double) {
        self = value.isNaN ? 0 : Int32(Swift.min(Swift.max(value.rounded(), -1e9), 1e9))
    }
}
