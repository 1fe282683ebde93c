import CofferStore

/// Gives the files of one export names that are safe on any Linux file system, and that differ.
struct ExportNames {
    private static let longestName = 255

    /// The paths that have been given out, and for each wanted path the number to try next.
    private var used: Set<String> = []
    private var nextNumber: [String: Int] = [:]

    /// The name itself the first time, and after that the name with a number.
    mutating func next(for name: String, below prefix: String) -> String {
        let wanted = Self.safe(name)
        while true {
            let number = nextNumber[prefix + wanted, default: 1]
            nextNumber[prefix + wanted] = number + 1
            let candidate = Self.numbered(wanted, number)
            if used.insert(prefix + candidate).inserted { return candidate }
        }
    }

    mutating func start(_ name: String, at number: Int) { nextNumber[name] = number }

    /// A folder's name, with a number if something else is in its place.
    static func folder(_ name: String, isUsable: (String) throws -> Bool) rethrows -> String {
        let wanted = safe(name)
        return try (1...).lazy.map { numbered(wanted, $0) }.first(where: isUsable) ?? wanted
    }

    /// One name, whatever the text holds.
    private static func safe(_ name: String) -> String {
        let plain = String(String.UnicodeScalarView(name.unicodeScalars.map { $0 == "/" || $0 == "\0" ? "_" : $0 }))
        guard ConfinedFolder.isPlain(plain) else { return "_" + plain }
        return plain
    }

    /// Cut, if it must be, to the length that file systems allow.
    private static func numbered(_ name: String, _ number: Int) -> String {
        let parts = FileName(name)
        let ending = (number == 1 ? "" : " (\(number))") + parts.suffix
        var stem = parts.stem.unicodeScalars.prefix(longestName)
        while String(stem).utf8.count + ending.utf8.count > longestName { stem = stem.dropLast() }
        return String(stem) + ending
    }
}
