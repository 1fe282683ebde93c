import CofferCrypto
import CofferPlatform
import CofferStore

/// Every error that CofferKit throws. The message may name a file or an item, and never holds content or a secret.
public struct CofferError: Error, Sendable, CustomStringConvertible {
    /// What kind of thing went wrong. Later releases may add codes.
    public struct Code: Hashable, Sendable {
        /// A short, stable name.
        public let name: String

        /// The work could not be done, for a reason that no other code covers.
        public static let failed = Code(name: "failed")
        /// A value is not one that the operation takes.
        public static let invalid = Code(name: "invalid")
        /// No such vault, item, tag or folder.
        public static let notFound = Code(name: "not-found")
        /// A name fits several items.
        public static let ambiguous = Code(name: "ambiguous")
        /// The passphrase or phrase opens nothing here, or none was given.
        public static let locked = Code(name: "locked")
        /// Stored data was altered, cut or removed.
        public static let damaged = Code(name: "damaged")
        /// The data is of a newer format than this build reads.
        public static let newerFormat = Code(name: "newer-format")
        /// Content is not on this device, and no remote can give it now.
        public static let unavailable = Code(name: "unavailable")
        /// Another device has rotated the space's key, and this one must join again.
        public static let rotated = Code(name: "rotated")
        /// A rule forbids it.
        public static let refused = Code(name: "refused")
        /// The work was stopped through its `Monitor`.
        public static let cancelled = Code(name: "cancelled")
    }

    /// What kind of thing went wrong.
    public let code: Code
    /// What would let the work go on, if anything.
    package var need: Challenge.Need?
    /// What happened, to what, and what to do next.
    public let description: String

    /// For a closure of the caller's to fail with, such as the one that gives `CodeImport` a password.
    public init(_ code: Code, _ description: String) {
        (self.code, self.description) = (code, description)
    }

    /// The public form of an error from a lower layer.
    package init(_ error: any Error) {
        switch error {
        case let error as CofferError: self = error
        case let challenge as Challenge: self = challenge.error
        case let error as CodeError: self.init(.failed, error.description)
        case let error as SystemError where error.isFullDisk:
            self.init(.failed, "\(error). Free some space and try again.")
        case let error as StoreError where error.cause == .cancelled: self = .cancelled
        case CryptoError.outOfMemory:
            self.init(.failed, "there is not enough free memory to check the passphrase. Close some programs.")
        case is MalformedData, is DamagedBlob, CryptoError.notAuthentic:
            self.init(.damaged, "stored data is damaged. Run `coffer verify` to see what is affected.")
        default: self.init(.failed, "\(error)")
        }
    }

    static let cancelled = CofferError(.cancelled, "interrupted")

    static func newerFormat(_ version: Int, in place: String) -> CofferError {
        CofferError(
            .newerFormat,
            "\(place) uses format version \(version), and this Coffer reads version \(formatVersion). "
                + "Nothing was changed. Install a newer Coffer.")
    }
}

/// The version of docs/format.md that this build reads and writes.
let formatVersion = 1

/// Runs the body of a public method. Errors of the lower layers become a `CofferError`; a caller's own pass through.
func withPublicErrors<Value>(_ body: () throws -> Value) throws -> Value {
    do {
        return try body()
    } catch let error
        where error is SystemError || error is CryptoError || error is MalformedData
        || error is DamagedBlob || error is IndexFailure || error is StoreError || error is Challenge
        || error is PlatformError
    {
        throw CofferError(error)
    }
}
