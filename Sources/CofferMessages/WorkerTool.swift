/// A job for a worker that takes files and gives files, such as merging PDFs. Its stored properties are its settings.
///
/// The settings and the outcome travel as JSON. A document may have taken the worker over, so whoever runs a tool
/// checks the outcome's values before using them.
package protocol WorkerTool: Codable, Sendable {
    associatedtype Outcome: Codable, Sendable

    /// How the worker finds it, in 64 bytes at most.
    static var name: String { get }
}

/// The outcome of a tool that gives only files.
package struct NoOutcome: Codable, Sendable {
    package init() {}
}

/// Why a tool will not do what was asked, as a lower-case clause that holds nothing of the content.
package struct ToolRefusal: Error {
    package static let longest = 400

    package let clause: String

    package init(_ clause: String) { self.clause = clause }
}
