// Enters the worker's sandbox, tries what it should refuse on files in the given folder, and prints each outcome.
import CofferSandbox
import Glibc

func report(_ attempt: String, _ result: some BinaryInteger) {
    let names = [EPERM: "EPERM", EACCES: "EACCES", ENOMEM: "ENOMEM"]
    let outcome = result >= 0 ? "allowed" : names[errno] ?? "errno \(errno)"
    print("\(attempt)=\(outcome)")
}

guard CommandLine.arguments.count == 2, let folder = CommandLine.arguments.last else { exit(2) }
let (shared, hidden) = (folder + "/shared/file", folder + "/file")
let sandbox = try Sandbox.enter(addressSpace: 1 << 30, alsoReading: [folder + "/shared"])

print("landlock=\(sandbox.hasLandlock)")
report("read shared", open(shared, O_RDONLY))
report("read other", open(hidden, O_RDONLY))
report("internet socket", socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0))
report("local socket", socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0))
report("write", open(shared, O_WRONLY))
report("read and write", open(shared, O_RDWR))
report("truncate", open(shared, O_RDONLY | O_TRUNC))
report("create", open(folder + "/shared/new", O_RDONLY | O_CREAT, 0o600))
report("remove", unlink(shared))
report("rename", rename(shared, shared + ".moved"))
report("exec", execve(shared, [nil], [nil]))
report("kill", kill(getpid(), 0))
report("signal by descriptor", fcntl(STDOUT_FILENO, F_SETOWN, getpid()))
var limit = rlimit()
report("set limit", setrlimit(Int32(RLIMIT_CORE.rawValue), &limit))
report("map 2 GiB", mmap(nil, 2 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? -1 : 0)
