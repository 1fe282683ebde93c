import CofferRelayMessages
import CofferStore

/// What a relay's answers mean.
extension HTTPReply {
    var refusal: RelayRefusal? { isSuccess ? nil : try? RelayRefusal(json: body) }
    var isForAnotherKey: Bool { [.noAccount, .moved].contains(refusal?.code) }

    func unlessBusy() throws -> HTTPReply {
        guard !isSuccess, failure().cause == .interrupted else { return self }
        throw failure()
    }

    /// Nil if the relay has no such object, link or letter. It throws for any other refusal.
    func accepted() throws -> HTTPReply? {
        if isSuccess || status == 416 { return self }
        guard let refusal else { throw failure() }
        switch refusal.code {
        case .notFound: return nil
        case .noAccount:
            throw StoreError(
                .unreachable,
                "\(server) has no account for this space. To make one, ask its operator for an invite, and give that in the app, or to `coffer remote add` with --invite-file"
            )
        case .moved:
            throw StoreError(
                .denied,
                "the account on \(server) has moved to a new key. If you rotated on another device, run `coffer device pair` there and `coffer device join` here, or recover with the new phrase. If you did not, rotate, and add the relay again with a new invite"
            )
        case .invite: throw StoreError(.denied, "\(server) refused the invite as wrong, used or expired")
        case .clock: throw StoreError(.denied, "this computer's clock is over five minutes from that of \(server)")
        // libcurl sends a request again if a kept connection closes under it.
        case .replayed: throw StoreError(.interrupted, "\(server) has had this request before")
        case .locked: throw StoreError(.other, "the link is locked for good, after too many wrong passphrases")
        default: throw failure(detail: refusal.message.excerpt)
        }
    }
}
