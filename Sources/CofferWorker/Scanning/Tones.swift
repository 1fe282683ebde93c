import CTesseract
import CofferMessages

/// How the grey levels of some pixels are spread.
struct Tones {
    /// The darkest and the lightest level, leaving out specks.
    let low: Int, high: Int
    private let lowerThird: Int, upperThird: Int

    /// - Parameter counts: The number of pixels at each of the 256 levels.
    init(counts: UnsafePointer<Int>, total: Int) {
        var (level, below) = (0, counts[0])
        func next(atPercent percent: Int) -> Int {
            while level < 255, below * 100 <= total * percent {
                level += 1
                below += counts[level]
            }
            return level
        }
        (low, lowerThird) = (next(atPercent: 3), next(atPercent: 35))
        (upperThird, high) = (next(atPercent: 65), next(atPercent: 97))
    }

    var contrast: Int { high - low }

    /// Whether a third of the pixels share the tone at one end. Print has such a ground, and leaves or stone do not.
    func hasPlainGround(underLightMarks: Bool, within percent: Int = 16) -> Bool {
        (underLightMarks ? lowerThird - low : high - upperThird) * 100 <= contrast * percent + 150
    }
}

/// The pixels of a grey picture, for loops that Leptonica has no call for.
struct GreyPixels {
    let width: Int, height: Int
    private let picture: Picture
    private let bytes: UnsafeRawPointer
    private let stride: Int
    /// Leptonica keeps the leftmost of four pixels in a word's highest byte.
    private let order = 1.littleEndian == 1 ? 3 : 0

    init(_ picture: Picture) throws(WorkerFault) {
        guard pixGetDepth(picture.pix) == 8, let words = pixGetData(picture.pix) else { throw .damaged }
        (self.picture, bytes, stride) = (picture, UnsafeRawPointer(words), Int(pixGetWpl(picture.pix)) * 4)
        (width, height) = (Int(picture.width), Int(picture.height))
    }

    /// A place outside gives the nearest pixel.
    subscript(x: Int, y: Int) -> Int {
        let (column, row) = (x < 0 ? 0 : x < width ? x : width - 1, y < 0 ? 0 : y < height ? y : height - 1)
        return Int((bytes + (row &* stride &+ (column ^ order))).assumingMemoryBound(to: UInt8.self).pointee)
    }

    /// Of every `step`th pixel each way, in all of the frames.
    func tones(in frames: [Frame], step: Int = 1) -> Tones {
        let counts = UnsafeMutablePointer<Int>.allocate(capacity: 256)
        counts.initialize(repeating: 0, count: 256)
        defer { counts.deallocate() }
        var total = 0
        for frame in frames {
            let (left, right, bottom) = (Int(frame.left), Int(frame.right), Int(frame.bottom))
            var y = Int(frame.top)
            while y < bottom {
                var x = left
                while x < right {
                    counts[self[x, y]] += 1
                    total += 1
                    x += step
                }
                y += step
            }
        }
        return Tones(counts: counts, total: total)
    }
}
