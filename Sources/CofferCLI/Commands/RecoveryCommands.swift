import CofferJSON
import CofferKit
import FoundationEssentials

extension Option {
    fileprivate static let newDeviceKey = Option("new-device-key", flag: "Replace a lost device secret or vault.json")
    fileprivate static let asOf = Option(
        "as-of", "DATE", "With --from a backup remote: copy it as it was before this day or time")
}

/// Getting back in with the twelve words.
extension Command {
    static let recover = Command(
        name: "recover", summary: "Set a new passphrase, or get a space back, with the twelve words",
        details: """
            The words may be in any case, numbered, or cut to their first four letters. With --from, the
            space comes from a remote or a backup file, and a remote is kept for syncing. In a vault that
            has another space it is a hidden one. Any duress passphrase of the space must be set again.
            """,
        options: [
            .phraseFile, .newPassphraseFile, .from, .credentialsFile, .sizeCap, .asOf, .newDeviceKey, .memory, .passes,
        ],
        examples: [
            "coffer recover", "coffer recover --from ~/Dropbox/Coffer",
            "coffer recover --from coffer.backup --phrase-file words.txt",
            "coffer recover --from /media/usb/coffer --as-of 2024-07-01 --vault ~/july",
        ]
    ) { call in
        let limit = try call.arguments.text(.asOf).map(moment)
        guard let source = try call.arguments.text(.from).map(call.remote(at:)) else {
            guard limit == nil else { throw call.arguments.misuse("--as-of goes with --from, and an empty --vault") }
            return try call.recoverInPlace()
        }
        return try limit.map { try call.recover(from: source, asOf: $0) } ?? call.recover(from: source)
    }

    static let recoveryShow = Command(
        name: "recovery show", summary: "Print the recovery sheet: the phrase, and where the copies are",
        details: "It asks for the passphrase even when the vault is unlocked. It holds no credential.",
        examples: ["coffer recovery show", "coffer recovery show | lp"]
    ) { call in
        let vault = try call.vault()
        try vault.requireReadable()
        let (space, phrase) = try vault.unlockWithPhrase(call.passphrase())
        let remotes = try space.remotes().filter { !$0.isPeer }
        let list = JSON(remotes) { JSON($0, needs: $0.needs) }
        call.output(["phrase": JSON(phrase.words.joined(separator: " ")), "remotes": list]) {
            let words = phrase.words.numbered.map { "  " + $0 }
            let places = remotes.map {
                "  \($0.name)\($0.isBackup ? " (backup)" : ""): \($0.location)\n    You need \($0.needs)."
            }
            let sheet =
                [
                    "Coffer recovery sheet, \(Timestamp.day(Date()))", "",
                    "Whoever has these words and a copy can read everything.", "",
                ] + words
                + [
                    "",
                    places.isEmpty
                        ? "There is no remote. The words are of no use without a copy of the vault or a backup file."
                        : "Copies:",
                ] + places
                + ["", "To get everything back: coffer recover --from LOCATION"]
            call.console.print(sheet.joined(separator: "\n").escaped(keepingLayout: true))
        }
        return .done
    }

}

extension Invocation {
    fileprivate func recoverInPlace() throws -> Exit {
        let vault = try vault()
        let (phrase, newDeviceKey) = (try phrase(), arguments.has(.newDeviceKey))
        try vault.requireSpace(of: phrase)
        if newDeviceKey {
            let warning =
                "A new device key ends every passphrase of this vault: any other space then needs its own phrase."
            console.say("Warning: \(warning) A key that is intact is kept.")
            if Prompt() != nil { try confirm("Go on?") }
        }
        let space = try attend(
            try vault.recover(
                phrase: phrase, newPassphrase: newPassphrase(orCurrentFile: true), newDeviceKey: newDeviceKey))
        let status = try space.status()
        output(["recovered": JSON(true), "items": JSON(status.items)]) {}
        console.say(
            "The new passphrase is set, and opens \(counted(status.items, "item")). If the space had a duress passphrase, set it again."
        )
        try space.requireComplete()
        return status.awaited == 0 ? .done : .partly
    }

    fileprivate func recover(from source: Remote) throws -> Exit {
        let (vault, cap) = (try vault(), try arguments.text(.sizeCap).map(Setting.sizeCap.checked))
        let phrase = try phrase()
        if let time = try vault.requireSpace(of: phrase, at: source) {
            console.say(
                "Warning: this phrase was replaced on \(Timestamp.text(time)), so it gives the space only as it was then."
            )
        }
        let passphrase = try newPassphrase(orCurrentFile: true)
        return try monitored { monitor in
            let space = try attend(
                try vault.recover(
                    phrase: phrase, from: source, newPassphrase: passphrase, cost: cost(from: .standard) ?? .standard,
                    monitor: monitor))
            return try finishing(in: space, sizeCap: cap) {
                try tellOfRecovery(of: space, space.receive(monitor: monitor))
            }
        }
    }

    private func tellOfRecovery(of space: Space, _ report: SyncReport) throws -> Exit {
        let (items, newest) = (try space.status().items, try space.newestWrite().map(Timestamp.text))
        output(
            JSON(report, adding: [("recovered", JSON(true)), ("items", JSON(items)), ("newest_write", JSON(newest))])
        ) {
            console.print(
                "Recovered \(counted(items, "item")). The newest write found is from \(newest ?? "no known time").")
        }
        console.say(
            "If you wrote later than \(newest ?? "that"), this copy is out of date or was rolled back: try another.")
        return console.tell(report) == .done && report.awaited == 0 ? .done : .partly
    }

    fileprivate func recover(from source: Remote, asOf limit: Date) throws -> Exit {
        let vault = try vault()
        try vault.requireRoomForNewVault()
        let (phrase, newPhrase) = (try phrase(), RecoveryPhrase.random())
        try vault.requireSpace(of: phrase, at: source)
        let time = Timestamp.text(try vault.checkpointTime(of: phrase, at: source, before: limit))
        let passphrase = try newPassphrase(orCurrentFile: true)
        console.say("The checkpoint of \(time) becomes a new space, with a phrase of its own.")
        try handOver(newPhrase, with: [("checkpoint", JSON(time))])
        let report = try monitored { monitor in
            try attend(
                vault.recover(
                    phrase: phrase, from: source, asOf: limit, newPhrase: newPhrase, passphrase: passphrase,
                    cost: cost(from: .standard) ?? .standard, monitor: monitor)
            )
            .verify(monitor: monitor)
        }
        for problem in report.problems { console.say("Damaged: \(problem.description)") }
        console.say("Recovered \(counted(report.items, "item")).")
        return report.problems.isEmpty ? .done : .damaged
    }
}
