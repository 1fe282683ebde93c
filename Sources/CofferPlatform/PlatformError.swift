import CofferStore

/// A failure of something that the machine provides, such as its TPM.
package struct PlatformError: Error, CustomStringConvertible {
    package enum Cause: Sendable {
        /// It is not there, or does not answer. It may still hold the secret.
        case unreachable
        /// It answers, and does not hold the secret.
        case absent
        case refused
        case other
    }

    package let cause: Cause
    /// A lower-case clause with no secret in it.
    package let description: String

    package init(cause: Cause, description: String) {
        (self.cause, self.description) = (cause, description)
    }

    init(_ cause: Cause, _ description: String) { self.init(cause: cause, description: description) }

    init(missing library: SystemLibrary) { self.init(.unreachable, library.absence) }
}
