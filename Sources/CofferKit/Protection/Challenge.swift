/// Something that must be given before the work can go on. It is thrown before anything has changed.
package struct Challenge: Error, Equatable {
    package enum Need: Equatable, Sendable {
        /// The passphrase, or the PAM service.
        case proof
        /// The passphrase itself, for this one action.
        case passphrase
        case password(folder: String)
        /// The password of a PDF or of an export.
        case filePassword
    }

    package let need: Need
    /// What it is for, as it follows "to".
    package let purpose: String

    package init(need: Need, purpose: String) { (self.need, self.purpose) = (need, purpose) }

    package var error: CofferError {
        let what =
            switch need {
            case .proof, .passphrase: "the passphrase is needed again"
            case .password(let folder): "the password of the folder \"\(folder)\" is needed"
            case .filePassword: "its password is needed"
            }
        return CofferError(.locked, "\(what) to \(purpose).").needing(need)
    }
}

extension CofferError {
    package func needing(_ need: Challenge.Need) -> CofferError {
        var error = self
        error.need = need
        return error
    }
}
