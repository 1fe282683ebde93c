import CofferStore
import CofferTestSupport
import Foundation

/// Hands each connection to a closure, on a thread of its own, for as long as this value lives.
final class LoopbackListener: Sendable {
    let port: Int
    private let socket: File

    init(_ serve: @escaping @Sendable (File) throws -> Void) throws {
        (socket, port) = try Loopback.listen()
        Thread.detachNewThread { [socket] in
            while case let descriptor = accept(socket.descriptor, nil, nil), descriptor >= 0 {
                let connection = File(descriptor: descriptor, path: socket.path)
                Thread.detachNewThread {
                    try? serve(connection)  // The client sees a failure here as a cut connection.
                    connection.hangUp()
                }
            }
        }
    }

    deinit { socket.hangUp() }
}

extension File {
    /// Whatever has arrived, or nil at the end.
    func receive() -> [UInt8]? {
        let bytes = [UInt8](unsafeUninitializedCapacity: 1 << 16) { buffer, count in
            count = max(0, recv(descriptor, buffer.baseAddress, buffer.count, 0))
        }
        return bytes.isEmpty ? nil : bytes
    }

    @discardableResult
    func send(_ bytes: [UInt8]) -> Bool {
        Glibc.send(descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL)) == bytes.count
    }

    func hangUp() { shutdown(descriptor, Int32(SHUT_RDWR)) }
}
