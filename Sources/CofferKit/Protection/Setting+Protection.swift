import CofferStore

/// The settings of protection.
extension Setting {
    static let protectedTypes = Setting(
        name: "protect.types", summary: "The types whose items are protected, with commas between them, or none",
        standard: "bank,id,medical,tax", loosens: { !list($1).isSuperset(of: list($0)) },
        spell: { typed in
            guard typed.count <= 4096, !typed.isEmpty else { return nil }
            return list(typed.folded).isEmpty ? "none" : list(typed.folded).sorted().joined(separator: ",")
        })

    package static let protectedTime = duration(
        "protect.time", "How long protected items stay open after the passphrase", "1m", isLooserIfLonger: true)

    package static let mode = Setting(
        name: "device.mode", summary: "How careful this device is: home, away, travel or maximum", standard: "home",
        loosens: { Mode($1) ?? .maximum < Mode($0) ?? .maximum },
        spell: { Mode($0)?.description })

    /// A new service is another way in, and none is one factor fewer, so any change loosens.
    static let pamService = Setting(
        name: "device.pam",
        summary: "A PAM service that can answer instead of the passphrase: its name or file, or none",
        standard: "none", loosens: { $0 != $1 },
        spell: { typed in
            typed.count < 1024 && (typed.hasPrefix("/") || ConfinedFolder.isPlain(typed)) && !typed.contains("\0")
                ? typed : nil
        })

    /// Fewer networks could shut the user out, so any change counts as loosening.
    static let networks = Setting(
        name: "device.networks",
        summary: "The only networks on which the space opens: routers' hardware addresses, here, or any",
        standard: "any", loosens: { $0 != $1 },
        spell: { typed in
            let names = list(typed.lowercased().replacing("-", with: ":").replacing(" ", with: ","))
            guard !names.isEmpty, names != ["any"] else {
                return ["any", "none"].contains(typed.lowercased()) ? "any" : nil
            }
            let areAddresses = names.subtracting(["here"]).allSatisfy { name in
                name.utf8.count == 17
                    && name.split(separator: ":").map { [UInt8](hex: $0.utf8)?.count } == Array(repeating: 1, count: 6)
            }
            return areAddresses && names.count <= 100 ? names.sorted().joined(separator: ",") : nil
        })

    static let camera = Setting(
        name: "device.camera",
        summary: "A command that writes a picture to its output after a wrong passphrase, or none",
        standard: "none", loosens: { $0 != $1 },
        spell: { (1...2048).contains($0.utf8.count) && !$0.contains("\0") ? $0 : nil })

    static let audit = Setting(
        name: "device.audit", summary: "Whether this device keeps an audit log: on or off", standard: "on",
        loosens: turnsOff, spell: onOrOff)

    static func list(_ text: String) -> Set<String> {
        Set(text.split(separator: ",").map { String($0).trimmed }).subtracting(["", "none"])
    }
}
