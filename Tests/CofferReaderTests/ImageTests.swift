import CofferReader
import CofferSamples
import Testing

@Suite struct ImageTests {
    @Test(arguments: [
        (".jpg", "image/jpeg"), (".png", "image/png"), (".tif", "image/tiff"), (".webp", "image/webp"),
        (".heic", "image/heic"), (".avif[effort=0]", "image/avif"), (".gif", "image/gif"),
        (".png[bitdepth=16]", "image/png"), (".jpg[interlace]", "image/jpeg"), (".tif[bigtiff,tile]", "image/tiff"),
    ])
    func eachFormatGivesTextSizeAndThumbnail(format: String, name: String) throws {
        let bytes = try Scan(.card).encoded(as: format)
        #expect(MediaType(sniffing: bytes).name == name)
        let reading = try Reader.real.read(bytes)
        #expect(reading.problem == nil)
        #expect(reading.missing(Sheet.cardWords) == [])
        #expect([reading.width, reading.height, reading.pageCount] == [800, 400, 1])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
        #expect(reading.looksLikeDocument)
    }

    @Test func bmpIsRead() throws {
        let grey = try Scan(.card).encoded(as: ".pgm").suffix(800 * 400)
        let bmp = HandmadeFiles.bmp(width: 800, height: 400) { x, y in grey[grey.startIndex + y * 800 + x] }
        let reading = try Reader.real.read(bmp)
        #expect(reading.missing(Sheet.cardWords) == [])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
    }

    @Test(arguments: [90.0, 180, 270, 3, -9, 96, 172, 255])
    func turnedAndSkewedPagesAreRead(degrees: Double) throws {
        let reading = try Reader.real.read(Scan(.card, degrees: degrees).encoded(as: ".png"))
        #expect(reading.missing(Sheet.cardWords) == [])
    }

    @Test func exifOrientationTurnsSizeAndThumbnailAndIsNotCopied() throws {
        let bytes = try Scan(.card, degrees: 270).encoded(as: ".jpg", exifOrientation: 6)
        let reading = try Reader.real.read(bytes)
        #expect([reading.width, reading.height] == [800, 400])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
        #expect(reading.missing(Sheet.cardWords) == [])
        #expect(bytes.contains("Exif".utf8))
        #expect(reading.thumbnail?.contains("Exif".utf8) == false)
    }

    @Test(arguments: [Scan.Paper.transparent, .dark])
    func textIsFoundOnAnyGround(paper: Scan.Paper) throws {
        #expect(try Reader.real.read(Scan(.card, paper: paper).encoded(as: ".png")).missing(Sheet.cardWords) == [])
    }

    @Test(arguments: [72.0, 900])
    func tinyAndHugeLettersAreRead(dpi: Double) throws {
        let bytes = try Scan(.card, across: dpi, down: dpi).encoded(as: ".png[strip]")
        #expect(try Reader.real.read(bytes).missing(Sheet.cardWords) == [])
    }

    @Test func posterLosesAndRepeatsNoLine() throws {
        let lines = (100..<170).map { "Parcel \($0) delivered" }
        let poster = Scan(Sheet("Register", lines, width: 1600, height: 1600))
        let reading = try Reader.real.read(poster.encoded(as: ".png[compression=1]"))
        #expect(reading.pages == [(["Register"] + lines).joined(separator: "\n")])
    }

    @Test func faxPagesAreMadeSquareAndKeptInOrder() throws {
        let bytes = try Scan.tiff(of: [Sheet.card, .slip].map { Scan($0, across: 204, down: 98) })
        let reading = try Reader.real.read(bytes)
        #expect(reading.pageCount == 2)
        #expect(reading.missing(Sheet.cardWords, onPage: 0) == [])
        #expect(reading.missing(Sheet.slipWords, onPage: 1) == [])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
    }

    @Test func textureGivesNoWords() throws {
        var random = SeededRandom(state: 1)
        let tones = random.bytes(100 * 60)
        let reading = try Reader.real.read(HandmadeFiles.bmp(width: 600, height: 480) { tones[$1 / 8 * 100 + $0 / 6] })
        #expect(reading.pages == [""])
        #expect(!reading.looksLikeDocument)
        #expect(reading.problem == nil)
    }

    @Test func withoutTextThereIsStillAThumbnail() throws {
        let reading = try Reader.real.read(Scan(.card).encoded(as: ".jpg"), wantsText: false)
        #expect(reading.pages == [])
        #expect([reading.width, reading.height, reading.pageCount] == [800, 400, 1])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
    }

    @Test func chosenLanguageKeepsItsAccents() throws {
        let sheet = Sheet("Grüße aus München", ["Die Gebühr für Österreich ist fällig."], width: 288, height: 144)
        let reading = try Reader.real.read(Scan(sheet).encoded(as: ".png"), languages: ["deu", "eng"])
        #expect(reading.missing("Grüße München Gebühr Österreich fällig") == [])
    }

    @Test func missingLanguageIsNamedAndTheOthersAreUsed() throws {
        let reading = try Reader.real.read(Scan(.card).encoded(as: ".png"), languages: ["xx_yy", "eng"])
        #expect(reading.problem == "the OCR language 'xx_yy' is not installed (apt install tesseract-ocr-xx-yy)")
        #expect(reading.missing(Sheet.cardWords) == [])
    }

    @Test func languageThatIsAPathIsRefused() throws {
        let reading = try Reader.real.read(Scan(.card).encoded(as: ".png"), languages: ["../eng"])
        #expect(reading.problem?.hasPrefix("an OCR language has an invalid name") == true)
    }

    @Test(arguments: [".jpg", ".png"])
    func cutImageGivesWhatIsLeftAndSaysSo(format: String) throws {
        let bytes = try Scan(.card).encoded(as: format)
        let reading = try Reader.real.read(Array(bytes.prefix(bytes.count * 4 / 5)))
        #expect(reading.problem == "it is damaged or cut short")
        #expect(reading.missing("Harbour Ferries") == [])
    }

    @Test func pixelBombIsRefused() throws {
        let reading = try Reader.real.read(HandmadeFiles.jpeg(claimingSide: 60000))
        #expect(reading.problem == "it has more than 600 megapixels")
    }

    @Test(arguments: [(1.0, 1.0), (3000, 1), (1, 3000), (9, 9)])
    func sliversAreBlankPages(width: Double, height: Double) throws {
        let scan = Scan(Sheet("", [], width: width, height: height), across: 72, down: 72)
        let reading = try Reader.real.read(scan.encoded(as: ".png"))
        #expect(reading.problem == nil)
        #expect(reading.pages == [""])
        #expect(reading.thumbnail != nil)
    }
}
