import CofferSamples
import Glibc

func fail(_ message: String, status: Int32) -> Never {
    let line = message + "\n"
    write(STDERR_FILENO, line, line.utf8.count)
    exit(status)
}

guard CommandLine.arguments.count == 2, let folder = CommandLine.arguments.last, !folder.hasPrefix("-") else {
    fail("usage: coffer-samples DIR\nWrites sample paperwork into DIR.", status: 2)
}
do {
    try Paperwork.write(to: folder)
} catch {
    fail("coffer-samples: \(error)", status: 1)
}
