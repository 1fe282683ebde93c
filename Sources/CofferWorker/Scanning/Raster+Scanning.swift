import CVips
import CofferMessages

extension Raster {
    /// The stated resolution, if it is one that a scanner has. Cameras and screens state 72 to 144.
    var scannerResolution: Double? {
        let stated = max(vips_image_get_xres(image), vips_image_get_yres(image)) * 25.4
        return !isFromCamera && (149...2401).contains(stated) ? stated : nil
    }

    /// Whether its pixels are grey or RGB, and are shown as they are stored.
    var isShownAsStored: Bool {
        [1, 3].contains(vips_image_get_bands(image)) && vips_image_get_orientation(image) == 1 && pixelAspect == 1
    }

    var isGrey: Bool { vips_image_get_bands(image) < 3 }

    /// For a flattened image that is still as its file stores it: upright, in sRGB, and of a thumbnail's size.
    func shownSmall() throws -> Raster {
        let side = Int32(ReadingLimits.thumbnailSide)
        // Halving first leaves the slow filter a quarter of the pixels.
        let near = max(width, height) >= 2 * side && min(width, height) >= 2 ? try applying(coffer_vips_halve) : self
        let converted = hasColourProfile ? try? near.applying { coffer_vips_srgb_within($0, side) }.flattened() : nil
        return try converted ?? near.applying { coffer_vips_shrink_within($0, side) }.flattened()
    }

    /// For a flattened image.
    func colourPicture() throws -> Picture {
        try Picture.joining(
            (0..<3).map { band in try applying { coffer_vips_bands($0, isGrey ? 0 : band, 1) }.greyPicture() })
    }
}
