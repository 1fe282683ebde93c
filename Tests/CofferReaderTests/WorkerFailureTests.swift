import CofferMessages
import CofferReader
import CofferSamples
import Foundation
import Testing

@Suite struct WorkerFailureTests {
    private let pdf = HandmadeFiles.blankPDF(pages: 1)

    private func replies(pages: Int) -> [String: WorkerReply] {
        ["opened": .opened(DocumentOutline(pageCount: pages)), "page": .page(PageText(text: "fine"))]
    }

    @Test func missingWorkerIsReported() throws {
        let reader = Reader(workerPath: try Scratch().path("absent"))
        #expect(try reader.read(pdf).problem == "coffer-worker could not be started (no such file or directory)")
        #expect(throws: ReaderError.self) { try reader.capabilities() }
    }

    @Test(arguments: [
        ("request; kill -KILL $$", "it crashed the worker"),
        ("exit 0", "it crashed the worker"),
        ("request; printf '\\100\\0\\0\\0half' >&3", "it crashed the worker"),
        ("exit 127", "coffer-worker could not be started (a library that it needs is missing)"),
        ("request; printf '\\4\\0\\0\\0junk' >&3; request", "it made the worker send an invalid reply"),
        ("request; yes >&3", "it made the worker send an invalid reply"),
        ("request; reply page; request", "it made the worker send an invalid reply"),
    ])
    func brokenWorkerIsReportedAndReaped(behaviour: String, problem: String) throws {
        let standIn = try StandIn(behaviour, replies: replies(pages: 1))
        #expect(try standIn.reader.read(pdf).problem == problem)
        #expect(standIn.started.map(processExists) == [false])
    }

    @Test(arguments: ["sleep 600", "printf '\\377\\377\\0\\0' >&3; while printf x >&3; do sleep 0.1; done"])
    func hangingOrDrippingWorkerIsKilled(behaviour: String) throws {
        let standIn = try StandIn(behaviour)
        #expect(try standIn.reader.read(pdf, seconds: 1).problem == "it took longer than 1 second")
        #expect(!standIn.started.contains(where: processExists))
    }

    @Test func pageThatCrashesCostsOnlyThatPage() throws {
        let standIn = try StandIn(
            """
            request; reply opened
            [ -e crashed ] || { request; reply page; request; touch crashed; exit 1; }
            while request; do reply page; done
            """, replies: replies(pages: 4))
        let reading = try standIn.reader.read(pdf)
        #expect(reading.pages == ["fine", "", "fine", "fine"])
        #expect(reading.problem == "page 2 crashed the worker")
    }

    @Test func fileThatCrashesOnEveryPageIsGivenUp() throws {
        let standIn = try StandIn("request; reply opened; request", replies: replies(pages: 500))
        let reading = try standIn.reader.read(pdf)
        #expect(reading.pages.count == 500)
        #expect(
            reading.problem?.hasSuffix("page 3 crashed the worker; reading was given up after page 3 of 500") == true)
        #expect(standIn.started.count == ReadingLimits.failedPagesInARow)
    }

    @Test func textIsCappedAcrossPages() throws {
        var replies = replies(pages: 100)
        replies["page"] = .page(PageText(text: String(repeating: "x", count: ReadingLimits.textBytes / 8)))
        let standIn = try StandIn("request; reply opened; while request; do reply page; done", replies: replies)
        let reading = try standIn.reader.read(pdf)
        #expect(reading.pages.reduce(0) { $0 + $1.utf8.count } == ReadingLimits.textBytes)
        #expect(reading.problem?.hasPrefix("only the first 16 MiB of its text were read") == true)
    }

    @Test func workerCannotPutItsOwnWordsInAProblem() throws {
        var replies = replies(pages: 1)
        replies["page"] = .page(PageText(text: "a\0b\u{C}c", missingLanguages: [try #require(LanguageName("secret"))]))
        let standIn = try StandIn("request; reply opened; request; reply page; request", replies: replies)
        let reading = try standIn.reader.read(pdf)
        #expect(reading.pages == ["a b c"])
        #expect(reading.problem == nil)
    }

    @Test func repliesOutOfRangeAreRefused() throws {
        let small = Scan(Sheet("", [], width: 20, height: 20))
        let plain = try small.encoded(as: ".jpg[strip]")
        let good = WorkerReply.opened(DocumentOutline(pageCount: 1, thumbnail: plain))
        #expect(try WorkerReply(decoding: good.encoded) == good)

        let thumbnails = [try small.encoded(as: ".jpg"), try HandmadeFiles.jpeg(claimingSide: 401), [1, 2, 3]]
        let outlines =
            thumbnails.map { DocumentOutline(pageCount: 1, thumbnail: $0) }
            + [0, ReadingLimits.pages + 1].map { DocumentOutline(pageCount: $0) }
        let invalidText = WorkerReply.page(PageText(text: "~")).encoded.map { $0 == UInt8(ascii: "~") ? 0xFF : $0 }
        let cuts = (0..<good.encoded.count).map { Array(good.encoded.prefix($0)) }
        for encoded in outlines.map({ WorkerReply.opened($0).encoded }) + cuts + [invalidText, good.encoded + [0]] {
            #expect(throws: MalformedMessage.self) { try WorkerReply(decoding: encoded) }
        }
    }

    @Test func filesThatNoWorkerCanReadStartNone() throws {
        let standIn = try StandIn("exit 1")
        #expect(try standIn.reader.read([]).problem == "it is empty")
        #expect(try standIn.reader.read([0, 1, 2, 3]).problem == "files of its type cannot be read")
        #expect(standIn.started == [])
    }
}
