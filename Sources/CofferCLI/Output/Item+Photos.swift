import CofferKit

extension Item {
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
