import CofferKit
import CofferStore

/// A command line, checked against the table of commands. Values stay bytes, since file names need not be text.
struct Arguments {
    private(set) var command: Command?
    /// The first word, where it names several commands and no second word has chosen one.
    private(set) var group: String?
    private(set) var operands: [FilePath] = []
    private var values: [String: [FilePath]] = [:]

    init(_ arguments: [FilePath], commands: [Command]) throws {
        var rest = arguments[...]
        while let argument = rest.popFirst() {
            let text = argument.description
            if text == "--" {
                operands += rest
                break
            } else if text == "-h" || text == "-y" || text == "help" && command == nil {
                values[text == "-y" ? Option.yes.name : Option.help.name] = []
            } else if text.hasPrefix("--") {
                try takeOption(argument, from: &rest)
            } else if let long = longForm(of: argument) {
                try takeOption(long, from: &rest)
            } else if text.hasPrefix("-"), text.count > 1, command?.takesDashedOperands != true, Double(text) == nil {
                throw misuse("there is no option \(text). Put -- before a name that begins with a dash")
            } else if command == nil
                || operands.isEmpty && commands.contains(where: { $0.name == "\(group ?? "") \(text)" })
            {
                try takeCommandWord(text, commands)
            } else {
                operands.append(argument)
            }
        }
        guard let command, !has(.help), !has(.version), !command.operandCount.contains(operands.count) else { return }
        throw misuse(
            operands.count < command.operandCount.lowerBound ? "\(command.operands) is missing" : "too many arguments")
    }

    var words: [String] { operands.map(\.description) }

    func has(_ option: Option) -> Bool { values[option.name] != nil }
    func path(_ option: Option) -> FilePath? { values[option.name]?.last }
    func text(_ option: Option) -> String? { path(option)?.description }
    func paths(_ option: Option) -> [FilePath] { values[option.name] ?? [] }
    func texts(_ option: Option) -> [String] { values[option.name]?.map(\.description) ?? [] }

    /// A whole number from 0 up.
    func count(_ option: Option) throws -> Int? {
        try text(option).map { text in
            guard let number = Int(text), number >= 0 else {
                throw misuse("--\(option.name) takes a whole number, not \"\(text)\"")
            }
            return number
        }
    }

    func misuse(_ problem: String) -> CofferError {
        let usage = command.map { "\nUsage: \($0.usage)" } ?? ""
        return CofferError(
            .invalid, "\(problem).\(usage)\nSee `coffer \((command?.name ?? group).map { $0 + " " } ?? "")--help`.")
    }

    private mutating func takeCommandWord(_ word: String, _ commands: [Command]) throws {
        let typed = (group.map { [$0] } ?? []) + [word]
        command = commands.first { $0.words == typed }
        let isGroup = commands.contains { $0.words.count > typed.count && $0.words.starts(with: typed) }
        guard command != nil || isGroup else {
            let name = typed.joined(separator: " ")
            throw misuse("there is no command \"\(name)\"\(Self.suggestion(for: name, among: commands.map(\.name)))")
        }
        group = isGroup ? word : nil
    }

    /// `-k` stands for `--threshold`, and `-k3` and `-k=3` for `--threshold=3`.
    private func longForm(of argument: FilePath) -> FilePath? {
        let start = argument.description.prefix(2)
        guard let option = command?.options.first(where: { $0.letter.map { "-\($0)" } == String(start) }) else {
            return nil
        }
        let (value, equals) = (argument.bytes.dropFirst(2), UInt8(ascii: "="))
        let joint = value.isEmpty || value.first == equals ? [] : [equals]
        return FilePath(bytes: Array("--\(option.name)".utf8) + joint + value)
    }

    private mutating func takeOption(_ argument: FilePath, from rest: inout ArraySlice<FilePath>) throws {
        let parts = argument.bytes.dropFirst(2).split(
            separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
        let name = String(decoding: parts[0], as: UTF8.self)
        let known = (command?.options ?? []) + Option.global
        guard
            let option = known.first(where: {
                $0.name == name || $0.name.replacing("favourite", with: "favorite") == name
                    || ["pin": Option.favourite.name, "unpin": Option.noFavourite.name][name] == $0.name
            })
        else {
            throw misuse(
                "there is no option --\(name)\(Self.suggestion(for: "--" + name, among: known.map { "--" + $0.name }))")
        }
        guard let valueName = option.value else {
            guard parts.count == 1 else { throw misuse("--\(name) takes no value") }
            values[option.name] = []
            return
        }
        guard let value = parts.count == 2 ? FilePath(bytes: Array(parts[1])) : rest.popFirst() else {
            throw misuse("--\(name) needs a value: --\(name) \(valueName)")
        }
        guard !value.bytes.isEmpty || option.completion != .files else { throw misuse("--\(name) cannot be empty") }
        guard option.repeats || !has(option) || Option.global.contains(where: { $0.name == name }) else {
            throw misuse("--\(name) can be given only once")
        }
        values[option.name, default: []].append(value)
    }

    private static func suggestion(for typed: String, among names: [String]) -> String {
        let scored = names.map { (name: $0, slips: Array($0).difference(from: Array(typed.prefix(40))).count) }
        guard let best = scored.min(by: { $0.slips < $1.slips }), best.slips <= 2, best.name.count > 3 else {
            return ""
        }
        return " (did you mean \(best.name)?)"
    }
}
