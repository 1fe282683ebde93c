import CofferCrypto
import CofferRelayMessages
import CofferStore

/// The inbox as a space's facts have it. Each sync brings the relay's terms in line with them.
struct InboxSettings: Equatable {
    /// It outlasts turning the inbox off, so that the address comes back.
    let seed: [UInt8]?
    let isOn: Bool
    let policy: InboxTerms.Policy
    let senders: [String]

    init(_ space: Entry) {
        seed = space[.inboxSeed].flatMap { $0.value.count == 16 ? $0.value : nil }
        isOn = seed != nil && space.flag(.inboxOn)
        // One that only a later build knows holds mail, and so neither loses nor files it.
        policy = space.text(.inboxPolicy).map { InboxTerms.Policy(rawValue: $0) ?? .hold } ?? .anyone
        senders = space.members(of: Field.inboxSenders).keys.sorted()
    }

    func terms(for keys: SpaceKeys) -> InboxTerms? {
        guard isOn, let seed else { return nil }
        return InboxTerms(
            seed: seed.hex, recipient: Self.identity(fromDropKey: keys.dropSecret).recipient.text, policy: policy,
            approving: Array(senders.prefix(InboxTerms.mostSenders)))
    }

    /// From the drop key, since a rotation carries the earlier ones of those along.
    static func identity(fromDropKey key: SecretKey) -> AgeIdentity { AgeIdentity(key.derived(for: Context("inbox"))) }

    /// The one spelling of an address or an `@domain`. A display name is left out.
    static func sender(_ typed: String) throws -> String {
        let bare = (typed.split(separator: "<").last ?? "").prefix { $0 != ">" }
        var text = String(String(bare).trimmed.lowercased().trimmingPrefix("mailto:").trimmingPrefix("*"))
        if !text.contains("@") { text = "@" + text }
        let parts = text.split(separator: "@", omittingEmptySubsequences: false)
        guard parts.count == 2, text.utf8.count <= 254, parts[1].split(separator: ".").count > 1,
            !text.unicodeScalars.contains(where: { $0.value <= 32 || $0 == "," || $0 == ";" })
        else {
            throw CofferError(
                .invalid, "\"\(typed.prefix(80))\" is not a sender such as ada@example.org or @example.org.")
        }
        return text
    }
}
