import CofferCrypto
import CofferStore
import Synchronization

/// Another device as an `ObjectStore`, over Noise_XK.
///
/// It connects when it is first used. Each call has a connection to itself, and a few are kept for later calls until
/// `disconnect` or release.
package final class PeerStore: ObjectStore {
    private static let poolLimit = 4

    private let address: NetworkAddress
    private let staticKey: SecretKey
    private let isCancelled: @Sendable () -> Bool
    /// The one that answered last is first.
    private let peers: Mutex<[[UInt8]]>
    private let idle = Mutex<[Channel]>([])

    /// `peers` are the static public keys of the paired devices. The device at `address` must prove one of them.
    package init(
        at address: NetworkAddress, staticKey: SecretKey, peers: [[UInt8]], isCancelled: @escaping @Sendable () -> Bool
    ) {
        (self.address, self.staticKey, self.isCancelled) = (address, staticKey, isCancelled)
        self.peers = Mutex(peers)
    }

    package func list(_ folder: String) throws -> [ListedObject] {
        try perform(.list(folder: folder)) { reply, channel in
            guard case .body(let size) = reply, size <= Listing.sizeLimit else { throw MalformedData() }
            return try Listing.decode(channel.receiveBody(size: size))
        }
    }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        // No object reaches past the limit, so this only bounds what a device that lies can make this one hold.
        let range = range.clamped(to: .min..<Request.objectLimit)
        var bytes: [UInt8] = []
        while true {
            let offset = range.lowerBound + bytes.count
            let count = min(offset + Request.readLimit, range.upperBound) - offset
            guard let part = try readPart(of: key, offset: offset, count: count) else { return nil }
            bytes += part
            if part.count < count || offset + count == range.upperBound { return bytes }
        }
    }

    package func put(_ key: String, _ payload: Payload) throws {
        let size = try payload.size()
        try perform(.put(key: key, size: size)) { reply, channel in
            try Self.expectDone(reply)
            try channel.sendBody(payload, size: size)
            try Self.expectDone(Self.reply(on: channel))
        }
    }

    package func delete(_ key: String) throws {
        try perform(.delete(key: key)) { reply, _ in try Self.expectDone(reply) }
    }

    package func prepare() throws {
        try perform(.prepare) { reply, _ in try Self.expectDone(reply) }
    }

    private func readPart(of key: String, offset: Int, count: Int) throws -> [UInt8]? {
        try perform(.read(key: key, offset: offset, count: count)) { reply, channel in
            if case .absent = reply { return nil }
            guard case .body(let size) = reply, size <= count else { throw MalformedData() }
            return try channel.receiveBody(size: size)
        }
    }

    /// Every request can safely be repeated, so one that is interrupted gets a second try on a new connection.
    private func perform<Value>(_ request: Request, _ finish: (Reply, Channel) throws -> Value) throws -> Value {
        try request.check()
        do {
            return try attempt(request, on: idle.withLock { $0.popLast() }, finish)
        } catch let error as StoreError where error.cause == .interrupted {
            return try attempt(request, on: nil, finish)
        }
    }

    /// A connection is kept only after an exchange that went well, so that none is ever out of step.
    private func attempt<Value>(_ request: Request, on kept: Channel?, _ finish: (Reply, Channel) throws -> Value)
        throws -> Value
    {
        do {
            let channel = try kept ?? connect()
            try channel.send(request.encoded)
            let value = try finish(Self.reply(on: channel), channel)
            idle.withLock { if $0.count < Self.poolLimit { $0.append(channel) } }
            return value
        } catch is MalformedData {
            throw StoreError(.other, "the device at \(address) sent a reply that does not follow the protocol")
        }
    }

    private func connect() throws -> Channel {
        for peer in peers.withLock({ $0 }) {
            let connection = try Connection(to: address, isCancelled: isCancelled)
            guard let channel = try Channel.initiate(over: connection, staticKey: staticKey, peer: peer) else {
                continue
            }
            peers.withLock { keys in keys = [peer] + keys.filter { $0 != peer } }
            try Self.expectDone(Self.reply(on: channel))
            return channel
        }
        throw StoreError(.denied, "the device at \(address) is not one that this device is paired with")
    }

    private static func reply(on channel: Channel) throws -> Reply {
        let reply = try Reply(decoding: channel.receive())
        if case .failed(let error) = reply { throw error }
        return reply
    }

    private static func expectDone(_ reply: Reply) throws {
        guard case .done = reply else { throw MalformedData() }
    }
}
