import CofferMessages
import CofferReader
import CofferSamples
import Testing

@Suite struct GlanceTests {
    private let lines = ["Harbour Ferries season ticket", "Valid until the last day of September"]

    private func glance(_ bytes: [UInt8]) throws -> Glance.Outcome {
        try ToolRunner(Reader.real).run(Glance(), on: [MemoryFile(bytes)]).outcome
    }

    @Test func aScannedSheetIsAPageAndNoScreenshot() throws {
        let scan = Scan(Sheet("Ticket", lines), degrees: 90, across: 120, down: 120)
        #expect(try glance(scan.encoded(as: ".jpg")) == .init(looksLikePage: true, looksLikeScreenshot: false))
    }

    @Test(arguments: [true, false])
    func aPhonesScreenIsAScreenshot(hasText: Bool) throws {
        let sheet = Sheet("", hasText ? lines : [], width: 390, height: 844)
        let screen = try Scan(sheet, paper: .dark, across: 144, down: 144).encoded(as: ".png")
        #expect(try glance(screen) == .init(looksLikePage: hasText, looksLikeScreenshot: true))
    }

    @Test func textureIsNeither() throws {
        var random = SeededRandom(state: 1)
        let tones = random.bytes(100 * 60)
        let bmp = HandmadeFiles.bmp(width: 600, height: 480) { tones[$1 / 8 * 100 + $0 / 6] }
        #expect(try glance(bmp) == .init(looksLikePage: false, looksLikeScreenshot: false))
    }

    @Test func aPixelBombIsRefused() {
        let error = #expect(throws: ReaderError.self) { try glance(HandmadeFiles.jpeg(claimingSide: 60000)) }
        #expect(error?.description == "it has more than 600 megapixels")
    }

    @Test func aFullPageOfCrispTypeLosesNoWordOrDigit() throws {
        let rows = (0..<30).map {
            "Parcel \(110_011 + $0 * 1111) will follow in little millimetre rolls for \($0 + 11).10 each"
        }
        let reading = try Reader.real.read(Scan(Sheet("Register", rows), across: 250, down: 250).encoded(as: ".png"))
        #expect(reading.pages == [(["Register"] + rows).joined(separator: "\n")])
    }
}
