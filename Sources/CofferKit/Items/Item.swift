import CofferStore
import FoundationEssentials

/// A document, photo or other thing in a space, as it was when it was asked for.
public struct Item: Sendable, Identifiable, Equatable {
    /// Names one item for good, on every device.
    public struct ID: Hashable, Comparable, Sendable, LosslessStringConvertible {
        let value: Identifier<Subject>

        init(value: Identifier<Subject>) { self.value = value }

        /// Takes the 32 hex digits of `description`.
        public init?(_ description: String) {
            guard let value = [UInt8](hex: description.utf8).flatMap(Identifier<Subject>.init(bytes:)) else {
                return nil
            }
            self.value = value
        }

        static func random() -> ID { ID(value: .random()) }

        /// 32 lower-case hex digits.
        public var description: String { value.description }
        /// The first digits, which is how lists and messages show it.
        package var short: String { String(description.prefix(8)) }

        func mention(titled title: String) -> String { "\"\(title)\" (\(short))" }

        /// An order that is the same on every device, and has no other meaning.
        public static func < (left: ID, right: ID) -> Bool { left.value < right.value }
    }

    /// What sort of thing an item is. A space may hold kinds from a later release.
    public struct Kind: RawRepresentable, Hashable, Sendable {
        /// Its name, as it is stored.
        public let rawValue: String

        /// Takes any name, whether or not this release knows it.
        public init(rawValue: String) { self.rawValue = rawValue }

        /// Paperwork: a PDF, a scan, or a text or office file.
        public static let document = Kind(rawValue: "document")
        /// A picture that is not of paperwork.
        public static let photo = Kind(rawValue: "photo")
        /// A film.
        public static let video = Kind(rawValue: "video")
        /// Text that the user wrote.
        public static let note = Kind(rawValue: "note")
        /// A source of sign-in codes.
        public static let code = Kind(rawValue: "code")
        /// A loyalty, identity or payment card.
        public static let card = Kind(rawValue: "card")
        /// A message.
        public static let mail = Kind(rawValue: "mail")
        /// Any other file.
        public static let file = Kind(rawValue: "file")

        package static let all: [Kind] = [.document, .photo, .video, .note, .code, .card, .mail, .file]
        /// The kinds that a file can be stored as.
        package static let ofFiles: [Kind] = [.document, .photo, .video, .note, .mail, .file]
    }

    /// It never changes.
    public let id: ID
    /// What sort of thing it is.
    public let kind: Kind
    /// The user's title, or else the file's name without its extension.
    public let title: String
    /// The original file's name.
    public let name: String?
    /// The original's size in bytes.
    public let size: Int
    /// What the original's bytes are, such as `application/pdf`.
    public let mediaType: String?
    /// In alphabetical order.
    public let tags: [String]
    /// Nested folders, with `/` between them. It is empty at the top.
    public let folder: String
    /// When it was first stored.
    public let added: Date
    /// The date of the document itself.
    public let date: CalendarDate?
    /// The day on which an identity document or a contract ends.
    public let expires: CalendarDate?
    /// A title from its text. It is the title, too, if the user has given none and the file's name says nothing.
    public let suggestedTitle: String?
    /// Which of `type`, `date`, `expires`, `folder` and `tag/NAME` have a value that Coffer chose, and the user has not.
    public let automaticFields: [String]
    /// Any word of the user's, such as `invoice`.
    public let type: String?
    /// Who it is from or to.
    public let correspondent: String?
    /// Whether the user has starred it. Notes, codes and cards that are starred are pinned: they are listed first.
    public let isFavourite: Bool
    /// Whether it has been put away, which keeps it out of the lists of notes, codes and cards.
    public let isArchived: Bool
    /// Whether the user has looked over how it was filed.
    public let isReviewed: Bool
    /// Whether `Space.thumbnail` has one to give.
    public let hasThumbnail: Bool
    /// When its file or its text was last changed.
    public let modified: Date?
    /// The files that belong to it, by name.
    public let attachments: [Item.Attachment]
    /// Its secret fields, such as a card's number, with no more than the last four characters of each.
    public let maskedFields: [String: String]
    /// The user's own fields, by name.
    public let fields: [String: FieldValue]
    /// When it was moved to the trash, while it is there.
    public let trashed: Date?
    /// Its own marks, and those that it has from its folder and its type.
    public let marks: [Mark]
    /// Whether it is protected and has not been opened, so that only `id`, `kind`, `title`, `added`, `trashed`,
    /// `isArchived`, `hasUsedAI` and `marks` are filled in, and in the report of its adding `name` and `size`. See `Space.confirm`.
    public let isWithheld: Bool
    /// The fields that were changed on two devices at once, with every value.
    public let conflicts: [String: [String]]
    /// The number of pages, once it has been read.
    public let pages: Int?
    /// An image's width in pixels when upright, once it has been read.
    public let width: Int?
    /// An image's height in pixels when upright, once it has been read.
    public let height: Int?
    /// When a photo or video was taken, in ISO 8601. It has a zone only if the file or its sidecar states one.
    public let taken: String?
    /// Where it was taken.
    public let location: Location?
    /// A video's length in seconds.
    public let duration: Double?
    /// The user's caption, or else the one that came with the file.
    public let caption: String?
    /// The albums that it is in, with `/` between nested ones.
    public let albums: [String]
    /// Why some or all of its text cannot be searched, as a clause such as "it needs a password".
    public let textProblem: String?
    /// Whether `Space.read` has yet to try it, or has tried and failed.
    public let isUnread: Bool
    /// A message's subject, once it has been read. Unlike the title, it cannot be edited.
    public let subject: String?
    /// The address that a message says it is from, once it has been read. Only `delivery` can vouch for it.
    public let sender: String?
    /// What the relay said of a message that came through the inbox.
    public let delivery: Delivery?
    /// Whether anything of it has been sent to the assistant's endpoint, or it is an answer from there.
    public let hasUsedAI: Bool
    /// Whether the user has refused to send it, so that the assistant leaves it alone.
    public let isRefusedToAI: Bool

    /// Whether more than its title takes the passphrase again, or a folder's password.
    public var isProtected: Bool { marks.contains(where: \.withholds) }

    /// How a message names it.
    var mention: String { id.mention(titled: title) }
}
