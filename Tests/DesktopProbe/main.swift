// Calls the clipboard and the editor as a command would, in a process that tests can signal.
//   DesktopProbe copy VAULT < SECRET
//   DesktopProbe edit NAME TEXT-FILE SAVED-FILE
import CofferCLI
import CofferKit
import CofferStore
import Glibc

let arguments = Array(CommandLine.arguments.dropFirst())
do {
    switch arguments.first {
    case "copy":
        let secret = try Disk.real.openStream(FilePath("/dev/stdin")).readToEnd(limit: 1 << 20)
        try Clipboard.copy(String(decoding: secret, as: UTF8.self), for: Vault(at: arguments[1]))
    case "edit":
        let text = try Disk.real.openStream(FilePath(arguments[2])).readToEnd(limit: 1 << 20)
        try Editor.edit(text, named: arguments[1]) { try Disk.real.create(FilePath(arguments[3])).write($0) }
    default:
        Program.main()
    }
} catch {
    let message = "\(error)\n"
    write(STDERR_FILENO, message, message.utf8.count)
    exit(1)
}
