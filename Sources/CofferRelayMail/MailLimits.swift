/// The bounds on taking mail. docs/relay-mail.md lists them with what happens past each.
enum MailLimits {
    static let messageBytes = 25_000_000
    static let attachments = 20

    static let sessions = 8
    static let recipients = 100
    static let commandBytes = 1024
    /// How many commands may be refused in one session.
    static let mistakes = 20
    /// How long a client may be silent, and how long it has for each message with its commands.
    static let silence = Duration.seconds(60), transaction = Duration.seconds(300)

    static let nesting = 16
    static let parts = 1000
    /// All that is decoded or written out to check one message.
    static let workBytes = 100_000_000
    /// A message that is written out again can grow, and must still fit a letter.
    static let rewrittenBytes = 50_000_000

    /// Lines that begin as a boundary does.
    static let boundaries = 5000
    /// The header fields of all parts together.
    static let fields = 10_000, headerBytes = 1 << 20
    /// The commas, colons and semicolons in one field of addresses or parameters.
    static let separators = 1000
}
