import CofferKit
import CofferStore
import Glibc

/// Lets the user change a text in their own editor, without the text reaching a disk.
package enum Editor {
    private static let longestText = 256 << 20

    /// Returns when the editor has ended. Whatever it saved is passed on, however it ended.
    ///
    /// If a signal asks this process to end, the editor is ended, and the error is `cancelled`.
    /// - Parameters:
    ///   - name: The file's name, whose ending tells an editor the syntax. Other users can see it in the list of
    ///     processes, and editors remember it, so it should not be a title.
    ///   - mustEnd: Asked often, and ends the editor as a signal does.
    ///   - onSave: Called once, if the text has changed. If it throws, the file is kept and the error names it.
    package static func edit(
        _ text: [UInt8], named name: String, mustEnd: () -> Bool = { false }, onSave: ([UInt8]) throws -> Void
    ) throws {
        let command = try EditorCommand.chosen()
        if let warning = command.warning { Console.shared.say(warning) }
        try Console.shared.flush()
        try Signals.deferred {
            let folder = try MemoryFolder()
            let file = folder.path / fileName(for: name)
            var mayRemove = true
            defer {
                do { if mayRemove { try folder.remove() } } catch { Console.shared.say("Warning: \(error).") }
            }
            try Disk.real.create(file).write(text)
            let status = wait(for: try command.start(on: file), unless: mustEnd)
            let edited: [UInt8]?
            do {
                edited = try Disk.real.contents(of: file, limit: longestText)
                guard edited?.count ?? 0 <= longestText else {
                    throw CofferError(.invalid, "the text is over 256 MiB.")
                }
                if let edited, edited != text { try onSave(edited) }
            } catch {
                let (cause, kept) = (CofferError(error), try? folder.keep(file))
                mayRemove = kept != nil
                throw CofferError(
                    cause.code,
                    "\(cause)\nYour text was not stored. It is in \(kept ?? file), until you remove it, log out or restart."
                )
            }
            if Signals.wantsEnd { throw CofferError(.cancelled, "interrupted. What the editor had saved is stored.") }
            if mustEnd() { throw CofferError(.locked, "the vault was locked. What the editor had saved is stored.") }
            guard let edited else { throw CofferError(.failed, "the editor removed the file, so nothing was changed.") }
            guard status != 0 else { return }
            let failure =
                "the editor (\(command.line)) \(status == 127 ? "was not found" : "ended with status \(status)")"
            guard edited != text else { throw CofferError(.failed, "\(failure), and nothing was changed.") }
            Console.shared.say("Warning: \(failure). What it had saved is stored.")
        }
    }

    private static func wait(for editor: Subprocess, unless mustEnd: () -> Bool) -> Int32 {
        while !Signals.wantsEnd, !mustEnd() {
            if let status = editor.wait(for: .milliseconds(200)) { return status }
        }
        editor.send(SIGTERM)
        if let status = editor.wait(for: .seconds(3)) { return status }
        editor.send(SIGKILL)
        return editor.wait(for: .seconds(3)) ?? 128 + SIGKILL
    }

    /// One entry of a folder. Names with a leading dot are left to the editor's own files.
    private static func fileName(for name: String) -> String {
        let plain = name.unicodeScalars.suffix(50).map { $0 == "/" || $0.value < 0x20 ? "-" : $0 }.drop { $0 == "." }
        return plain.isEmpty ? "text" : String(String.UnicodeScalarView(plain))
    }
}
