import CofferTestSupport
import Foundation
import Testing

struct PlaintextTests {
    @Test func addSearchAndCatWriteNoPlaintextToAnyFile() throws {
        let shell = try Shell()
        try shell.run("coffer-samples docs >/dev/null && echo 'a letter from zanzibar' > docs/quagga.txt")
        // No passphrase is taken under a tracer, so the agent has the key.
        try shell.run(
            "coffer config set protect.time 1h --passphrase-file pass && coffer reveal --passphrase-file pass")
        let traced =
            "open,openat,openat2,creat,write,pwrite64,writev,pwritev,pwritev2,sendfile,copy_file_range,splice,mmap,connect"
        // Coffer forbids tracing by its own user, but not by the root of its user namespace.
        try shell.run(
            """
            mkdir trace; \(geteuid() == 0 ? "" : "unshare -r") strace -ff -y -s 2000000 -e trace=\(traced) -o trace/call sh -c '
              coffer add docs --tag okapi && coffer search zanzibar && coffer search Emberwick && coffer cat quagga' 2>&1 | cat >/dev/null
            """)
        let words = ["zanzibar", "quagga", "okapi", "Emberwick", "emberwick", "%PDF-", "JFIF\\0"]
        let vault = shell.scratch["vault"]
        var (fileWrites, seenElsewhere) = (0, Set<String>())
        for line in try snapshot(of: shell.scratch["trace"]).values.flatMap({ $0.split(separator: 10) }) {
            let (bytes, head) = (Array(line), String(decoding: line.prefix(400), as: UTF8.self))
            let target = head.drop { $0 != "<" }.dropFirst().prefix { $0 != ">" }
            if head.hasPrefix("open") || head.hasPrefix("creat") {
                let writes = ["O_WRONLY", "O_RDWR", "O_CREAT", "creat("].contains(where: head.contains)
                #expect(
                    !writes || head.contains("\"\(vault)/") || head.contains("\"/dev/null\"")
                        || head.contains(" = -1 "), "\(head)")
            } else if head.hasPrefix("mmap") {
                #expect(
                    !(head.contains("PROT_WRITE") && head.contains("MAP_SHARED") && target.hasPrefix("/")), "\(head)")
            } else if head.hasPrefix("connect") {
                #expect(!head.contains("AF_INET"), "\(head)")
            } else if target.hasPrefix("/"), !target.hasPrefix("/memfd:"), target != "/dev/null" {
                fileWrites += 1
                #expect(target.hasPrefix(vault) && !words.contains { bytes.holds($0.utf8) }, "\(head)")
            } else {
                seenElsewhere.formUnion(words.filter { bytes.holds($0.utf8) })
            }
        }
        // The trace does show plaintext where it belongs: in pipes and memory.
        #expect(fileWrites > 20 && seenElsewhere.isSuperset(of: ["zanzibar", "quagga", "okapi", "Emberwick", "%PDF-"]))
        for (name, bytes) in try snapshot(of: vault) {
            #expect(!words.contains { bytes.holds($0.utf8) || name.contains($0) }, "\(name)")
        }
    }
}
