import Synchronization

/// Things that the user should hear of, though the work went on. They wait until there is a handler.
final class Notices: Sendable {
    private struct Queue {
        var handler: (@Sendable (String) -> Void)?
        var waiting: [String] = []
        var last: String?
        var takesHints = true
    }

    private let queue = Mutex(Queue())

    func post(_ message: String) {
        let handler = queue.withLock { queue -> (@Sendable (String) -> Void)? in
            guard queue.last != message else { return nil }
            queue.last = message
            if queue.handler == nil { queue.waiting = queue.waiting.suffix(99) + [message] }
            return queue.handler
        }
        handler?(message)
    }

    /// Says that protected items were passed over.
    func hint(_ message: String) {
        if queue.withLock({ $0.takesHints }) { post("\(message): see `coffer reveal`.") }
    }

    func dropHints() { queue.withLock { $0.takesHints = false } }

    func deliver(to handler: @escaping @Sendable (String) -> Void) {
        let waiting = queue.withLock { queue in
            defer { (queue.handler, queue.waiting) = (handler, []) }
            return queue.waiting
        }
        waiting.forEach(handler)
    }
}
