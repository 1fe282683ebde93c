/// Takes a message, and gives its attachments in the order of `Outcome.names`.
package struct MailTool: WorkerTool {
    /// Each value is as the sender wrote it, decoded and cut to `longestValue` scalars.
    package struct Outcome: Codable, Sendable {
        package var subject = ""
        package var senderName = ""
        package var senderAddress = ""
        /// Year, month and day in the sender's own time zone, or empty.
        package var date: [Int] = []
        package var names: [String] = []

        package init() {}
    }

    package static let name = "mail"
    package static let longestValue = 1000

    package init() {}
}
