/// Why a secret, a setting or a URI cannot make codes. The message never holds a secret.
public struct CodeError: Error, Sendable, CustomStringConvertible {
    /// What is wrong, as a lower-case sentence.
    public let description: String

    package init(_ description: String) { self.description = description }
}
