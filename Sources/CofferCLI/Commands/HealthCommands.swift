import CofferJSON
import CofferKit

extension Option {
    fileprivate static let repair = Option("repair", flag: "Mend what can be mended")
    fileprivate static let remote = Option("remote", "NAME", "Read this remote through, instead of the vault")
    fileprivate static let giveUp = Option(
        "give-up", flag: "With --repair: go on without segments that are lost for good")
}

/// How the vault and the machine are doing.
extension Command {
    static let status = Command(
        name: "status", summary: "Say whether the vault is unlocked, and what it holds",
        details: "It never asks for the passphrase. On a locked vault it exits with 3.",
        examples: ["coffer status", "coffer status --json"]
    ) { call in
        let vault = try call.vault()
        guard let space = try call.spaceWithoutAsking() else {
            call.output(["vault": JSON(vault.path), "locked": JSON(true)]) {
                call.console.printTable([["Vault", vault.path], ["State", "locked: run `coffer unlock`"]])
            }
            return .locked
        }
        let (status, hasAgent) = (try space.status(), try Agent(for: vault).isUnlocked())
        let (sync, devices, mode) = (try space.syncStatus(), try space.devices(), try space.mode())
        let kinds = Dictionary(uniqueKeysWithValues: status.kinds.map { ($0.rawValue, $1) })
        call.output(JSON(status, sync, devices: devices, mode: mode, of: vault, adding: [("agent", JSON(hasAgent))])) {
            let byKind = kinds.sorted { $0.key < $1.key }.map { counted($1, $0) }.joined(separator: ", ")
            let syncRows = sync.rows + devices.map { ["Device", "\($0.name): \($0.summary)"] }
            let notes = [
                (status.unread, "Unread", "`coffer read` tries them"), (status.trashed, "Trash", "`coffer ls --trash`"),
                (status.conflicts, "Conflicts", "`coffer conflicts`"),
                (status.awaited, "Awaited", "segments that have not arrived; `coffer sync` fetches them"),
            ]
            call.console.printTable(
                [
                    ["Vault", vault.path], ["State", hasAgent ? "unlocked" : "opened with the passphrase; no agent"],
                    ["Items", status.items == 0 ? "none" : "\(status.items) (\(byKind))"],
                    ["Size", byteCount(status.size)], ["Mode", mode.description],
                ] + notes.filter { $0.0 > 0 }.map { [$1, "\($0) (\($2))"] } + syncRows)
        }
        return status.damage == nil ? .done : .damaged
    }

    static let verify = Command(
        name: "verify", summary: "Read and check every stored byte",
        details: """
            Names each item that damage affects, and exits with 4 if there is any. A repair never
            writes over a damaged file. It fetches what is damaged here from the remotes,
            and with --remote also sends what is damaged there.
            """,
        options: [.remote, .repair, .giveUp],
        filesDrops: false, examples: ["coffer verify", "coffer verify --repair", "coffer verify --remote usb --repair"]
    ) { call in
        let (repairs, givesUp) = (call.arguments.has(.repair), call.arguments.has(.giveUp))
        guard repairs || !givesUp else { throw call.arguments.misuse("--give-up goes with --repair") }
        let space = try call.space()
        if givesUp { try call.confirm("Whatever only a lost segment described will be gone for good. Go on?") }
        let report = try call.monitored { monitor in
            if let remote = call.arguments.text(.remote) {
                return try space.verify(remote: remote, repairing: repairs, monitor: monitor)
            }
            return try repairs
                ? space.repair(givingUpLostSegments: givesUp, monitor: monitor) : space.verify(monitor: monitor)
        }
        if report.itemsElsewhere > 0 {
            call.console.say(
                "\(counted(report.itemsElsewhere, "item")) could not be checked here, being on a remote: see --remote.")
        }
        call.output(JSON(report)) {
            for line in report.repairs + report.problems.map({ "Damaged: \($0.description)" }) {
                call.console.print(line.escaped())
            }
            let verdict = report.problems.isEmpty ? "all is well" : counted(report.problems.count, "problem")
            call.console.print("Checked \(counted(report.items, "item")), \(byteCount(report.bytes)): \(verdict).")
        }
        return report.problems.isEmpty ? .done : .damaged
    }

    static let doctor = Command(
        name: "doctor", summary: "Check the vault's folder and this machine",
        details: """
            It names whatever is missing, and the command that installs it. What only one feature needs is
            called optional, and does not change the exit code. It needs no passphrase, changes no item and
            shows no content, so its report can go into a bug report.
            """,
        examples: ["coffer doctor"]
    ) { call in
        let vault = try call.vault()
        var findings = vault.diagnose()
        var languages: String?
        do {
            if !findings.contains(where: { [.missing, .damaged].contains($0.level) }) {
                languages = try Agent(for: vault).space()?.space.settings()[Setting.ocrLanguages.name]
            }
        } catch {
            // The error itself may name an item.
            findings.append(Finding(check: "settings", level: .warning, detail: "not read: `coffer config` says why"))
        }
        findings += vault.diagnoseWorker(reading: languages) + Finding.ofThisMachine
        let checks = JSON(findings) {
            ["check": JSON($0.check), "level": JSON($0.level.rawValue), "detail": JSON($0.detail)]
        }
        call.output(["version": JSON(Program.version), "checks": checks]) {
            call.console.printTable(
                [["ok", "coffer", Program.version]] + findings.map { [$0.level.rawValue, $0.check, $0.detail] })
        }
        let levels = findings.map(\.level)
        return levels.contains(.damaged) ? .damaged : levels.contains(.missing) ? .failed : .done
    }
}
