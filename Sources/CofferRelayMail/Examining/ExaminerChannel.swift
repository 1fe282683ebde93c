import CofferStore
import Glibc

/// One end of the socket between the relay and its examiner, which it does not own. A frame is a length in 8 bytes
/// and that many bytes.
struct ExaminerChannel {
    enum Failure: Error {
        /// The other end is gone, or has announced a frame above the limit.
        case broken
        case overdue
    }

    let socket: Int32
    /// This clock stands still while the computer sleeps, as the examiner does.
    private let deadline = SuspendingClock.now + MailLimits.examinerPatience

    init(socket: Int32) { self.socket = socket }

    func send(_ bytes: [UInt8]) throws { try bytes.withUnsafeBytes(send(frame:)) }

    func send(frame: UnsafeRawBufferPointer) throws {
        try ByteWriter.encode { $0.int64(frame.count) }.withUnsafeBytes(write)
        try write(frame)
    }

    func receive(atMost limit: Int) throws -> MessageBytes {
        let size = try read(8).withBytes { head in try ByteReader.decode(Array(head)) { try $0.int64() } }
        guard (0...limit).contains(size) else { throw Failure.broken }
        return try read(size)
    }

    private func write(_ bytes: UnsafeRawBufferPointer) throws {
        var sent = 0
        while sent < bytes.count {
            sent += try transfer(when: POLLOUT) {
                // The sandbox allows sendmsg and recvmsg, and not the calls behind send and recv.
                Self.withMessage(UnsafeRawBufferPointer(rebasing: bytes[sent...])) {
                    sendmsg(socket, $0, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
                }
            }
        }
    }

    private func read(_ size: Int) throws -> MessageBytes {
        let bytes = MessageBytes(capacity: size)
        var buffer = [UInt8](repeating: 0, count: min(size, 64 << 10))
        defer { buffer.wipe() }
        try buffer.withUnsafeMutableBytes { buffer in
            while bytes.count < size {
                let room = UnsafeRawBufferPointer(rebasing: buffer.prefix(size - bytes.count))
                let count = try transfer(when: POLLIN) {
                    Self.withMessage(room) { recvmsg(socket, $0, Int32(MSG_DONTWAIT)) }
                }
                bytes.append(UnsafeRawBufferPointer(rebasing: room.prefix(count)))
            }
        }
        return bytes
    }

    /// Repeats a non-blocking call until it moves some bytes.
    private func transfer(when event: Int32, _ call: () -> Int) throws -> Int {
        while .now < deadline {
            let count = call()
            if count > 0 { return count }
            guard count < 0, [EAGAIN, EINTR].contains(errno) else { throw Failure.broken }
            var request = pollfd(fd: socket, events: Int16(event), revents: 0)
            poll(&request, 1, 1000)
        }
        throw Failure.overdue
    }

    private static func withMessage(_ bytes: UnsafeRawBufferPointer, _ call: (UnsafeMutablePointer<msghdr>) -> Int)
        -> Int
    {
        var vector = iovec(iov_base: UnsafeMutableRawPointer(mutating: bytes.baseAddress), iov_len: bytes.count)
        return withUnsafeMutablePointer(to: &vector) { vector in
            var message = msghdr()
            (message.msg_iov, message.msg_iovlen) = (vector, 1)
            return call(&message)
        }
    }
}
