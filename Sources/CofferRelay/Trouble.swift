/// A failure for the operator to read. It holds no secret, and nothing that a client sent.
struct Trouble: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}
