import CofferJSON
import CofferKit

extension Option {
    fileprivate static let last = Option("limit", "N", "Show the last N; 0 shows all. On a terminal it is 50")
    fileprivate static let event = Option("event", "NAME", "Only this event, such as export", repeats: true)
    fileprivate static let to = Option("to", "DIR", "The folder to write to, which is new or empty", completion: .files)
    fileprivate static let before = Option("before", "DATE", "Drop what is from before this day or time")
}

/// This device's audit log.
extension Command {
    static let auditCommands = [auditLog, auditVerify, auditExport, auditPrune]

    private static let auditLog = Command(
        name: "audit log", summary: "List what has been done with the space on this device",
        options: [.last, .event], examples: ["coffer audit log", "coffer audit log --event export --event share"]
    ) { call in
        let limit = try call.arguments.count(.last) ?? (call.console.isTerminal && !call.wantsJSON ? 50 : 0)
        let (events, space) = (call.arguments.texts(.event), try call.space())
        let entries = Array(
            try space.auditEntries().filter { events.isEmpty || events.contains($0.event) }.suffix(
                limit == 0 ? .max : limit))
        call.output(JSON(entries, JSON.init)) {
            let rows = entries.map { entry in
                let items =
                    entry.items.prefix(4).map(\.short)
                    + (entry.items.count > 4 ? ["and \(entry.items.count - 4) more"] : [])
                let details = entry.details.sorted { $0.key < $1.key }.map { "\($0)=\($1.prefix(24))" }
                return [
                    "\(entry.number)", Timestamp.text(entry.time), entry.event,
                    (items + details).joined(separator: " "),
                ]
            }
            call.console.printTable(rows, heading: ["N", "TIME", "EVENT", ""])
        }
        return call.tellBreak(in: try space.verifyAudit())
    }

    private static let auditVerify = Command(
        name: "audit verify", summary: "Check the audit log's chain and signatures",
        details: "It names the first broken entry, and then exits with 4.", examples: ["coffer audit verify"]
    ) { try $0.report($0.space().verifyAudit()) }

    private static let auditExport = Command(
        name: "audit export", summary: "Write the audit log for someone else to check with openssl",
        details: "`sh DIR/verify.sh` checks it. It shows ids, times and hashes, and no content.",
        options: [.to], examples: ["coffer audit export --to ~/audit"]
    ) { call in
        guard let folder = call.arguments.text(.to) else { throw call.arguments.misuse("say where to, with --to DIR") }
        let exit = call.report(try call.space().exportAudit(to: folder))
        call.console.say("Written. Anyone can check it with: sh \(folder)/verify.sh")
        return exit
    }

    private static let auditPrune = Command(
        name: "audit prune", summary: "Drop old audit entries, leaving a signed checkpoint",
        details: "Entries go a batch at a time, so a few older ones may stay. It asks for the passphrase again.",
        options: [.before], examples: ["coffer audit prune --before 2025-01-01"]
    ) { call in
        guard let time = try call.arguments.text(.before).map(moment) else {
            throw call.arguments.misuse("say up to when, with --before DATE")
        }
        let count = try call.space().pruneAudit(before: time)
        call.output(["pruned": JSON(count)]) { call.console.say("Entries pruned: \(count).") }
        return .done
    }
}

extension Invocation {
    fileprivate func report(_ report: AuditReport) -> Exit {
        output(JSON(report)) {
            let counts = [("Pruned", report.pruned), ("Not yet signed", report.unsigned)].filter { $1 > 0 }
            console.printTable(
                [["Entries", "\(report.entries), \(report.problem == nil ? "all whole" : "broken")"]]
                    + counts.map { [$0, "\($1)"] } + report.keys.map { ["Signed by", $0] }
                    + report.witnesses.sorted { $0.key < $1.key }.map {
                        ["Countersigned by", "\($0), up to entry \($1)"]
                    })
        }
        return tellBreak(in: report)
    }

    fileprivate func tellBreak(in report: AuditReport) -> Exit {
        guard let entry = report.brokenEntry, let problem = report.problem else { return .done }
        console.say("coffer: the audit log is broken at entry \(entry): \(problem).")
        return .damaged
    }
}
