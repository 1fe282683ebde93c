/// The bounds on office files and mail. `docs/office-and-mail.md` lists them with what happens past each.
extension ReadingLimits {
    /// The most that is unpacked from one office file.
    package static let unpackedBytes = 512 << 20
    /// An office file may unpack to this many times its size, beyond an allowance that any small one has.
    package static let expansion = 200, expansionAllowance = 16 << 20
    /// The most files in an office file's zip.
    package static let zipEntries = 20_000
    /// The deepest nesting of XML elements, or of groups in RTF.
    package static let nesting = 256
    /// The most table cells in a document, empty ones before a row's last included.
    package static let cells = 4_000_000

    /// The largest message that is read. What is taken out of it may have twice as much, since forwarding repeats.
    package static let mailBytes = 256 << 20
    /// The most MIME parts that are looked at, and their deepest nesting.
    package static let mailParts = 2000, mailNesting = 32
    /// The most attachments that are taken out of one message.
    package static let mailAttachments = 250
    /// The most lines that could begin a part. A message with more is not parsed.
    package static let mailBoundaries = 100_000
}
