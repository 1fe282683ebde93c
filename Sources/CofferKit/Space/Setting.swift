import CofferReader

/// A setting. Those whose names begin with `device.` stay on one device, and the others sync with the space.
public struct Setting: Sendable {
    /// The name by which it is set.
    public let name: String
    /// What it does, in one line.
    public let summary: String
    /// Its value until the user sets one.
    public let standard: String
    /// Whether a change from one value to another takes protection away, and so needs the passphrase again.
    var loosens: @Sendable (_ old: String, _ new: String) -> Bool = { _, _ in false }
    /// Gives a typed value's one spelling, or nil if it is not allowed.
    let spell: @Sendable (String) -> String?

    /// Every setting that this build knows.
    public static let all =
        [
            cover, theme, audit, autoSync, camera, mode, deviceName, networks, pamService, sizeCap, exportStrip, filing,
            idleTime,
            ocrLanguages, protectedTime, protectedTypes, pageTime, trashDays,
        ] + budgets

    static let onOrOff: @Sendable (String) -> String? = { FieldValue.boolean($0).map { $0 ? "on" : "off" } }
    static let turnsOff: @Sendable (String, String) -> Bool = { $0 == "on" && $1 == "off" }

    package static let autoSync = Setting(
        name: "device.auto-sync", summary: "Whether the agent syncs by itself: on or off", standard: "on",
        spell: onOrOff)

    static let filing = Setting(
        name: "filing.auto", summary: "Whether new documents get a type, dates, tags and a folder: on or off",
        standard: "on", loosens: turnsOff,
        spell: onOrOff)

    package static let deviceName = Setting(
        name: "device.name", summary: "What other devices call this one", standard: "the host's name"
    ) {
        try? Label.name($0, of: "name")
    }

    package static let sizeCap = Setting(
        name: "device.size-cap", summary: "How much content to keep here, leaving the rest to remotes: 20GB, or none",
        standard: "none"
    ) { ["none", "off"].contains($0.lowercased()) ? "none" : bytes(in: $0) == nil ? nil : $0 }

    /// Reads `500000`, `1.5GB` or `20 GiB`.
    package static func bytes(in typed: String) -> Int? {
        let digits = typed.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
        let unit = String(typed[digits.endIndex...]).trimmed.lowercased()
        let power = ["", "k", "m", "g", "t"].firstIndex { [$0, $0 + "b", $0 + "ib"].contains(unit) }
        guard let power, let number = Double(digits), number < 1e12 else { return nil }
        return Int(
            exactly: (0..<power).reduce(number) { size, _ in size * (unit.contains("i") ? 1024 : 1000) }.rounded())
    }

    var isLocal: Bool { name.hasPrefix("device.") }

    package static let idleTime = duration(
        "lock.idle", "How long the agent stays unlocked without use", "15m", isLooserIfLonger: true)
    package static let pageTime = duration(
        "read.page-time", "How long reading one page may take", "\(ReadingLimits.secondsPerPage)s")

    package static let ocrLanguages = Setting(
        name: "ocr.languages", summary: "The languages of scans, as Tesseract names them: eng+deu", standard: "eng"
    ) { typed in
        let names = typed.split { "+, ".contains($0) }
        let isPlain = names.joined().allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
        return isPlain && (1...16).contains(names.count) && typed.count < 200 ? names.joined(separator: "+") : nil
    }

    /// The names in a value of `ocrLanguages`.
    package static func languages(in value: String) -> [String] { value.split(separator: "+").map(String.init) }

    static let trashDays = Setting(name: "trash.days", summary: "How many days the trash keeps an item", standard: "30")
    {
        Int($0).flatMap { (1...36_500).contains($0) ? String($0) : nil }
    }

    static func duration(_ name: String, _ summary: String, _ standard: String, isLooserIfLonger: Bool = false)
        -> Setting
    {
        Setting(
            name: name, summary: "\(summary): 90s, 15m, 2h", standard: standard,
            loosens: { isLooserIfLonger && seconds(in: $1) ?? 0 > seconds(in: $0) ?? 0 },
            spell: { typed in
                seconds(in: typed).map { $0 % 3600 == 0 ? "\($0 / 3600)h" : $0 % 60 == 0 ? "\($0 / 60)m" : "\($0)s" }
            })
    }

    /// Reads `90`, `90s`, `15m`, `2h` or `7d`, from a second to a year.
    package static func seconds(in typed: String) -> Int? {
        let digits = typed.prefix(while: \.isNumber)
        let units = ["": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400]
        guard digits.count <= 9, let count = Int(digits),
            let unit = units[String(typed[digits.endIndex...]).trimmed.lowercased()]
        else { return nil }
        return (1...366 * 86_400).contains(count * unit) ? count * unit : nil
    }

    package static func named(_ name: String) throws -> Setting {
        guard let setting = all.first(where: { $0.name == name }) else {
            throw CofferError(
                .invalid, "there is no setting \"\(name)\". There are: \(all.map(\.name).joined(separator: ", ")).")
        }
        return setting
    }

    var field: Field { Field.settings[name] }

    package func checked(_ typed: String) throws -> String {
        guard let value = spell(typed.trimmed) else {
            throw CofferError(.invalid, "\"\(typed)\" is not a value for \(name). \(summary).")
        }
        return value
    }

    func value(in space: Entry) -> String { space.text(field).flatMap(spell) ?? standard }

    /// Of values that were set on two devices at once, each counts.
    func isLoosened(from old: Entry, to new: Entry) -> Bool {
        let before = old.facts.filter { $0.field == field.name }.map { spell($0.text) ?? standard }
        return (before.isEmpty ? [standard] : before).contains { loosens($0, value(in: new)) }
    }

    /// A count, or a length of time in seconds.
    func number(in space: Entry) -> Int { Self.seconds(in: value(in: space)) ?? 1 }
}
