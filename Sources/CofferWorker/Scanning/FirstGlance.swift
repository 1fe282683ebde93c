/// What a small copy of a picture shows. It takes milliseconds, and errs towards a closer look.
struct FirstGlance {
    private typealias Patch = (ground: Int, contrast: Int, isLight: Bool)

    /// The longer side that the copy needs, in pixels.
    static let side = 900.0

    /// Most of it is one tone, as on a scan or a screen.
    private let isFlat: Bool
    /// Most of it has no noise at all, so a program drew it.
    let isDrawn: Bool
    private let pixels: GreyPixels

    private static let tile = 24
    private static let fewestPairs = 8

    init(at picture: Picture) throws {
        let scale = Self.side / max(picture.width, picture.height)
        let small = scale < 0.6 ? try picture.reduced(by: scale) : picture
        pixels = try GreyPixels(small)
        let levels = [0.1, 0.25, 0.75, 0.9].map(small.level(atRank:))
        isFlat = min(levels[2] - levels[0], levels[3] - levels[1]) <= 12
        isDrawn = Self.isDrawn(try GreyPixels(picture))
    }

    func suggestsScanOrScreen(isFromCamera: Bool) -> Bool { !isFromCamera && (isFlat || isDrawn) }

    /// Whether there are a few places side by side with fine strokes on the same plain ground.
    var mayShowPrint: Bool {
        let (columns, rows) = (pixels.width / Self.tile, pixels.height / Self.tile)
        var latest = [Patch?](repeating: nil, count: columns + 1)
        var pairs = 0
        for row in 0..<rows {
            for column in 0..<columns {
                let patch = patch(left: column * Self.tile, top: row * Self.tile)
                defer { latest[column + 1] = patch }
                guard let patch else { continue }
                for case let other? in latest[column...column + 1] where other.isLight == patch.isLight {
                    if abs(other.ground - patch.ground) * 10 <= min(other.contrast, patch.contrast) + 10 { pairs += 1 }
                }
                if pairs >= Self.fewestPairs { return true }
            }
        }
        return false
    }

    /// Nil unless the tile could be print.
    private func patch(left: Int, top: Int) -> Patch? {
        let side = Self.tile
        let frame = Frame(left: Double(left), top: Double(top), width: Double(side), height: Double(side))
        let tones = pixels.tones(in: [frame], step: 2)
        // Glints in deep shade are common, so light marks must stand out more.
        let isLight = tones.contrast >= 64 && tones.hasPlainGround(underLightMarks: true, within: 8)
        guard isLight || tones.contrast >= 24 && tones.hasPlainGround(underLightMarks: false) else { return nil }
        let middle = (tones.low + tones.high) / 2
        var (across, down) = (0, 0)
        for line in stride(from: 0, to: side, by: 2) {
            for step in 0..<side {
                let (x, y) = (left + step, top + step)
                if (pixels[x, top + line] > middle) != (pixels[x + 1, top + line] > middle) { across += 1 }
                if (pixels[left + line, y] > middle) != (pixels[left + line, y + 1] > middle) { down += 1 }
            }
        }
        // An edge is crossed once at most in each of the twelve lines each way, and stripes only one way.
        guard min(across, down) >= 10, max(across, down) >= 20 else { return nil }
        return (isLight ? tones.low : tones.high, tones.contrast, isLight)
    }

    /// Compression also smooths a clear sky, but leaves it many tones.
    private static func isDrawn(_ pixels: GreyPixels) -> Bool {
        let samples = 48
        var even = [Int](repeating: 0, count: 256)
        for index in 0..<samples * samples {
            let x = (index % samples * 2 + 1) * pixels.width / (samples * 2)
            let y = (index / samples * 2 + 1) * pixels.height / (samples * 2)
            let tone = pixels[x, y]
            if pixels[x + 1, y] == tone, pixels[x - 3, y + 1] == tone, pixels[x, y - 3] == tone { even[tone] += 1 }
        }
        return even.sorted().suffix(3).reduce(0, +) * 100 >= samples * samples * 35
    }
}
