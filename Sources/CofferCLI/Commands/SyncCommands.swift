import CofferJSON
import CofferKit
import CofferPeers
import CofferStore
import CofferSync
import Synchronization

extension Option {
    static let listen = Option(
        "listen", "HOST:PORT", "Listen here for your other devices, such as 0.0.0.0:\(NetworkAddress.standardPort)")
    fileprivate static let watch = Option("watch", flag: "Go on syncing, until Ctrl-C or `coffer lock`")
    fileprivate static let interval = Option(
        "interval", "TIME", "With --watch: how often to look at the remotes, normally 10s")
    fileprivate static let refill = Option("refill", flag: "Fill a remote again that has been emptied")
    fileprivate static let keep = Option(
        "keep", "SIDE", "The number of the side to keep, or both", completion: .words(["1", "2", "both"]))
    fileprivate static let field = Option("field", "FIELD", "Only the conflict in this field")
}

/// Syncing, and what it brings.
extension Command {
    static let sync = Command(
        name: "sync", operands: "[REMOTE…]", summary: "Exchange changes with the remotes",
        details: """
            While the agent runs, it also syncs by itself. With --listen, this device serves the devices
            that are paired with it, and refuses all others.
            """,
        options: [.watch, .interval, .listen, .refill],
        examples: ["coffer sync", "coffer sync --watch", "coffer sync --listen 0.0.0.0"]
    ) { call in
        var options = SyncOptions()
        (options.remotes, options.refills) = (call.arguments.words, call.arguments.has(.refill))
        let interval =
            try Setting.seconds(in: call.arguments.text(.interval) ?? "10")
            ?? { throw call.arguments.misuse("--interval takes a time, such as 30s") }()
        let address = try call.arguments.text(.listen).map(NetworkAddress.init(peer:))
        let space = try call.space()
        guard address == nil, !call.arguments.has(.watch) else {
            return try call.keepSyncing(space, options, every: interval, listeningOn: address)
        }
        let report = try call.monitored { try space.sync(options, monitor: $0) }
        call.output(JSON(report)) {}
        let exit = call.console.tell(report)
        return try space.status().damage == nil ? exit : .damaged
    }

    static let conflicts = Command(
        name: "conflicts", summary: "Show both sides of what was changed on two devices at once",
        examples: ["coffer conflicts"]
    ) { call in
        let conflicts = try call.space().conflicts()
        call.output(JSON(conflicts, JSON.init)) {
            for conflict in conflicts { call.console.print(conflict.text) }
            call.console.say(
                conflicts.isEmpty
                    ? "No conflicts." : "`coffer resolve ITEM --keep 1`, `--keep 2` or `--keep both` ends one.")
        }
        return .done
    }

    static let resolve = Command(
        name: "resolve", operands: "ITEM", summary: "Keep one side of a conflict, or both",
        details: "Keeping both makes a copy of the item for the other side. Editing the field also ends its conflict.",
        options: [.keep, .field], examples: ["coffer resolve 3fa9 --keep 2", "coffer resolve lease --keep both"]
    ) { call in
        let space = try call.space()
        let (item, field) = (try space.open(space.item(named: call.arguments.words[0]).id), call.arguments.text(.field))
        var answer = call.arguments.text(.keep)
        if answer == nil, !item.conflicts.isEmpty, let terminal = Prompt() {
            let sides = try space.conflicts().filter { $0.item.id == item.id }.map(\.text).joined(separator: "\n")
            answer = try terminal.ask("\(sides)\nKeep which? Give a number, or both: ").trimmed
        }
        let choice: Conflict.Choice? =
            ["both", "all"].contains(answer?.lowercased())
            ? .all : answer.flatMap { UInt8($0) }.map { .side(Int($0) - 1) }
        guard let choice else {
            throw call.arguments.misuse("say which side to keep: --keep 1, --keep 2 or --keep both")
        }
        return call.report(try space.resolve(item.id, field: field, keeping: choice)) { "Resolved, leaving \($0)." }
    }
}

extension Conflict {
    fileprivate var text: String {
        let lines = sides.enumerated().flatMap { position, side in
            let writer = "(\((side.device ?? "another device").escaped()), \(Timestamp.text(side.time)))"
            let rows = side.value.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map {
                String($0).escaped()
            }
            return rows.count == 1
                ? ["  \(position + 1)  \(rows[0])  \(writer)"]
                : ["  \(position + 1)  \(writer)"] + rows.map { "     " + $0 }
        }
        return (["\(item.label): \(field.escaped())"] + lines).joined(separator: "\n")
    }
}

extension Invocation {
    /// Watches, listens or does both, until interrupted or locked.
    fileprivate func keepSyncing(
        _ space: Space, _ options: SyncOptions, every interval: Int, listeningOn address: NetworkAddress?
    ) throws -> Exit {
        let listener = try address.map(Listener.init(on:))
        let watches = arguments.has(.watch)
        if watches, try space.remotes().isEmpty { _ = try space.sync(options) }  // It says that there is no remote.
        if let listener {
            console.print(Remote.peerScheme + listener.reachableAddress.description)
            try console.flush()
        }
        let isFirst = Atomic(true)
        let failure = Shared<(any Error)?>(nil)
        monitored { given in
            let monitor = Monitor(onProgress: given.onProgress) { [lease] in
                given.isCancelled() || lease.value?.hasEnded == true || failure.value != nil
            }
            Threads.run(watches && listener != nil ? 2 : 1) {
                do {
                    guard let listener, isFirst.exchange(false, ordering: .relaxed) else {
                        return try watch(space, options, every: interval, monitor: monitor)
                    }
                    try space.serve(on: listener, isCancelled: monitor.isCancelled) { [console] in
                        console.say("Refused \($0), which is not paired.")
                    }
                } catch {
                    failure.value = error
                }
            }
        }
        if let error = failure.value { throw error }
        if lease.value?.hasEnded == true { console.say("Stopped, since the vault was locked.") }
        return .done
    }

    /// Says what moved, and a problem only when it is new.
    private func watch(_ space: Space, _ options: SyncOptions, every interval: Int, monitor: Monitor) throws {
        var lastProblems: [String]?
        try space.watch(options, interval: interval, settling: 1, monitor: monitor) { result in
            console.showStatus(nil)
            let report = try result.get()
            let problems = report.warnings + report.failed.map(\.reason)
            guard problems != lastProblems || report.sent + report.received > 0, !report.wasCancelled else { return }
            lastProblems = problems
            output(JSON(report)) {}
            console.tell(report)
        }
    }
}
