/// The index cannot be used as it is. It is a cache, so the remedy is to build it again.
enum IndexFailure: Error, CustomStringConvertible {
    /// A page is not the one that was last written there.
    case damaged
    /// The disk is full or read-only.
    case unwritable(String)
    case sqlite(String)

    var description: String {
        switch self {
        case .damaged: "the index is damaged"
        case .unwritable(let reason): "the index cannot be written (\(reason))"
        case .sqlite(let message): "the index failed (\(message))"
        }
    }
}
