/// The tags that a cleaned TIFF directory may keep. The numbers are those of TIFF 6, Exif 3, DNG 1.7 and CIPA DC-007.
enum TIFFTags {
    /// Where the coded picture lies: the tag of its offsets, and that of their lengths.
    static let data = [273: 279, 324: 325, 513: 514]
    static let (subDirectories, exif, gps, interoperability) = (330, 34665, 34853, 40965)
    static let (compression, photometric, jpegTables, dngVersion) = (259, 262, 347, 50706)
    static let (xmp, iptc, photoshop, makerNote, userComment) = (700, 33723, 34377, 37500, 37510)

    /// Those that any cleaned copy keeps: layout, orientation, resolution and colour.
    static let showing = set(
        254...259, 262...266, 274...274, 277...284, 290...293, 296...297, 301...301, 317...323, 325...325, 332...332,
        334...334, 336...336, 338...342, 512...512, 514...515, 529...532, 33421...33422, 34675...34675,
        36864...36864, 37121...37121, 40960...40963, 41730...41730, 42240...42240)

    /// What develops a DNG. Left out are its private data, the embedded original, ids, and others' tags in between.
    static let developing = set(
        50706...50734, 50736...50739, 50778...50780, 50829...50834, 50879...50879, 50931...50932, 50934...50942,
        50964...50965, 50970...50970, 50972...50972, 50974...50975, 50981...50982, 51008...51009, 51022...51022,
        51041...51041, 51089...51091, 51107...51112, 51125...51125, 51177...51182, 52525...52526, 52528...52538,
        52543...52544, 52547...52548, 52550...52555)

    /// Camera, lens, exposure, time and rating. Left out are the weather and depth that some cameras measure.
    static let details = set(
        271...272, 305...306, 316...316, 18246...18246, 18249...18249, 33434...33434, 33437...33437, 34850...34850,
        34855...34855, 34858...34858, 34864...34869, 36867...36868, 36880...36882, 37122...37122, 37377...37386,
        37396...37396, 37520...37522, 41483...41483, 41486...41488, 41492...41493, 41495...41495, 41728...41729,
        41985...41994, 41996...41996, 42016...42016, 42033...42037, 42080...42081, 50735...50735)

    /// Names, captions, comments and copyright.
    static let freeText = set(269...270, 285...285, 315...315, 33432...33432, 42032...42032, 42038...42040)
    /// Windows's title, comment, author, keywords and subject, in UTF-16.
    static let wideText = 40091...40095

    /// In Apple's maker note: its version and the HDR headroom.
    static let appleShowing: Set = [0x01, 0x21, 0x30]
    /// And the id that ties a Live photo to its video.
    static let appleContentID = 0x11

    /// The pictures in a multi-picture file, without their ids.
    static let pictureIndex = set(0xB000...0xB002, 0xB004...0xB004, 0xB101...0xB101, 0xB201...0xB20D)

    /// Those whose data is only pixels, or JPEG.
    static let compressions: Set = [1, 2, 3, 4, 5, 6, 7, 8, 32773, 32946, 34892, 34925, 50000]

    private static func set(_ ranges: ClosedRange<Int>...) -> Set<Int> { Set(ranges.joined()) }
}
