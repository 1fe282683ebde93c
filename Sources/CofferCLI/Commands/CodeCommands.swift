import CofferJSON
import CofferKit
import CofferStore
import FoundationEssentials
import Glibc

extension Option {
    static let copy = Option("copy", flag: "Copy it instead, and clear the clipboard after 60 seconds or on lock")
    static let group = Option("group", "GROUP", "Put it in a group, which is a tag", repeats: true)
    static let issuer = Option("issuer", "NAME", "The service")
    static let account = Option("account", "NAME", "The account at that service")
    static let counter = Option("counter", "N", "The counter of a counter-based code")
    static let codeNote = Option("note", "TEXT", "A note, which is searched. Keep secrets out of it")
    fileprivate static let ungroup = Option("ungroup", "GROUP", "Take it out of a group", repeats: true)
    fileprivate static let onlyGroup = Option("group", "GROUP", "Only this group")
    fileprivate static let at = Option("at", "UNIX_TIME", "As at this time, instead of now")
    fileprivate static let watch = Option("watch", flag: "Count down on the terminal, until Ctrl-C or `coffer lock`")
}

/// Using sign-in codes.
extension Command {
    static let code = Command(
        name: "code", operands: "NAME…", summary: "Print a sign-in code",
        details: """
            NAME is any part of the issuer or the account, in any case, or an id. Showing a counter-based
            code never spends it: `coffer code next` does.
            """,
        options: [.copy, .at], examples: ["coffer code github", "coffer code google work --copy"]
    ) { call in
        let space = try call.space()
        return try call.give(space.code(named: call.codeName, at: call.time()), of: space)
    }

    static let codeNext = Command(
        name: "code next", operands: "NAME…", summary: "Move a counter-based code on, and print the new one",
        options: [.copy], examples: ["coffer code next bank"]
    ) { call in
        let space = try call.space()
        if call.arguments.has(.copy) { _ = try ClipboardTool.forThisDesktop() }
        let code = try space.spendCode(space.code(named: call.codeName).item.id)
        do {
            return try call.give(code, of: space)
        } catch {
            call.console.say(
                "coffer: \(CofferError(error)) The counter has moved on, and `coffer code NAME` shows the new code.")
            return .partly
        }
    }

    static let codeList = Command(
        name: "code ls", summary: "List the codes, pinned ones first", options: [.onlyGroup, .archived, .at, .watch],
        examples: ["coffer code ls", "coffer code ls --watch --group Work"]
    ) { call in
        let (arguments, console, time) = (call.arguments, call.console, try call.time())
        guard !arguments.has(.watch) || console.isTerminal && !call.wantsJSON && time == nil else {
            throw arguments.misuse("--watch is for a terminal, without --json or --at")
        }
        let space = try call.space()
        func codes() throws -> [Code] {
            try space.codes(at: time).filter { code in
                code.item.isArchived == arguments.has(.archived)
                    && arguments.text(.onlyGroup).map { code.item.tags.map(\.folded).contains($0.folded) } != false
            }
        }
        guard !arguments.has(.watch) else { return try call.countDown(codes) }
        let all = try codes()
        call.output(JSON(all, JSON.init)) {
            all.isEmpty
                ? console.say("No codes. See `coffer code add` and `coffer code import`.") : console.printTable(all)
        }
        try space.requireComplete()
        return .done
    }

    static let codeEdit = Command(
        name: "code edit", operands: "NAME…", summary: "Rename, group or pin a code, or set its counter",
        details: "`coffer rm` moves a code to the trash, like any item.",
        options: [.issuer, .account, .counter, .codeNote, .group, .ungroup, .favourite, .noFavourite],
        examples: ["coffer code edit github --pin --group Work", "coffer code edit bank --counter 42"]
    ) { call in
        let arguments = call.arguments
        var edit = CodeEdit()
        (edit.issuer, edit.account, edit.note) = (
            arguments.text(.issuer), arguments.text(.account), arguments.text(.codeNote)
        )
        (edit.counter, edit.details) = (try arguments.count(.counter), try arguments.itemEdit())
        (edit.details.addedTags, edit.details.removedTags) = (arguments.texts(.group), arguments.texts(.ungroup))
        guard edit != CodeEdit() else { throw arguments.misuse("say what to change, such as --issuer or --counter") }
        let space = try call.space()
        let code = try space.edit(code: space.code(named: call.codeName).item.id, edit)
        call.output(JSON(code)) { call.console.printTable([code]) }
        return .done
    }
}

extension Code {
    fileprivate var life: String { secondsLeft.map { "\($0) s left" } ?? "counter \(counter ?? 0)" }
}

extension Console {
    fileprivate func printTable(_ codes: [Code]) {
        let rows = codes.map { code in
            [
                code.item.id.short, "[\(code.letter)]", code.issuer + (code.item.isFavourite ? " ★" : ""), code.account,
                code.value, code.life, code.item.tags.map { "#" + $0 }.joined(separator: " "),
            ]
        }
        printTable(rows, heading: ["ID", "", "ISSUER", "ACCOUNT", "CODE", "", "GROUPS"])
    }
}

extension Invocation {
    fileprivate var codeName: String { arguments.words.joined(separator: " ") }

    fileprivate func time() throws -> Date? { try arguments.count(.at).map { Date(timeIntervalSince1970: Double($0)) } }

    fileprivate func give(_ code: Code, of space: Space) throws -> Exit {
        if arguments.has(.copy) {
            try space.noteCopy(of: [code.item.id])
            try Clipboard.copy(code.value, for: space.vault)
            console.say("Copied the code of \(code.item.title) (\(code.life)). The clipboard clears in 60 seconds.")
        }
        output(JSON(code)) {
            guard !arguments.has(.copy) else { return }
            console.print(code.value + (console.isTerminal ? console.styled("  \(code.life)", .dim) : ""))
        }
        return .done
    }

    /// On the terminal's second screen, so that no code stays in its history.
    fileprivate func countDown(_ codes: () throws -> [Code]) throws -> Exit {
        console.write(Array("\u{1b}[?1049h".utf8))
        let outcome = Result {
            try monitored { monitor in
                while !monitor.isCancelled(), lease.value?.hasEnded != true {
                    let all = try codes()
                    console.write(Array("\u{1b}[H\u{1b}[J".utf8))
                    console.printTable(all)
                    console.print(console.styled("\nCtrl-C ends this.", .dim))
                    try console.flush()
                    usleep(UInt32((1 - Date.now.timeIntervalSince1970.truncatingRemainder(dividingBy: 1)) * 1e6) + 1000)
                }
            }
        }
        console.write(Array("\u{1b}[H\u{1b}[J\u{1b}[?1049l".utf8))
        try outcome.get()
        if lease.value?.hasEnded == true { console.say("Stopped, since the vault was locked.") }
        return .done
    }
}
