import CofferMessages
import CofferReader
import CofferStore

/// Decides whether two files of one name are one shot. What cannot be examined is not paired, and so is stored by itself.
final class PairingEvidence {
    /// A Live photo's video has about three seconds.
    private static let longestMotion = 10_000
    private static let largestFile = 256 << 20
    /// A RAW file's EXIF comes before its pixels.
    private static let rawStart = 1 << 20

    private let vault: Vault
    private let monitor: Monitor
    private lazy var reader = try? vault.makeReader()

    init(_ vault: Vault, monitor: Monitor) { (self.vault, self.monitor) = (vault, monitor) }

    func shows(_ companion: FilePath, isRaw: Bool, belongsTo still: FilePath) -> Bool {
        // Some makers' RAW files are not built like a TIFF, and then the name is all that there is.
        guard let other = capture(of: companion, expecting: isRaw ? nil : .video) ?? (isRaw ? Capture() : nil),
            let own = capture(of: still, expecting: .image)
        else { return false }
        if let id = own.contentID, let otherID = other.contentID { return id == otherID }
        guard isRaw || other.milliseconds ?? .max <= Self.longestMotion else { return false }
        guard let time = own.taken, let otherTime = other.taken else { return true }
        return time.isClose(to: otherTime)
    }

    /// - Parameter family: Nil for a RAW file.
    private func capture(of path: FilePath, expecting family: MediaType.Family?) -> Capture? {
        guard let file = try? SourceFile(opening: { try vault.disk.open(path) }),
            let type = family == nil ? MediaType.details : try? file.mediaType(),
            family == nil || type.family == family && file.size <= Self.largestFile,
            let bytes = try? MemoryFile(file.read(family == nil ? min(file.size, Self.rawStart) : file.size, at: 0))
        else { return nil }
        var options = ReadingOptions(
            languages: [], password: nil, wantsText: false, secondsPerPage: ReadingLimits.secondsPerPage)
        options.wantsThumbnail = false
        return reader?.read(bytes, as: type, options: options, isCancelled: monitor.isCancelled) { _, _ in }?.capture
    }
}
