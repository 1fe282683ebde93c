/// One level of SLIP-39's secret sharing: a polynomial that has the secret at 255, and a digest of it at 254.
enum Shamir {
    struct Point: Equatable {
        let x: UInt8
        let y: SecretBytes
    }

    private static let (secretX, digestX): (UInt8, UInt8) = (255, 254)
    private static let tagSize = 4
    /// Enough for every choice among sixteen points.
    private static let mostTries = 12_870

    /// The values at 0, 1, 2…, of which any `threshold` give the secret.
    static func split(
        _ secret: SecretBytes, threshold: Int, count: Int, random: (UnsafeMutableRawBufferPointer) -> Void
    ) -> [SecretBytes] {
        guard threshold > 1 else { return Array(repeating: secret, count: count) }
        let digest = digest(of: secret, key: SecretBytes(count: secret.count - tagSize, filling: random))
        let fixed =
            (0..<threshold - 2).map { Point(x: UInt8($0), y: SecretBytes(count: secret.count, filling: random)) }
            + [Point(x: digestX, y: digest), Point(x: secretX, y: secret)]
        return (0..<count).map { value(at: UInt8($0), through: fixed) }
    }

    /// The secret that some `threshold` of the points give, with the positions of the points that disagree with those.
    /// Nil if no choice passes the digest.
    /// - Parameter points: All of one length.
    static func recover(from points: [Point], threshold: Int) -> (secret: SecretBytes, misfits: [Int])? {
        guard points.count >= threshold, let first = points.first else { return nil }
        // With no digest, nothing tells which of two values is the right one.
        guard threshold > 1 else { return points.allSatisfy { $0.y == first.y } ? (first.y, []) : nil }
        for choice in choices(of: threshold, among: points.count).prefix(mostTries) {
            let chosen = choice.map { points[$0] }
            guard Set(chosen.map(\.x)).count == threshold else { continue }
            let (secret, found) = (value(at: secretX, through: chosen), value(at: digestX, through: chosen))
            let key = found.withBytes { SecretBytes(copying: $0.dropFirst(tagSize)) }
            guard digest(of: secret, key: key) == found else { continue }
            return (secret, points.indices.filter { value(at: points[$0].x, through: chosen) != points[$0].y })
        }
        return nil
    }

    /// Every choice among the first n positions comes before any that has a later one, so that one bad point costs at
    /// most `size` tries.
    private static func choices(of size: Int, among count: Int) -> some Sequence<[Int]> {
        sequence(first: Array(0..<size)) { choice in
            let limits = choice.dropFirst() + [count]
            guard let moved = zip(choice, limits).map({ $0 + 1 < $1 }).firstIndex(of: true) else { return nil }
            return Array(0..<moved) + [choice[moved] + 1] + choice[(moved + 1)...]
        }
    }

    /// Lagrange's interpolation, through points that differ in `x`.
    private static func value(at x: UInt8, through points: [Point]) -> SecretBytes {
        SecretBytes(count: points.first?.y.count ?? 0) { sum in
            sum.initializeMemory(as: UInt8.self, repeating: 0)
            for point in points {
                var (above, below): (UInt8, UInt8) = (1, 1)
                for other in points where other.x != point.x {
                    above = GF256.product(above, x ^ other.x)
                    below = GF256.product(below, point.x ^ other.x)
                }
                let weight = GF256.product(above, GF256.inverse(below))
                point.y.withBytes { y in
                    for index in sum.indices { sum[index] ^= GF256.product(y[index], weight) }
                }
            }
        }
    }

    /// The start of the secret's HMAC, and then its key.
    private static func digest(of secret: SecretBytes, key: SecretBytes) -> SecretBytes {
        var message = secret.withBytes { Array($0) }
        defer { message.wipe() }
        return SecretBytes(count: tagSize + key.count) { digest in
            HMAC.key(for: message, under: key).bytes.withBytes { digest.copyBytes(from: $0.prefix(tagSize)) }
            key.withBytes { UnsafeMutableRawBufferPointer(rebasing: digest[tagSize...]).copyMemory(from: $0) }
        }
    }
}
