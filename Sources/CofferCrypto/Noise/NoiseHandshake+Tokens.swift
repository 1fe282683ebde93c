extension NoiseHandshake.Pattern {
    enum Key { case ephemeral, `static` }

    enum Source {
        case preshared
        case agreement(initiator: Key, responder: Key)
    }

    /// A step of a message: the sender's public key of one kind, or a secret that both sides mix in.
    enum Token {
        case ephemeral, `static`
        case mix(Source)
    }

    var name: String {
        switch self {
        case .xk: "XK"
        case .ixPsk0: "IXpsk0"
        }
    }

    /// The messages in the specification's notation. The initiator sends the first, and the sides take turns.
    var messages: [[Token]] {
        let (e, s, psk) = (Token.ephemeral, Token.static, Token.mix(.preshared))
        let ee = Token.mix(.agreement(initiator: .ephemeral, responder: .ephemeral))
        let es = Token.mix(.agreement(initiator: .ephemeral, responder: .static))
        let se = Token.mix(.agreement(initiator: .static, responder: .ephemeral))
        switch self {
        case .xk: return [[e, es], [e, ee], [s, se]]
        case .ixPsk0: return [[psk, e, s], [e, ee, se, s, es]]
        }
    }
}
