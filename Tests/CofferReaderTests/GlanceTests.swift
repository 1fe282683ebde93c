import CofferMessages
import CofferReader
import CofferSamples
import Testing

@Suite struct GlanceTests {
    private let lines = ["Harbour Ferries season ticket", "Valid until the last day of September"]

    @Test func aScannedSheetLooksLikeADocument() throws {
        let scan = Scan(Sheet("Ticket", lines), degrees: 90, across: 120, down: 120)
        #expect(try Reader.real.read(scan.encoded(as: ".jpg")).looksLikeDocument)
    }

    @Test(arguments: [true, false])
    func aPhonesScreenIsRead(hasText: Bool) throws {
        let sheet = Sheet("", hasText ? lines : [], width: 390, height: 844)
        let screen = try Scan(sheet, paper: .dark, across: 144, down: 144).encoded(as: ".png")
        #expect(try Reader.real.read(screen).pages.joined().contains("Harbour Ferries") == hasText)
    }

    @Test func textureIsNoDocument() throws {
        var random = SeededRandom(state: 1)
        let tones = random.bytes(100 * 60)
        let bmp = HandmadeFiles.bmp(width: 600, height: 480) { tones[$1 / 8 * 100 + $0 / 6] }
        #expect(try !Reader.real.read(bmp).looksLikeDocument)
    }

    @Test func aFullPageOfCrispTypeLosesNoWordOrDigit() throws {
        let rows = (0..<30).map {
            "Parcel \(110_011 + $0 * 1111) will follow in little millimetre rolls for \($0 + 11).10 each"
        }
        let reading = try Reader.real.read(Scan(Sheet("Register", rows), across: 250, down: 250).encoded(as: ".png"))
        #expect(reading.pages == [(["Register"] + rows).joined(separator: "\n")])
    }
}
