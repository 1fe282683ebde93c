import CofferKit

extension Item {
    /// The keys that every listing has. Coordinates are left to `show`.
    var photoMembers: [(String, JSON)] {
        let isMedia =
            [.photo, .video].contains(kind) || ["image/", "video/"].contains { mediaType?.hasPrefix($0) == true }
        var members = [("albums", JSON(albums))]
        if isMedia || caption != nil { members.append(("caption", JSON(caption))) }
        if isMedia || taken != nil { members.append(("taken", JSON(taken))) }
        if isMedia || location != nil { members.append(("has_location", JSON(location != nil))) }
        if let duration { members.append(("duration", .literal("\(duration)"))) }
        return members
    }

    var locationMembers: [(String, JSON)] {
        guard let location else { return [] }
        return [
            (
                "location",
                ["latitude": .literal("\(location.latitude)"), "longitude": .literal("\(location.longitude)")]
            )
        ]
    }

    var photoDetails: [(String, String?)] {
        let length = duration.map { max(1, Int(min($0, 1e9).rounded())) }.map {
            "\($0 / 3600):\(zeroPadded($0 / 60 % 60, 2)):\(zeroPadded($0 % 60, 2))"
        }
        return [
            ("Caption", caption), ("Taken", taken), ("Length", length),
            ("Location", location.map { "\($0.latitude), \($0.longitude)" }),
            ("Albums", albums.joined(separator: ", ")),
        ]
    }
}
