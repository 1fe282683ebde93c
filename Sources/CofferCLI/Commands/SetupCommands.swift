import CofferJSON
import CofferKit
import CofferMessages

/// Settings and shell set-up.
extension Command {
    static let config = Command(
        name: "config", operands: "[get|set|unset] [NAME] [VALUE]", summary: "Show or change settings",
        details: "Settings:\n"
            + Setting.all.map { "  \($0.name) (\($0.standard))\n      \($0.summary)" }.joined(separator: "\n"),
        completion: .words(["get", "set", "unset"] + Setting.all.map(\.name)),
        examples: ["coffer config", "coffer config set ocr.languages eng+deu", "coffer config unset lock.idle"]
    ) { call in
        var words = call.arguments.words
        let verb = ["get", "set", "unset", "ls", "list"].contains(words.first) ? words.removeFirst() : nil
        let expected = ["get": 1...1, "set": 2...2, "unset": 1...1][verb] ?? (verb == nil ? 0...2 : 0...0)
        guard expected.contains(words.count) else {
            throw call.arguments.misuse("give a setting's name and, to set it, a value")
        }
        let setting = try words.first.map(Setting.named)
        let value = try words.dropFirst().first.flatMap { try setting?.checked($0) }
        let space = try call.space()
        if let setting, value != nil || verb == "unset" { try space.set(setting.name, to: value) }
        if setting?.name == Setting.ocrLanguages.name, let value {
            call.warnOfMissing(languages: value, in: space.vault)
        }
        let settings = try space.settings().filter { setting == nil || $0.key == setting?.name }
        call.output(JSON(settings) { JSON($0) }) {
            guard let setting else {
                return call.console.printTable(Setting.all.map { [$0.name, settings[$0.name] ?? "", $0.summary] })
            }
            call.console.print(settings[setting.name] ?? "")
        }
        return .done
    }

    static let completions = Command(
        name: "completions", operands: "SHELL", summary: "Print a completion script for bash, zsh or fish",
        details: "Completion offers commands, options and file names, and nothing from inside the vault.",
        completion: .words(["bash", "zsh", "fish"]),
        examples: [
            "source <(coffer completions bash)", "coffer completions fish > ~/.config/fish/completions/coffer.fish",
        ]
    ) { call in
        guard let script = Completions.scripts[call.arguments.words[0]]?() else {
            throw call.arguments.misuse("SHELL is bash, zsh or fish")
        }
        call.output(JSON(script)) { call.console.print(script) }
        return .done
    }

    static let manual = Command(
        name: "manual", summary: "Print the manual page, in roff", examples: ["coffer manual | man -l -"]
    ) { call in
        call.output(JSON(Manual.page)) { call.console.print(Manual.page) }
        return .done
    }
}

extension Invocation {
    fileprivate func warnOfMissing(languages: String, in vault: Vault) {
        do {
            let installed = try vault.workerCapabilities().languages
            for name in Setting.languages(in: languages) where !installed.contains(name) {
                let package = LanguageName.debianPackage(of: name)
                console.say("Warning: \(name) is not installed. Run: apt install \(package)")
            }
        } catch {
            console.say("Warning: the languages could not be checked: \(CofferError(error))")
        }
    }
}
