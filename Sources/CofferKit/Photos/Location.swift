/// Where a photo or a video was taken.
public struct Location: Hashable, Sendable {
    /// In degrees north of the equator.
    public let latitude: Double
    /// In degrees east of Greenwich.
    public let longitude: Double
}
