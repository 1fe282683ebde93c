import CofferStore

/// A protection that an item has: its own, its folder's or its type's. A space may hold marks from a later release,
/// and an item with one gives out nothing.
public struct Mark: Hashable, Comparable, Sendable, CustomStringConvertible {
    /// As facts name it.
    let stored: String

    /// Only the title shows until the passphrase is given again.
    public static let protected = Mark(stored: "protected")
    /// It is never shared, its edits are audited, and its exports are watermarked.
    public static let privileged = Mark(stored: "privileged")
    /// Nothing of it is ever sent to the assistant's endpoint.
    public static let neverAI = Mark(stored: "never-ai")

    /// Those that are set by their names.
    package static let named = [protected, privileged, neverAI]

    private static let passwordPrefix = "password/"

    /// Only the title shows until a folder's own password is given.
    static func newPassword() -> Mark { Mark(stored: passwordPrefix + Identifier<Mark>.random().description) }

    /// `protected`, `privileged`, `never-ai` or `password`.
    public var description: String { isPassword ? "password" : stored }

    var isPassword: Bool { stored.hasPrefix(Self.passwordPrefix) }
    var isKnown: Bool { Self.named.contains(self) || isPassword }
    /// Whether something must be given before more than the title shows.
    var withholds: Bool { self != .privileged && self != .neverAI }
    var assignment: Assignment { Assignment(Field.marks[stored], true) }

    /// By name, and not by strength.
    public static func < (left: Mark, right: Mark) -> Bool { left.stored < right.stored }
}

extension Mark {
    /// What a manifest's word for a mark stands for. One that is not known here at least protects.
    init(imported word: String) { self = Self.named.first { $0.stored == word } ?? .protected }
}

extension Set<Mark> {
    /// As they can be outside this space, which alone has its folders' passwords.
    var portable: [Mark] { Set(map { $0.isPassword ? .protected : $0 }).sorted() }
}

extension Fact {
    /// The mark that it gives its item, if any.
    var mark: Mark? { isEmpty ? nil : Field.marks.member(in: field).map(Mark.init(stored:)) }
}
