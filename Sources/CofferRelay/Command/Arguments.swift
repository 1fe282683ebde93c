import CofferStore

/// A command line that cannot be right, whatever the state of things.
struct WrongUsage: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}

/// What follows a command's name.
struct Arguments {
    private(set) var operands: [String] = []
    private var given: [Option: [String]] = [:]

    /// A value follows its flag as the next word, or after `=`.
    init(_ words: ArraySlice<String>, for command: Command) throws {
        var words = words
        while let word = words.popFirst() {
            guard word.hasPrefix("-") else {
                operands.append(word)
                continue
            }
            let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
            guard let option = command.options.first(where: { "--\($0.name)" == parts[0] }) else {
                throw WrongUsage("\(command.name) has no option \(parts[0])")
            }
            guard let value = parts.count == 2 ? parts[1] : words.popFirst(), !value.isEmpty, !value.hasPrefix("--")
            else {
                throw WrongUsage("--\(option.name) needs \(option.value)")
            }
            guard option.repeats || given[option] == nil else { throw WrongUsage("--\(option.name) is given twice") }
            given[option, default: []].append(value)
        }
        guard operands.count == command.operands.count else {
            throw WrongUsage(
                "\(command.name) takes \((command.operands + ["options"]).joined(separator: ", ")), and no more")
        }
    }

    subscript(option: Option) -> String? { given[option]?.first }

    func all<Value>(_ option: Option, as parse: (String) -> Value?) throws -> [Value] {
        try given[option, default: []].map { try Self.parsed($0, of: option, by: parse) }
    }

    /// For an option with a preset.
    func value<Value>(_ option: Option, as parse: (String) -> Value?) throws -> Value {
        try Self.parsed(self[option] ?? option.preset ?? "", of: option, by: parse)
    }

    func require(_ needed: Option, with option: Option) throws {
        if self[option] != nil, self[needed] == nil { throw WrongUsage("--\(option.name) needs --\(needed.name)") }
    }

    /// The short file that an option names.
    func contents(_ option: Option) throws -> [UInt8]? {
        try self[option].map { path in
            let limit = 1 << 20
            let bytes = try Disk.real.openStream(FilePath(path)).readToEnd(limit: limit)
            guard bytes.count <= limit else { throw Trouble("\(path) is too large for --\(option.name)") }
            return bytes
        }
    }

    private static func parsed<Value>(_ text: String, of option: Option, by parse: (String) -> Value?) throws -> Value {
        guard let value = parse(text) else { throw WrongUsage("the \(option.value) of --\(option.name) is malformed") }
        return value
    }
}
