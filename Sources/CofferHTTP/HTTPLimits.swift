/// What a server's clients may take up.
package struct HTTPLimits: Sendable {
    let connections: Int
    /// How long a connection may be silent.
    let idleSeconds: Int
    /// For a connection's head, and the parts of a body as they come.
    let connectionMemory: Int
    /// The most of a response that is held at once.
    let block: Int
    package var connectionsPerAddress = Int.max
    /// Peers that stand for many clients, and so have no limit of their own.
    package var proxies: [IPNetwork] = []
    /// In bytes a second. With it, a whole head must come within `idleSeconds`, and a body in either direction may
    /// fall no further than that behind this pace.
    package var slowestPace: Int?

    package init(connections: Int, idleSeconds: Int, connectionMemory: Int, block: Int) {
        (self.connections, self.idleSeconds) = (connections, idleSeconds)
        (self.connectionMemory, self.block) = (connectionMemory, block)
    }
}
