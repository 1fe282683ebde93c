import CofferCrypto
import CofferStore
import Glibc
import Synchronization

/// The side of direct sync that listens.
package enum PeerServer {
    static let connectionLimit = 32

    /// Serves `store` until cancelled, with a thread for each connection, and returns when all have ended.
    ///
    /// The closures are called from several threads at once.
    /// - Parameters:
    ///   - admits: Asked about an initiator's static key before any request is read, and again for each request.
    ///   - didFinish: Called when a connection that was admitted closes. One device may have several.
    ///   - didRefuse: Called with the address of a connection whose key `admits` rejected. A handshake that fails is
    ///     not reported, since a paired device causes those while it tries the keys that it knows.
    package static func serve(
        _ store: any ObjectStore, on listener: Listener, staticKey: SecretKey,
        admits: @escaping @Sendable ([UInt8]) -> Bool, isCancelled: @escaping @Sendable () -> Bool,
        didFinish: @escaping @Sendable () -> Void, didRefuse: @escaping @Sendable (String) -> Void
    ) {
        let occupancy = Mutex(Occupancy<Connection>(limit: connectionLimit))
        // One free thread waits on the port, and the others sleep on this lock.
        let accepting = Mutex(())

        func attend(_ connection: Connection) {
            occupancy.withLock { $0.enter(connection, from: connection.address.host) }?.close()
            defer { occupancy.withLock { $0.leave(connection) } }
            // Whatever breaks a connection is the initiator's to report, and must not stop the others.
            guard let channel = try? Channel.respond(over: connection, staticKey: staticKey) else { return }
            let responder = Responder(store: store, channel: channel) {
                if admits(channel.peer) { return true }
                didRefuse(connection.address.description)
                return false
            }
            guard responder.admit() else { return }
            occupancy.withLock { $0.admit(connection) }
            try? responder.answerRequests()
            connection.close()
            didFinish()
        }

        Threads.run(connectionLimit) {
            while let connection = accepting.withLock({ _ in next(on: listener, isCancelled: isCancelled) }) {
                attend(connection)
            }
        }
    }

    /// Nil once cancelled.
    private static func next(on listener: Listener, isCancelled: @escaping @Sendable () -> Bool) -> Connection? {
        while !isCancelled() {
            do {
                if let connection = try listener.accept(milliseconds: 60_000, isCancelled: isCancelled) {
                    return connection
                }
            } catch {
                // A lack of descriptors or memory passes as connections end.
                if !isCancelled() { usleep(100_000) }
            }
        }
        return nil
    }
}
