import CofferStore

/// Answers the requests of one connection from a store.
struct Responder {
    private static let refusal = Reply.failed(StoreError(.denied, "the other device is not paired with this one"))

    let store: any ObjectStore
    let channel: Channel
    let isAdmitted: () -> Bool

    /// Whether the initiator may go on. If it may not, it is told so.
    func admit() -> Bool {
        if isAdmitted() { return true }
        // It is refused whether or not it is still there to hear it.
        try? channel.send(Self.refusal.encoded)
        return false
    }

    /// Returns when the initiator is no longer admitted, and throws when the connection ends in any other way.
    func answerRequests() throws {
        try channel.send(Reply.done.encoded)
        while true {
            let message = try channel.receive()
            guard admit() else { return }
            let request = try Request(decoding: message)
            do {
                try request.check()
            } catch {
                try channel.send(Reply.failed(error).encoded)
                continue
            }
            var object: [UInt8] = []
            if case .put(_, let size) = request {
                try channel.send(Reply.done.encoded)
                object = try channel.receiveBody(size: size)
                // The bytes can take any time to come, and the device may have been removed meanwhile.
                guard admit() else { return }
            }
            try answer(request, object: object)
        }
    }

    private func answer(_ request: Request, object: [UInt8]) throws {
        let (reply, body): (Reply, [UInt8])
        do {
            (reply, body) = try perform(request, object: object)
        } catch {
            (reply, body) = (Reply(failure: error), [])
        }
        try channel.send(reply.encoded)
        try channel.sendBody(.bytes(body), size: body.count)
    }

    private func perform(_ request: Request, object: [UInt8]) throws -> (Reply, body: [UInt8]) {
        switch request {
        case .list(let folder):
            let body = try Listing.encode(store.list(folder))
            return (.body(size: body.count), body)
        case .read(let key, let offset, let count):
            guard let body = try store.read(key, range: offset..<offset + count) else { return (.absent, []) }
            return (.body(size: body.count), body)
        case .put(let key, _): try store.put(key, .bytes(object))
        case .delete(let key): try store.delete(key)
        case .prepare: try store.prepare()
        }
        return (.done, [])
    }
}
