import CofferCrypto
import CofferStore

@testable import CofferPeers

/// One message of a Noise session, in place of the right one. Or what a peer says once it has a session.
///
/// The first byte chooses the message. All keys are fixed, so the right messages are the same in every run.
enum NoiseTarget: FuzzTarget {
    static let name = "noise"
    static let sources = ["CofferPeers/Protocol"]
    static let longest = 512

    /// A side that waits for a message, and the right one.
    private struct Turn {
        let handshake: NoiseHandshake
        let message: [UInt8]
    }

    private static let payload = Array("payload".utf8)
    private static let turns = Result { try session(.xk) + session(.ixPsk0) }

    private static func session(_ pattern: NoiseHandshake.Pattern) throws -> [Turn] {
        var sides = [true, false].map {
            NoiseHandshake(
                pattern, isInitiator: $0, prologue: Channel.prologue, staticKey: .fixed("static \($0)"),
                remoteStatic: X25519.publicKey(of: .fixed("static false")), presharedKey: .fixed("shared"),
                ephemeral: .fixed("ephemeral \($0)"))
        }
        var turns: [Turn] = []
        while sides[0].split() == nil {
            turns.append(Turn(handshake: sides[1], message: try sides[0].write(payload)))
            _ = try sides[1].read(turns[turns.count - 1].message)
            sides.reverse()
        }
        var sending = sides[0].split()?.sending
        return turns + [Turn(handshake: sides[1], message: try sending?.seal(payload) ?? [])]
    }

    static func madeSeeds() throws -> [[UInt8]] {
        let turns = try turns.get()
        let requests: [Request] = [
            .list(folder: "packs/"), .read(key: "a/b", offset: 1, count: 2), .put(key: "a", size: 9), .delete(key: "a"),
            .prepare,
        ]
        let replies: [Reply] = [.absent, .body(size: 300), .failed(StoreError(.full, "it is full"))]
        let said =
            try requests.map(\.encoded) + replies.map(\.encoded) + [
                Listing.encode([ListedObject(key: "a", size: 1, stamp: "b")])
            ]
        return turns.enumerated().map { [UInt8($0)] + $1.message } + said.map { [UInt8(turns.count)] + $0 }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        guard let turn = input.choice(among: try turns.get() + [nil]) else { return try understands(input.rest) }
        var (handshake, read) = (turn.handshake, [UInt8]?.none)
        if var cipher = handshake.split()?.receiving {
            read = try? cipher.open(input.rest)
            try check((try? cipher.open(turn.message)) == (read == nil ? payload : nil), "a message opens exactly once")
        } else {
            read = try? handshake.read(input.rest)
            if read == nil {
                try check(handshake.remoteStatic == turn.handshake.remoteStatic, "a refused message proves no key")
                try check(
                    (try? handshake.read(turn.message)) == nil && handshake.split() == nil, "a failure ends a handshake"
                )
            }
        }
        try check(read == (input.rest == turn.message ? payload : nil), "only the right message is taken")
        return read != nil
    }

    private static func understands(_ message: [UInt8]) throws -> Bool {
        let (request, reply, listing) = (
            try? Request(decoding: message), try? Reply(decoding: message), try? Listing.decode(message)
        )
        if let request, (try? request.check()) != nil {
            try check(request.encoded == message, "a request has one encoding")
            if case .put(let key, _) = request {
                let names = Array(key.utf8).split(separator: 0x2f, omittingEmptySubsequences: false)
                try check(
                    !names.contains { $0.isEmpty || $0 == [0x2e, 0x2e] || $0.contains(0) },
                    "no key leads outside a store")
            }
        }
        if case .failed(let error) = reply {
            try check(error.description.utf8.allSatisfy { $0 >= 0x20 }, "a peer's words cannot steer a terminal")
        }
        if let listing { try check(Listing.encode(listing) == message, "a listing has one encoding") }
        return request != nil || reply != nil || listing != nil
    }
}
