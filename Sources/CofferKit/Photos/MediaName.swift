/// What a file's name suggests about its part in a photo. It only proposes: the bytes decide.
struct MediaName {
    enum Role { case still, raw, video, xmp, takeout }

    let role: Role?
    /// In lower case, with and without its extension.
    let whole: String, stem: String

    init(_ name: String) {
        whole = name.lowercased()
        let parts = FileName(whole)
        (role, stem) = (Self.roles[String(parts.suffix.dropFirst())], parts.stem)
    }

    var isSidecar: Bool { role == .xmp || role == .takeout }
    var isMedia: Bool { role != nil && !isSidecar }

    /// What the files of one shot share: `IMG_1.HEIC` and `IMG_1_HEVC.MOV`, `PXL_1.MP.jpg` and `PXL_1.MP`,
    /// `PXL_1.RAW-01.COVER.jpg` and `PXL_1.RAW-02.ORIGINAL.dng`.
    var shot: String {
        let shared = stem.firstRange(of: ".raw-").map { String(stem[..<$0.lowerBound]) } ?? stem
        return shared.removing(anyOf: [".mp", "_hevc"])
    }

    private static let roles: [String: Role] = {
        let lists: [(Role, String)] = [
            (.still, "jpg jpeg jpe heic heif hif avif webp png gif tif tiff bmp"),
            (.raw, "dng cr2 cr3 crw nef nrw arw sr2 srf raf orf rw2 rwl pef srw x3f 3fr iiq"),
            (.video, "mov mp4 m4v mp 3gp mkv webm avi"), (.xmp, "xmp"), (.takeout, "json"),
        ]
        return Dictionary(lists.flatMap { role, list in list.split(separator: " ").map { (String($0), role) } }) { $1 }
    }()
}

extension String {
    /// Without the first of some endings that it has.
    fileprivate func removing(anyOf endings: [String]) -> String {
        endings.first(where: hasSuffix).map { String(dropLast($0.count)) } ?? self
    }
}
