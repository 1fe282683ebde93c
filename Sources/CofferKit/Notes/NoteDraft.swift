import FoundationEssentials

/// A note that is not stored yet.
public struct NoteDraft: Sendable {
    /// A file that belongs to a note.
    public struct Attachment: Sendable {
        /// Where an attachment's bytes are.
        @nonexhaustive public enum Content: Sendable {
            /// In memory.
            case bytes([UInt8])
            /// In a file: all of it, or the given bytes of it.
            case file(path: String, range: Range<Int>?)
        }

        /// One safe file name, which no other attachment of the note has, whatever the case.
        public let name: String
        /// Its bytes.
        public let content: Content

        /// Takes the name as it is.
        public init(name: String, content: Content) {
            (self.name, self.content) = (name, content)
        }
    }

    /// It may be empty.
    public var title: String
    /// Markdown. It refers to every attachment, as `![name](percent-encoded name)` or `[name](…)`, so that it works
    /// as it is when the files lie beside it.
    public var text: String
    /// In no particular order.
    public var tags: [String] = []
    /// Names joined by `/`, or empty.
    public var folder = ""
    /// When it was first written, if that is known.
    public var created: Date?
    /// When it was last changed, if that is known.
    public var modified: Date?
    /// Whether it is listed first.
    public var isPinned = false
    /// Whether it has been put away.
    public var isArchived = false
    /// Whether it is in the trash.
    public var isTrashed = false
    /// Its source URL, author, reminder, due date and the like, under lower-case names.
    public var fields: [String: String] = [:]
    /// The files that the text refers to.
    public var attachments: [Attachment] = []

    /// A note with nothing else.
    public init(title: String = "", text: String = "") {
        (self.title, self.text) = (title, text)
    }
}
