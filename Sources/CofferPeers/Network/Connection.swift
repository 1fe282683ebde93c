import CofferStore
import Glibc
import Synchronization

/// A TCP connection that carries frames, each after its length in two bytes. It closes on release.
///
/// One thread may send while another receives. Every failure is a `StoreError`.
package final class Connection: Sendable {
    package static let frameLimit = 65_535
    private static let connectSeconds = 10
    private static let sendSeconds = 60
    private static let prefixSize = 2

    /// The other end.
    package let address: NetworkAddress
    private let socket: Socket
    private let isCancelled: @Sendable () -> Bool
    private let sending = Mutex(())
    /// What has come of the next frame, with its length. It outlasts a time-out, so that `receive` can be repeated.
    private let arrived = Mutex<[UInt8]>([])

    package convenience init(to address: NetworkAddress, isCancelled: @escaping @Sendable () -> Bool) throws {
        let socket = try address.firstSocket { (candidate) throws(StoreError) in
            let socket = try Socket(for: candidate)
            var code = connect(socket.descriptor, candidate.ai_addr, candidate.ai_addrlen) == 0 ? 0 : errno
            if code == EINPROGRESS || code == EINTR {
                let deadline = ContinuousClock.now + .seconds(Self.connectSeconds)
                let hasEnded = try socket.wait(for: POLLOUT, until: deadline, isCancelled: isCancelled)
                code = hasEnded ? socket.pendingError : ETIMEDOUT
            }
            guard code == 0 else { throw StoreError(.unreachable, code: code, "could not connect to \(address)") }
            return socket
        }
        self.init(socket, address: address, isCancelled: isCancelled)
    }

    init(_ socket: Socket, address: NetworkAddress, isCancelled: @escaping @Sendable () -> Bool) {
        (self.socket, self.address, self.isCancelled) = (socket, address, isCancelled)
        socket.enable(TCP_NODELAY, level: Int32(IPPROTO_TCP))
    }

    package func send(_ frame: [UInt8]) throws {
        guard frame.count <= Self.frameLimit else {
            throw StoreError(.other, "a frame of \(frame.count) bytes is too long to send")
        }
        let bytes = [UInt8(frame.count >> 8), UInt8(frame.count & 0xff)] + frame
        try sending.withLock { _ in
            do {
                try write(bytes)
            } catch {
                // Part of the frame may have gone, and nothing that followed it could be understood.
                shutdown(socket.descriptor, Int32(SHUT_WR))
                throw error
            }
        }
    }

    /// The next frame. All of it must come within `seconds`, so a trickle of bytes does not extend the wait.
    package func receive(seconds: Int) throws -> [UInt8] {
        try receive(until: .now + .seconds(Int32(clamping: seconds)))
    }

    func receive(until deadline: ContinuousClock.Instant) throws -> [UInt8] {
        try arrived.withLock { bytes in
            try fill(&bytes, to: Self.prefixSize, until: deadline)
            try fill(&bytes, to: Self.prefixSize + (Int(bytes[0]) << 8 | Int(bytes[1])), until: deadline)
            defer { bytes.removeAll(keepingCapacity: true) }
            return bytes.withUnsafeBytes { Array(UnsafeRawBufferPointer(rebasing: $0[Self.prefixSize...])) }
        }
    }

    /// Ends the connection from any thread, and wakes whoever waits on it.
    package func close() { shutdown(socket.descriptor, Int32(SHUT_RDWR)) }

    private func write(_ bytes: [UInt8]) throws {
        let deadline = ContinuousClock.now + .seconds(Self.sendSeconds)
        var done = 0
        while done < bytes.count {
            done += try transfer(when: POLLOUT, until: deadline) {
                bytes[done...].withUnsafeBytes {
                    Glibc.send(socket.descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL | MSG_DONTWAIT))
                }
            }
        }
    }

    private func fill(_ bytes: inout [UInt8], to count: Int, until deadline: ContinuousClock.Instant) throws {
        while bytes.count < count {
            let wanted = count - bytes.count
            bytes += try [UInt8](unsafeUninitializedCapacity: wanted) { buffer, filled in
                let start = buffer.baseAddress
                filled = try transfer(when: POLLIN, until: deadline) {
                    recv(socket.descriptor, start, wanted, Int32(MSG_DONTWAIT))
                }
            }
        }
    }

    /// Repeats a system call until it moves some bytes, and returns how many.
    private func transfer(when events: Int32, until deadline: ContinuousClock.Instant, _ call: () -> Int) throws -> Int
    {
        while try socket.wait(for: events, until: deadline, isCancelled: isCancelled) {
            let count = call()
            let code = errno
            if count > 0 { return count }
            if count == 0 { throw StoreError(.interrupted, "\(address) closed the connection") }
            guard code == EAGAIN || code == EINTR else {
                throw StoreError(.interrupted, code: code, "the connection to \(address) was cut")
            }
        }
        throw StoreError(.interrupted, "\(address) did not answer in time")
    }
}
