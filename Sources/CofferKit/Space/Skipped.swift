import CofferStore

/// Something that a batch left undone.
public struct Skipped: Sendable, Equatable {
    /// The file or item.
    public let source: String
    /// Why, as a clause.
    public let reason: String

    /// For a source of `Space.importNotes` to report what it leaves out.
    public init(source: String, reason: String) { (self.source, self.reason) = (source, reason) }
}

extension Skipped {
    package init(_ source: String, because error: any Error) {
        let reason = (error as? SystemError)?.reason ?? CofferError(error).description
        self.init(source: source, reason: reason)
    }
}
