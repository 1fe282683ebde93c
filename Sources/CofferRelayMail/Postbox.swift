import CofferRelayMessages

/// Where sealed mail goes. Any error means "try again later", for every address alike.
package protocol Postbox: Sendable {
    /// The terms of the inbox with this lower-case local part, or nil if there is none.
    func terms(at name: String) throws -> InboxTerms?

    /// Stores a letter durably, unless the inbox has gone or is over its allowance: then it is discarded in silence.
    func deliver(_ letter: [UInt8], id: String, to name: String, isHeld: Bool) throws

    /// Counts a message that the inbox would have taken, were it not over a limit.
    func noteDiscarded(at name: String) throws
}
