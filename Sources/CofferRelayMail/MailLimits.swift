/// The bounds on taking mail. docs/relay-mail.md lists them with what happens past each.
enum MailLimits {
    static let messageBytes = 25_000_000
    static let attachments = 20
    /// How many signatures are not counted as attachments.
    static let signatures = 4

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

    /// How much is read for a message's sender and results, when the header is read by itself.
    static let headerBytes = 1 << 20

    /// What a cover holds: lengths in scalars, and how many names are in each of its lists.
    static let subjectLength = 1000, addressLength = 254, nameLength = 200, listedNames = 100

    /// The examiner's address space and processor time, and how long it is waited for.
    static let examinerBytes = 512 << 20, examinerSeconds = 10, examinerPatience = Duration.seconds(120)
}
