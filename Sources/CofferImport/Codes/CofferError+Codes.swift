import CofferCrypto
import CofferKit

/// Why a whole file of codes cannot be read. `CodeImport` puts the file's name in front.
extension CofferError {
    static let wrongCodePassword = CofferError(.locked, "the password is wrong.")
    static let wrongPasswordOrDamage = CofferError(
        .locked, "wrong password or damaged file. This format cannot tell which.")
    static let damagedBehindPassword = CofferError(
        .damaged, "the password is right, but the file is damaged. Export it again.")

    static func damagedExport(of app: String, atLine line: Int? = nil) -> CofferError {
        let place = line.map { ": its JSON goes wrong at line \($0)" } ?? ""
        return CofferError(.damaged, "this export from \(app) is damaged\(place). Export it again.")
    }

    /// Throws if a file's version is past the newest that is known, since a guess could make wrong codes unnoticed.
    static func check(version: Int?, upTo newest: Int, of app: String) throws {
        guard let version, version > newest else { return }
        throw CofferError(
            .newerFormat, "it has version \(version) of \(app)'s format, and this Coffer reads up to \(newest).")
    }

    init(readingCodes error: any Error) {
        switch error {
        case ForeignKDF.Failure.malformed:
            self.init(.damaged, "the settings for its password are damaged. Export it again.")
        case ForeignKDF.Failure.tooCostly:
            self.init(.invalid, "checking its password would take more memory or time than Coffer allows.")
        default: self.init(error)
        }
    }
}
