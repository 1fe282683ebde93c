/// Why a Noise message could not be written.
package enum NoiseMisuse: Error, Equatable {
    /// The message would be longer than `NoiseCipher.messageLimit`.
    case tooLong
    /// It is the other side's turn, or the handshake is complete or has failed.
    case outOfTurn
    /// The pattern needs a pre-shared key or the responder's static key, and was not given it.
    case missingKey
    /// The counter has no value left.
    case exhausted
}
