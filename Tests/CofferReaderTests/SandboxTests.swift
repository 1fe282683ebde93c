import CofferReader
import Foundation
import Testing

@Suite struct SandboxTests {
    @Test func confinedProcessCanOnlyRead() throws {
        let scratch = try Scratch()
        for name in ["file", "shared/file"] { try scratch.write("kept".utf8, to: name) }
        let output = try scratch.run([productsFolder.appending(path: "SandboxProbe").path, scratch.folder.path])
        let lines = String(decoding: output, as: UTF8.self).split(separator: "\n").map(String.init)

        let hasLandlock = try Reader.real.capabilities().hasLandlock
        let refused = [
            "internet socket", "local socket", "write", "read and write", "truncate", "create", "remove", "rename",
            "exec", "kill", "signal by descriptor", "set limit",
        ]
        let reads = [
            "landlock=\(hasLandlock)", "read shared=allowed", "read other=\(hasLandlock ? "EACCES" : "allowed")",
        ]
        #expect(lines == reads + refused.map { "\($0)=EPERM" } + ["map 2 GiB=ENOMEM"])
        #expect(scratch.text(of: "shared/file") == "kept")
        #expect(try FileManager.default.contentsOfDirectory(atPath: scratch.path("shared")) == ["file"])
    }

    @Test func realWorkerRunsConfined() throws {
        let standIn = try StandIn("exec '\(realWorker)'")
        #expect(try standIn.reader.read(Array("hello".utf8)).pages == ["hello"])
        let worker = try #require(standIn.started.first)
        let facts = try ["status", "limits"].flatMap { name in
            try String(decoding: standIn.scratch.run(["cat", "/proc/\(worker)/\(name)"]), as: UTF8.self)
                .split(separator: "\n").map { $0.split(whereSeparator: \.isWhitespace).joined(separator: " ") }
        }
        let space = ReadingLimits.workerBytes
        let expected = [
            "Seccomp: 2", "NoNewPrivs: 1", "Max core file size 0 0 bytes", "Max file size 0 0 bytes",
            "Max address space \(space) \(space) bytes",
        ]
        #expect(expected.filter { !facts.contains($0) } == [])
        #expect(getpgid(worker) == worker)
    }

    @Test(.timeLimit(.minutes(1))) func workerDiesWithItsParentThoughItsChannelStaysOpen() async throws {
        let standIn = try StandIn("'\(realWorker)' & echo $! >>started; wait")
        #expect(try standIn.reader.read(Array("hello".utf8)).pages == ["hello"])
        while standIn.started.count < 2 { try await Task.sleep(for: .milliseconds(10)) }
        let (parent, worker) = (standIn.started[0], standIn.started[1])
        func isRunning() -> Bool {
            let status = FileHandle(forReadingAtPath: "/proc/\(worker)/stat").flatMap { try? $0.readToEnd() }
            return status.map { !String(decoding: $0, as: UTF8.self).contains(") Z ") } ?? false
        }
        #expect(isRunning())
        kill(parent, SIGKILL)
        while isRunning() { try await Task.sleep(for: .milliseconds(10)) }
        standIn.reader.close()
    }

    /// A reader whose worker is told by the kernel that it has no such system call.
    private func kernel(without call: String) throws -> StandIn {
        try StandIn("exec strace -o /dev/null -e inject=\(call):error=ENOSYS '\(realWorker)'")
    }

    @Test func withoutSeccompNothingIsRead() throws {
        let standIn = try kernel(without: "seccomp")
        let reading = try standIn.reader.read(Array("hello".utf8))
        #expect(reading.pages == [])
        #expect(reading.problem == "the worker's sandbox could not be set up (it needs a kernel with seccomp)")
        #expect(throws: ReaderError.self) { try standIn.reader.capabilities() }
    }

    @Test func withoutLandlockTheWorkerReadsAndSaysSo() throws {
        let standIn = try kernel(without: "landlock_create_ruleset")
        #expect(try standIn.reader.read(Array("hello".utf8)).pages == ["hello"])
        #expect(try !standIn.reader.capabilities().hasLandlock)
    }

    @Test func workerInheritsNoVariableOrDescriptor() throws {
        let inheritable = fcntl(STDERR_FILENO, F_DUPFD, 100)
        defer { close(inheritable) }
        let standIn = try StandIn(
            """
            tr '\\0' '\\n' </proc/$$/environ >environment
            kinds=$(for number in 0 1 2 3 \(inheritable); do readlink /proc/$$/fd/$number | cut -d: -f1; done)
            echo $kinds >descriptors
            """)
        _ = try standIn.reader.read(Array("hello".utf8))
        let names = standIn.scratch.text(of: "environment").split(separator: "\n").map { $0.prefix { $0 != "=" } }
        #expect(Set(names).subtracting(["TESSDATA_PREFIX"]) == ["OMP_THREAD_LIMIT", "SWIFT_BACKTRACE"])
        #expect(standIn.scratch.text(of: "descriptors") == "/dev/null /dev/null /dev/null socket\n")
    }

    @Test func documentCannotChangeOnceItIsRead() throws {
        let file = try MemoryFile(holding: Array("hello".utf8))
        let options = ReadingOptions(languages: [], password: nil, wantsText: true, secondsPerPage: 120)
        for _ in 0..<2 {
            let reading = Reader.real.read(file, as: MediaType(name: "text/plain"), options: options) {
                false
            } onPage: { _, _ in
            }
            #expect(reading?.pages == ["hello"])
            #expect(throws: ReaderError.self) { try [UInt8]([1]).withUnsafeBytes(file.append) }
        }
    }
}
