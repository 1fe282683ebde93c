import CofferHTTP
import CofferKit
import CofferPeers
import CofferStore
import Glibc

/// The app's server: the page, its files and the JSON API, on loopback and behind a token that is new at each launch.
package final class WebApp: Sendable {
    private let desk: Desk
    private let door: Door
    private let server: HTTPServer
    private let origin: String

    /// - Parameter listeningAddress: Where `receive` and pairing listen, instead of on every interface.
    /// - Parameter startAgent: Starts an agent that holds a space.
    package init(
        _ vault: Vault, port: Int, listeningAddress: NetworkAddress?,
        startAgent: @escaping @Sendable (Space) throws -> Void
    ) throws {
        let listener = try Listener(on: NetworkAddress(host: "127.0.0.1", port: port))
        let port = listener.address.port == 80 ? "" : ":\(listener.address.port)"
        desk = Desk(vault, listeningAddress: listeningAddress, startAgent: startAgent)
        (door, origin) = (Door(desk: desk), "http://127.0.0.1\(port)")
        server = try HTTPServer(on: listener, hosts: ["127.0.0.1\(port)", "localhost\(port)"], handler: door.receive)
    }

    package var url: String { "\(origin)/?token=\(door.token.text)" }

    /// An address that leads this user there once, within two minutes. Others can see what a browser is started with.
    package func oneTimeURL() -> String {
        let ticket = Token()
        door.ticket.value = (ticket, desk.vault.surroundings.uptime() + 120_000)
        return "\(origin)/?ticket=\(ticket.text)"
    }

    /// Opens a space, or with nil whichever the agent holds.
    package func open(_ space: Space?) throws {
        if let space {
            try desk.open(space)
        } else if (try? desk.vault.requireReadable()) != nil {
            try desk.openAgentsSpace()
        }
    }

    /// Sees to the idle lock until it is told to stop.
    package func run(until isCancelled: () -> Bool) {
        while !isCancelled() {
            try? desk.open?.followSettings()  // The page shows whatever keeps them from being read.
            usleep(200_000)
        }
        desk.leave()
    }
}
