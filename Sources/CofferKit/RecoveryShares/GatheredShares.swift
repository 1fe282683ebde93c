import CofferCrypto

/// Shares on their way back to a phrase, each with the name that messages call it by.
package struct GatheredShares: Sendable {
    private var shares: [(name: String, share: Share)] = []
    private var problems: [String] = []
    /// Sixteen groups of sixteen.
    private static let mostInText = Share.most * Share.most

    /// Starts with none.
    package init() {}

    /// Takes the shares in a text: in any case, spacing or numbering, with words whole or cut to their first four
    /// letters, alone or on their sheets. `combine` tells of those that cannot be read.
    package mutating func add(_ text: String, named name: String) {
        let found = TypedShare.all(in: text)
        guard !found.isEmpty else { return leaveOut("\(name) holds no share, which is \(TypedShare.length) words.") }
        guard found.count <= Self.mostInText else { return leaveOut("\(name) holds more shares than a set can have.") }
        for (index, typed) in found.enumerated() {
            let name = found.count == 1 ? name : "share \(index + 1) in \(name) (line \(typed.line))"
            do {
                shares.append((name, try Share(words: typed.words)))
            } catch .wrongChecksum where typed.words.count != TypedShare.length {
                leaveOut("\(name) \(Self.describe(.wrongCount(typed.words.count)))")
            } catch {
                leaveOut("\(name) \(Self.describe(error))")
            }
        }
    }

    /// Notes why something that was given is of no use.
    package mutating func leaveOut(_ problem: String) { problems.append(problem) }

    /// The phrase, with a warning for each share that was left out.
    /// - Parameter password: The SLIP-39 passphrase of shares that another program made. Coffer's have none. A wrong one
    ///   cannot be noticed, and gives another phrase.
    /// - Throws: `locked`, with a line for each bad share and a last one for what is needed.
    package func combine(password: Passphrase = Passphrase("")) throws -> (phrase: RecoveryPhrase, warnings: [String]) {
        var complete: [(set: ShareSet, secret: SecretBytes, misfits: [Share])] = []
        var incomplete: [(set: ShareSet, problem: ShareSet.Problem)] = []
        for set in sets where set.secretSize == RecoveryPhrase.entropySize {
            do {
                let (secret, misfits) = try set.combine(shares.map(\.share), passphrase: password.bytes)
                complete.append((set, secret, misfits))
            } catch {
                incomplete.append((set, error))
            }
        }
        guard let (set, secret, misfits) = complete.first else {
            guard let (set, problem) = incomplete.first else {
                throw failure(problems(beside: nil), "there is no good share to combine.")
            }
            throw failure(problems(beside: set), describe(problem, of: set))
        }
        if let rival = complete.first(where: { $0.secret != secret }) {
            throw failure(
                problems,
                "two sets are complete, and give different phrases: \(names(in: set)); and from another set, "
                    + "\(names(in: rival.set)). Give one set at a time.")
        }
        let altered = shares.filter { misfits.contains($0.share) }.map {
            "\($0.name) does not fit the others: it was altered, or is from another set."
        }
        return (RecoveryPhrase(entropy: secret), problems(beside: set) + altered)
    }

    /// The set with the most shares comes first, and of equals the one that was given first.
    private var sets: [ShareSet] {
        let members = Dictionary(grouping: shares.map(\.share), by: \.set)
        let sizes = members.mapValues { Set($0.map { [$0.group, $0.member] }).count }
        return shares.map(\.share.set).withoutRepeats().sorted { sizes[$0] ?? 0 > sizes[$1] ?? 0 }
    }

    private func names(in set: ShareSet) -> String {
        shares.filter { $0.share.set == set }.map(\.name).joined(separator: ", ")
    }

    private func problems(beside set: ShareSet?) -> [String] {
        let model = shares.first { $0.share.set == set }?.name ?? "the others"
        return problems
            + shares.filter { $0.share.set != set }.map { name, share in
                share.set.secretSize == RecoveryPhrase.entropySize
                    ? "\(name) is from another set than \(model)."
                    : "\(name) is from another set: its secret has \(share.set.secretSize * 8) bits, and a phrase has 128."
            }
    }

    private func failure(_ problems: [String], _ conclusion: String) -> CofferError {
        CofferError(.locked, (problems + [conclusion]).joined(separator: "\n"))
    }

    private func describe(_ problem: ShareSet.Problem, of set: ShareSet) -> String {
        switch problem {
        case .tooFew(let missing): describe(missing: missing, from: set)
        case .contradictory:
            "shares that start alike disagree on how their set was made. Leave out one that was altered or is from "
                + "another set, and try again. Given were: \(shares.map(\.name).joined(separator: ", "))."
        case .mismatch:
            "these shares do not fit together, so one was altered or is from another set: \(names(in: set)). "
                + "One more share may tell which."
        }
    }

    private func describe(missing: Int, from set: ShareSet) -> String {
        let own = shares.filter { $0.share.set == set }
        let repeats = own.enumerated().compactMap { index, entry in
            own[..<index].first { $0.share == entry.share }.map { "\(entry.name) is the same share as \($0.name).\n" }
        }
        let needed = "\(counted(missing, "more share")) \(missing == 1 ? "is" : "are") needed"
        guard set.groupCount == 1, let threshold = own.first?.share.threshold else {
            return repeats.joined()
                + "at least \(needed): this set takes \(set.groupThreshold) of its \(set.groupCount) groups."
        }
        return repeats.joined() + "\(needed): this set takes \(threshold)."
    }

    private static func describe(_ problem: Share.Problem) -> String {
        switch problem {
        case .unknownWord(let word, let position, let nearest):
            "is mistyped: word \(position), \"\(word.prefix(20))\", is not one that a share can have. "
                + "Did you mean \(nearest.joined(separator: ", "))?"
        case .wrongCount(let count):
            "is mistyped: a share has \(TypedShare.length) words, and this has \(count)."
        case .wrongChecksum(let suspect?):
            "is mistyped: word \(suspect) seems to be wrong. Check it against the sheet."
        case .wrongChecksum(nil):
            "is mistyped: words are wrong, or in the wrong order. Check them against the sheet."
        case .malformed:
            "breaks the rules of SLIP-39, though it is typed correctly. The program that made it is at fault."
        }
    }
}
