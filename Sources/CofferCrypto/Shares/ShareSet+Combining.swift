extension ShareSet {
    package enum Problem: Error, Equatable {
        /// At least this many more shares are needed.
        case tooFew(missing: Int)
        /// Shares with one identifier state different thresholds or settings. Leaving some out is not safe: a share
        /// that claims a threshold of 1 has no digest, and would give any secret that its maker chose.
        case contradictory
        /// There are enough, but they do not fit together.
        case mismatch
    }

    /// The secret, from those of `shares` that have this set's identifier. There may be more than are needed, and
    /// repeats.
    /// - Returns: Also the shares that do not fit those which gave it.
    package func combine(_ shares: [Share], passphrase: SecretBytes) throws(Problem)
        -> (secret: SecretBytes, misfits: [Share])
    {
        let groups = try groups(among: shares)
        // A group with no share yet lacks one at least.
        let lacking =
            groups.map { max(0, $0.threshold - $0.members.count) }
            + repeatElement(1, count: max(0, groupCount - groups.count))
        let missing = lacking.sorted().prefix(groupThreshold).reduce(0, +)
        guard missing == 0 else { throw .tooFew(missing: missing) }

        var (points, sources, misfits): ([Shamir.Point], [[Share]], [Share]) = ([], [], [])
        for (index, threshold, members) in groups where members.count >= threshold {
            let values = members.map { Shamir.Point(x: UInt8($0.member), y: $0.value) }
            guard let (secret, strays) = Shamir.recover(from: values, threshold: threshold) else {
                misfits += members
                continue
            }
            points.append(Shamir.Point(x: UInt8(index), y: secret))
            sources.append(members)
            misfits += strays.map { members[$0] }
        }
        guard let (encrypted, strays) = Shamir.recover(from: points, threshold: groupThreshold) else { throw .mismatch }
        misfits += strays.flatMap { sources[$0] }
        return (ShareCipher(set: self, passphrase: passphrase).decrypt(encrypted), misfits)
    }

    private func groups(among shares: [Share]) throws(Problem) -> [(index: Int, threshold: Int, members: [Share])] {
        var groups: [(index: Int, threshold: Int, members: [Share])] = []
        for share in shares where share.set.identifier == identifier {
            guard share.set == self else { throw .contradictory }
            guard let position = groups.firstIndex(where: { $0.index == share.group }) else {
                groups.append((share.group, share.threshold, [share]))
                continue
            }
            guard groups[position].threshold == share.threshold else { throw .contradictory }
            if !groups[position].members.contains(share) { groups[position].members.append(share) }
        }
        return groups
    }
}
