import CofferMessages
import CofferReader
import Foundation
import Synchronization
import Testing

@Suite struct WorkerPoolTests {
    private let options = ReadingOptions(languages: [], password: nil, wantsText: true, secondsPerPage: 600)

    @Test func pagesOfOneDocumentSpreadOverAllWorkers() throws {
        // No worker answers until three have a page each.
        let standIn = try StandIn(
            """
            request; reply opened; request; echo >>busy
            until [ "$(wc -l <busy)" -ge 3 ]; do sleep 0.02; done
            reply page
            while request; do reply page; done
            """, replies: ["opened": .opened(DocumentOutline(pageCount: 3)), "page": .page(PageText(text: "fine"))],
            workers: 3)
        #expect(try standIn.reader.read(HandmadeFiles.blankPDF(pages: 3)).pages == ["fine", "fine", "fine"])
        #expect(standIn.started.count == 3)
    }

    @Test func manyThreadsShareAFewWorkersThatOutliveThem() throws {
        let standIn = try StandIn("exec '\(realWorker)'", workers: 2)
        let reader = standIn.reader
        let correct = Atomic(0)
        let finished = DispatchSemaphore(value: 0)
        for thread in 0..<8 {
            Thread.detachNewThread {
                for text in (0..<25).map({ "note \(thread) \($0)" })
                where (try? reader.read(Array(text.utf8)))?.pages == [text] {
                    correct.add(1, ordering: .relaxed)
                }
                finished.signal()
            }
        }
        for _ in 0..<8 { finished.wait() }
        #expect(correct.load(ordering: .relaxed) == 200)
        #expect(try reader.read(Array("later".utf8)).pages == ["later"])
        #expect(standIn.started.map(processExists) == [true, true])
        reader.close()
        #expect(standIn.started.map(processExists) == [false, false])
        #expect(try reader.read(Array("too late".utf8)).problem == "reading was stopped")
    }

    @Test func cancellingEndsAStuckWorkerAndTheNextReadGetsANewOne() throws {
        let standIn = try StandIn("[ -e stuck ] && exec '\(realWorker)'; echo yes >stuck; sleep 600")
        let scratch = standIn.scratch
        let cancelled = standIn.reader.read(
            try MemoryFile(holding: [65]), as: MediaType(name: "text/plain"), options: options,
            isCancelled: { !scratch.text(of: "stuck").isEmpty }, onPage: { _, _ in })
        #expect(cancelled == nil)
        #expect(try standIn.reader.read(Array("next".utf8)).pages == ["next"])
        #expect(standIn.started.map(processExists) == [false, true])
    }

    @Test func workerThatDiedWhileIdleIsReplacedUnnoticed() throws {
        let standIn = try StandIn("exec '\(realWorker)'")
        #expect(try standIn.reader.read(Array("first".utf8)).pages == ["first"])
        let worker = try #require(standIn.started.first)
        kill(worker, SIGKILL)
        var state = siginfo_t()
        waitid(P_PID, id_t(worker), &state, WEXITED | WNOWAIT)
        #expect(try standIn.reader.read(Array("second".utf8)).pages == ["second"])
    }

    @Test func capabilitiesNameTheInstalledLanguages() throws {
        let capabilities = try Reader.real.capabilities()
        #expect(capabilities.languages.contains("eng") && !capabilities.languages.contains("osd"))
    }

    @Test func workerIsFoundBesideTheProgram() {
        #expect(Reader.locateWorker() == ProcessInfo.processInfo.environment["COFFER_WORKER"] ?? realWorker)
    }
}
