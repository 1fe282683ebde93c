/// A place on a test's server that nothing has used, and that has not been prepared.
package struct TestRemote: Sendable {
    package let location: String
    /// The text of a credentials file.
    package let credentials: String
    /// The same, with a wrong secret.
    package let wrongCredentials: String
    /// The secret in `credentials`, for checking that it does not show.
    package let secret: String
    /// A location on the same server whose root is not there, until it is prepared.
    package let absentLocation: String
    /// The server's port on 127.0.0.1.
    package let port: Int
}
