import CSystem
import CofferCrypto
import CofferStore
import Glibc
import Synchronization

/// Takes mail from the operator's mail server. Whoever can connect is believed to be that server.
package enum LMTPServer {
    /// Serves a listening socket (TCP or Unix; the caller owns it) until cancelled, and returns when its sessions have
    /// ended. The socket is made non-blocking. Connections beyond the limit wait in its queue.
    package static func serve(
        on descriptor: Int32, settings: MailSettings, postbox: any Postbox,
        isCancelled: @escaping @Sendable () -> Bool, log: @escaping @Sendable (String) -> Void
    ) {
        _ = fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK)
        let sorter = Sorter(settings: settings, postbox: postbox, log: log)
        // One free thread waits on the socket, and the others sleep on this lock.
        let accepting = Mutex(())
        // Checking and sealing need several times a message's size, so only one message is at that stage.
        let sorting = Mutex(())
        Threads.run(MailLimits.sessions) {
            while let client = accepting.withLock({ _ in accept(on: descriptor, isCancelled: isCancelled) }) {
                defer { close(client) }
                attend(client, as: LMTPSession(domain: settings.domain), isCancelled: isCancelled) { message, names in
                    sorting.withLock { _ in sorter.take(message, for: names, at: time(nil)) }
                }
            }
        }
    }

    static func attend(
        _ client: Int32, as session: LMTPSession, silence: Duration = MailLimits.silence,
        transaction: Duration = MailLimits.transaction, isCancelled: () -> Bool, deliver: LMTPSession.Delivery
    ) {
        var (session, replies) = (session, session.greeting)
        var buffer = [UInt8](repeating: 0, count: 64 << 10)
        var deadline = ContinuousClock.now + transaction
        func isReady(for events: Int32) -> Bool {
            wait(on: client, for: events, until: min(deadline, .now + silence), isCancelled: isCancelled)
        }
        while send(replies, to: client, whenFull: { isReady(for: POLLOUT) }), !session.isOver {
            guard isReady(for: POLLIN) else {
                _ = send(session.farewell, to: client, whenFull: { false })
                return
            }
            let count = recv(client, &buffer, buffer.count, Int32(MSG_DONTWAIT))
            guard count > 0 || count < 0 && [EAGAIN, EINTR].contains(errno) else { return }
            let answered = session.messageCount
            replies = buffer.withUnsafeBytes {
                session.receive(UnsafeRawBufferPointer(rebasing: $0.prefix(max(count, 0))), deliver: deliver)
            }
            buffer.wipe()
            if session.messageCount > answered { deadline = .now + transaction }
        }
    }

    /// Nil once cancelled.
    private static func accept(on listener: Int32, isCancelled: () -> Bool) -> Int32? {
        while !isCancelled() {
            guard wait(on: listener, for: POLLIN, until: .now + .seconds(60), isCancelled: isCancelled) else {
                continue
            }
            let client = coffer_accept(listener)
            if client >= 0 { return client }
            // A lack of descriptors or memory passes as connections end.
            usleep(100_000)
        }
        return nil
    }

    /// Tries before it waits, so that a message stored during a shutdown still gets its reply.
    private static func send(_ text: String, to client: Int32, whenFull wait: () -> Bool) -> Bool {
        var rest = Array(text.utf8)[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes {
                Glibc.send(client, $0.baseAddress, $0.count, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
            }
            guard count >= 0 || [EAGAIN, EINTR].contains(errno) && wait() else { return false }
            rest = rest.dropFirst(max(count, 0))
        }
        return true
    }

    private static func wait(
        on socket: Int32, for events: Int32, until deadline: ContinuousClock.Instant, isCancelled: () -> Bool
    ) -> Bool {
        while !isCancelled(), .now < deadline {
            var request = pollfd(fd: socket, events: Int16(events), revents: 0)
            if poll(&request, 1, 100) > 0 { return true }
        }
        return false
    }
}
