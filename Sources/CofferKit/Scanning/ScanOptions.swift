import CofferMessages
import CofferStore
import Glibc

/// A photo or scan of one page, or a TIFF of several.
public struct ScanSource: Sendable {
    /// Which part of the image is the page.
    @nonexhaustive public enum Crop: Sendable, Equatable {
        /// What `Space.findPage` finds.
        case automatic
        /// All of it.
        case whole
        /// What lies between these corners.
        case corners(PageCorners)
    }

    enum Origin {
        case file(FilePath)
        case item(Item.ID)
    }

    let origin: Origin
    /// For a TIFF, it applies to every page.
    public var crop = Crop.automatic

    /// An image file.
    public init(path: String) { self.init(file: FilePath(path)) }

    /// A stored image, which is left as it is.
    public init(item: Item.ID) { origin = .item(item) }

    package init(file: FilePath) { origin = .file(file) }
}

/// The four corners of a page in a photo.
public struct PageCorners: Sendable, Equatable {
    /// In pixels from the top left corner of the image as it is shown, after its EXIF orientation.
    public struct Point: Sendable, Equatable {
        /// To the right.
        public var x: Double
        /// Down.
        public var y: Double

        /// It may lie outside the image, by up to a quarter of its size.
        public init(x: Double, y: Double) { (self.x, self.y) = (x, y) }
    }

    /// Four, clockwise. The first two are the ends of the upper side.
    public let points: [Point]

    /// Takes them in any order. Throws unless they are the corners of a convex shape with four sides.
    public init(_ points: [Point]) throws {
        let invalid = CofferError(
            .invalid, "a page's corners are four points, none in line with or between the others.")
        guard points.count == 4, points.allSatisfy({ abs($0.x) < 1e9 && abs($0.y) < 1e9 }) else { throw invalid }
        let (x, y) = (points.map(\.x).reduce(0, +) / 4, points.map(\.y).reduce(0, +) / 4)
        let round = points.sorted { atan2($0.y - y, $0.x - x) < atan2($1.y - y, $1.x - x) }
        let sides = zip(round, round[1...] + round[..<1]).map { Point(x: $1.x - $0.x, y: $1.y - $0.y) }
        for (side, next) in zip(sides, sides[1...] + sides[..<1]) where side.x * next.y <= side.y * next.x {
            throw invalid
        }
        let slopes = sides.map { abs(atan2($0.y, $0.x)) }
        let first = slopes.indices.min { slopes[$0] < slopes[$1] } ?? 0
        self.points = Array(round[first...] + round[..<first])
    }
}

/// Where the page lies in an image.
public struct FoundPage: Sendable, Equatable {
    /// The image's width in pixels, as it is shown.
    public let width: Int
    /// Its height.
    public let height: Int
    /// Nil if the page fills the image or does not stand out in it. A scan then keeps the whole image.
    public let corners: PageCorners?
}

/// How photos become a document.
public struct ScanOptions: Sendable {
    /// What is done to a page's tones.
    @nonexhaustive public enum Filter: Sendable {
        /// Shadows are removed, and the paper is made white.
        case colour
        /// The same, in grey.
        case grey
        /// The same, in black and white only.
        case blackAndWhite
        /// They stay as they were photographed.
        case unchanged
    }

    /// For every page.
    public var filter = Filter.colour
    /// Details for the new item. Unless they name a folder, it gets that of the first stored image.
    public var details = ItemEdit()
    /// Whether to read its text and make its thumbnail once it is stored.
    public var reads = true

    /// In colour, and read.
    public init() {}
}

extension CleanPage {
    init(page: Int, crop: ScanSource.Crop, filter: ScanOptions.Filter) {
        let part: Crop =
            switch crop {
            case .automatic: .automatic
            case .whole: .whole
            case .corners(let corners): .corners(corners.points.map { ImagePoint(x: $0.x, y: $0.y) })
            }
        let tones: Filter =
            switch filter {
            case .colour: .colour
            case .grey: .grey
            case .blackAndWhite: .bw
            case .unchanged: .none
            }
        self.init(page: page, crop: part, filter: tones)
    }
}
