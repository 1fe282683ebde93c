import CofferJSON
import CofferKit

extension Option {
    fileprivate static let finish = Option("finish", flag: "Only delete the old key's segments from the remotes")
    fileprivate static let unmerged = Option(
        "unmerged", flag: "With --finish: also those that this device never took in")
    fileprivate static let noFetch = Option(
        "no-fetch", flag: "Do not sync first, since a thief may have written with the old key")
    fileprivate static let keepOld = Option("keep-old", flag: "Leave the old key's segments on the remotes for now")
}

/// Shutting out an old phrase or a lost device.
extension Command {
    static let rotate = Command(
        name: "rotate", summary: "Give the space a new phrase and key",
        details: """
            The old phrase can read nothing that is written afterwards. No content is sealed or sent
            again, and the passphrase stays. Every other device must then join again.
            """,
        options: [.noFetch, .keepOld, .finish, .unmerged], examples: ["coffer rotate", "coffer rotate --finish"]
    ) { call in
        guard call.arguments.has(.finish) else { return try call.rotate(removing: nil) }
        let space = try call.space()
        let unmerged = call.arguments.has(.unmerged)
        try call.confirm(
            (unmerged ? "What only the old key's unmerged segments hold will be lost. " : "")
                + Invocation.deletionQuestion)
        try space.retireOldKeys(includingUnmerged: unmerged)
        let report = try call.monitored { try space.sync(monitor: $0) }
        call.output(JSON(report)) {}
        return call.console.tell(report)
    }

    static let deviceRemove = Command(
        name: "device rm", operands: "DEVICE", summary: "Shut a device out, by rotating the key",
        options: [.noFetch, .keepOld],
        examples: ["coffer device rm old-laptop"]
    ) { try $0.rotate(removing: $0.arguments.words[0]) }
}

extension Invocation {
    fileprivate static let deletionQuestion =
        "Delete the old key's segments from the remotes? The old phrase then recovers nothing there."

    fileprivate func rotate(removing name: String?) throws -> Exit {
        let vault = try vault()
        try vault.requireReadable()
        let passphrase = try passphrase()
        let old = try attend(vault.unlock(passphrase))
        let hasRemotes = try !old.remotes().isEmpty
        try confirm(
            "\(name.map { "Shut out \"\($0)\" and make" } ?? "Make") a new phrase? Every other device must then join again."
        )
        let question =
            "First fetch what other devices have written, purges too? Say no if a thief may have opened the space."
        if hasRemotes, !arguments.has(.noFetch), try arguments.has(.yes) || Prompt()?.agrees(to: question) == true {
            do {
                console.tell(try monitored { try old.sync(monitor: $0) })
            } catch let error as CofferError where error.code == .rotated {
                // Whoever has the old key can leave that notice, so it must not stand in the way.
                try confirm(
                    "Another device says that it has rotated the key. If that was you, use `coffer device join`. Rotate anyway?"
                )
            }
        }
        let removed = try name.map(old.device(named:))
        guard removed?.isThis != true else {
            throw CofferError(.invalid, "a device cannot remove itself. Do it from another one.")
        }
        let phrase = RecoveryPhrase.random()
        try handOver(phrase)
        let space: Space
        do {
            space = try switchingKeys(in: vault) { try vault.rotate(passphrase, to: phrase, removing: removed?.id) }
        } catch {
            // A key that has been replaced refuses all use.
            guard (try? old.status()) == nil else {
                console.say("The key is NOT rotated. Keep the old phrase: the one just shown opens nothing.")
                throw error
            }
            console.say("coffer: \(CofferError(error))")
            console.say("Keep both phrases until `coffer recovery show` has told you which is in use.")
            return .partly
        }
        console.say("The key is rotated.")
        let exit = try hasRemotes ? finishing { try sendNewKey(of: space) } : .done
        try tellWhatRemains(after: space)
        return exit == .done ? .done : .partly
    }

    private func sendNewKey(of space: Space) throws -> Exit {
        let exit = console.tell(try monitored { try space.sync(monitor: $0) })
        guard exit == .done, !arguments.has(.keepOld),
            try arguments.has(.yes) || Prompt()?.agrees(to: Self.deletionQuestion) == true
        else { return exit }
        try space.retireOldKeys()
        return console.tell(try monitored { try space.sync(monitor: $0) })
    }

    private func tellWhatRemains(after space: Space) throws {
        let (remotes, others) = (try space.remotes(), try space.devices().filter(\.mustJoinAgain).map(\.name))
        let shared = remotes.filter { !$0.isPeer && !$0.isRelay }.map(\.name).joined(separator: ", ")
        let unmoved = try space.syncStatus().remotes.filter { $0.isRelay && $0.lastSync == nil }.map(\.name)
        let otherRelays = try space.otherRelays()
        let exposed = [
            unmoved.isEmpty
                ? nil
                : "the account on \(unmoved.joined(separator: ", ")), which the old key can use until `coffer sync` gets through.",
            otherRelays.isEmpty
                ? nil
                : "the account and inbox on \(otherRelays.joined(separator: ", ")), until a device with the new key syncs there.",
            remotes.contains(where: \.isRelay)
                ? "any links that are out, whoever made them: see `coffer link ls`." : nil,
            "everything that was in the space until now, to whoever had the old phrase or a device. Renew any sign-in code secret or password among it.",
            others.isEmpty
                ? nil : "whatever another device syncs before it has heard of this, which is still under the old key.",
            "files that other machines still seal to the old drop key. `coffer drop --key` gives the new one.",
            "old backup files and backup remotes, which the old phrase still opens.",
            shared.isEmpty
                ? nil
                : "the credentials or folder sharing of \(shared). With them a lost device can still delete files: change them, then `coffer remote login`.",
            try space.syncStatus().hasOldSegments && remotes.contains { !$0.isPeer }
                ? "the old key's segments on the remotes, until `coffer rotate --finish`." : nil,
        ]
        let steps = [
            "print a new recovery sheet with `coffer recovery show`, and keep the old one only for old backups.",
            others.isEmpty
                ? nil
                : "run `coffer device pair` here, and `coffer device join` on: \(others.joined(separator: ", ")).",
        ]
        for (heading, lines) in [("Still exposed:", exposed), ("To do:", steps)] {
            console.say(([heading] + lines.compactMap { $0 }).joined(separator: "\n  - "))
        }
    }

    /// An agent that holds the old key is ended first, and one with the new key takes its place.
    func switchingKeys(in vault: Vault, _ change: () throws -> Space) throws -> Space {
        let hadAgent = try Agent(for: vault).lock()
        let space = try attend(change())
        if hadAgent { _ = try startAgent(holding: space, idle: nil) }
        return space
    }
}
