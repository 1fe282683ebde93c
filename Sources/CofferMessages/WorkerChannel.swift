import CChannel
import Glibc

/// One end of the stream socket between a command and a worker. A frame is a little-endian 32-bit length and that
/// many bytes. The channel does not own its socket.
package struct WorkerChannel {
    package enum Failure: Error {
        /// The other end is gone.
        case closed
        /// The other end announced a frame above the limit.
        case oversized
        /// `keepWaiting` said to stop.
        case abandoned
    }

    /// Where a worker finds its end.
    package static let workerDescriptor: Int32 = 3

    private let socket: Int32

    package init(socket: Int32) { self.socket = socket }

    /// Sends a frame, with a copy of `descriptor` if one is given. Never raises SIGPIPE.
    /// - Parameter keepWaiting: Asked at least ten times a second. Without it, the call waits for good.
    package func send(_ body: [UInt8], attaching descriptor: Int32? = nil, keepWaiting: (() -> Bool)? = nil)
        throws(Failure)
    {
        var writer = WireWriter()
        writer.put(body)
        var rest = writer.encoded[...]
        var attachment = descriptor ?? -1
        while !rest.isEmpty {
            let sent = try transfer(when: POLLOUT, keepWaiting) {
                rest.withUnsafeBytes { coffer_channel_send(socket, $0.baseAddress, $0.count, attachment) }
            }
            rest = rest.dropFirst(sent)
            attachment = -1
        }
    }

    /// Receives a reply's frame. A descriptor that a worker attaches is discarded.
    package func receiveReply(keepWaiting: @escaping () -> Bool) throws(Failure) -> [UInt8] {
        try receiveFrame(atMost: WorkerReply.largest, attachment: nil, keepWaiting)
    }

    /// Waits for a request's frame. The caller owns the descriptor that comes with it.
    package func receiveRequest() throws(Failure) -> (body: [UInt8], descriptor: Int32?) {
        var descriptor: Int32 = -1
        let body = try receiveFrame(atMost: WorkerRequest.largest, attachment: &descriptor, nil)
        return (body, descriptor >= 0 ? descriptor : nil)
    }

    /// Whether the other end is still there and has sent nothing.
    package var isQuiet: Bool {
        var entry = pollfd(fd: socket, events: Int16(POLLIN), revents: 0)
        return poll(&entry, 1, 0) == 0
    }

    private func receiveFrame(atMost limit: Int, attachment: UnsafeMutablePointer<Int32>?, _ keepWaiting: (() -> Bool)?)
        throws(Failure) -> [UInt8]
    {
        var header = WireReader(try receive(4, attachment: attachment, keepWaiting))
        guard let count = try? header.number(in: 0...limit) else { throw .oversized }
        return try receive(count, attachment: nil, keepWaiting)
    }

    private func receive(_ count: Int, attachment: UnsafeMutablePointer<Int32>?, _ keepWaiting: (() -> Bool)?)
        throws(Failure) -> [UInt8]
    {
        var bytes = [UInt8](repeating: 0, count: count)
        var filled = 0
        while filled < count {
            filled += try transfer(when: POLLIN, keepWaiting) {
                bytes.withUnsafeMutableBytes {
                    coffer_channel_receive(socket, $0.baseAddress?.advanced(by: filled), count - filled, attachment)
                }
            }
        }
        return bytes
    }

    /// Repeats a non-blocking call until it moves some bytes.
    private func transfer(when event: Int32, _ keepWaiting: (() -> Bool)?, _ call: () -> Int) throws(Failure) -> Int {
        while keepWaiting?() ?? true {
            let count = call()
            if count > 0 { return count }
            guard count < 0, errno == EAGAIN || errno == EINTR else { throw .closed }
            var entry = pollfd(fd: socket, events: Int16(event), revents: 0)
            poll(&entry, 1, keepWaiting == nil ? -1 : 50)
        }
        throw .abandoned
    }
}
