import CofferReader
import CofferSamples
import Synchronization
import Testing

@Suite struct PDFTests {
    @Test func pagesComeInOrderWithProgressAndAThumbnail() throws {
        let bytes = try SamplePDF.make((1...30).map { [.type(Sheet("Chapter \($0)", [], width: 200, height: 100))] })
        let progress = Mutex<[[Int]]>([])
        let reading = try Reader.real.read(bytes) { done, total in progress.withLock { $0.append([done, total]) } }
        #expect(reading.pages == (1...30).map { "Chapter \($0)" })
        #expect([reading.pageCount, reading.width] == [30, nil])
        #expect(HandmadeFiles.size(ofJPEG: reading.thumbnail) == [400, 200])
        let reports = progress.withLock { $0 }
        #expect(reports.last == [30, 30])
        #expect(zip(reports, reports.dropFirst()).allSatisfy { $0[0] < $1[0] })
    }

    @Test func tableCellsStaySeparateWords() throws {
        let rows = ["5 May\tSalary\t2100", "9 May\tGrocer\t23", "13 May\tMortgage\t815"]
        let reading = try Reader.real.read(SamplePDF.make([[.type(Sheet("Statement", rows))]]))
        #expect(reading.missing(rows.joined(separator: " ")) == [])
    }

    @Test func typeAloneNeedsNoOCRLanguage() throws {
        let reading = try Reader.real.read(SamplePDF.make([[.type(.card)]]), languages: ["absent"])
        #expect(reading.problem == nil)
        #expect(reading.missing(Sheet.cardWords) == [])
    }

    @Test func eachScannedPageIsSetUprightByItself() throws {
        let bytes = try SamplePDF.make([0.0, 90, 180, 270].map { [.picture(Scan(.card, degrees: $0))] })
        let reading = try Reader.real.read(bytes)
        for page in 0..<4 { #expect(reading.missing(Sheet.cardWords, onPage: page) == []) }
    }

    @Test func scanWithAPoorTextLayerKeepsBoth() throws {
        let layer = Sheet("Hxrbovr Fxrrics", ["Yovr cxbin is bookcd"], width: 288, height: 144)
        let reading = try Reader.real.read(SamplePDF.make([[.type(layer), .picture(Scan(.card))]]))
        #expect(reading.missing(Sheet.cardWords + " Hxrbovr cxbin") == [])
    }

    @Test func pictureBesideTypeIsReadAndTheTypeIsNotRepeated() throws {
        let letter = Sheet("Covering letter", ["The ticket is copied below."])
        let reading = try Reader.real.read(SamplePDF.make([[.type(letter), .picture(Scan(.card), top: 400)]]))
        #expect(reading.missing(Sheet.cardWords + " Covering ticket") == [])
        #expect(reading.pages.first?.ranges(of: "Covering").count == 1)
    }

    @Test func outlinesAreRead() throws {
        #expect(try Reader.real.read(SamplePDF.make([[.outlines(.card)]])).missing(Sheet.cardWords) == [])
    }

    @Test func formValuesAndNotesAreTextButPasswordFieldsAreNot() throws {
        let widget = "/Type /Annot /Subtype /Widget /P 3 0 R /F 2 /Rect [10 10 90 30]"
        let bytes = HandmadeFiles.pdf([
            "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [4 0 R 5 0 R 6 0 R] >> >>",
            "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Annots [4 0 R 5 0 R 6 0 R 7 0 R] >>",
            "<< \(widget) /FT /Tx /T (town) /V (Marrowgate) >>",
            "<< \(widget) /FT /Ch /T (fuel) /Opt [(Petrol) (Diesel)] /V (Diesel) >>",
            "<< \(widget) /FT /Tx /T (pin) /Ff 8192 /V (swordfish) >>",
            "<< /Type /Annot /Subtype /Text /Rect [10 100 30 120] /Contents (Query this charge) >>",
        ])
        let reading = try Reader.real.read(bytes, languages: [])
        #expect(reading.missing("Marrowgate Diesel Query charge Petrol swordfish") == ["petrol", "swordfish"])
    }

    @Test(arguments: [["256"], ["128", "--use-aes=y"]])
    func lockedFileOpensOnlyWithItsPassword(cipher: [String]) throws {
        let bytes = try encrypted(password: "sésame", cipher: cipher)
        let without = try Reader.real.read(bytes)
        #expect(without.problem == "it needs a password" && without.needsPassword)
        let wrong = try Reader.real.read(bytes, password: "barley ☃")
        #expect(wrong.problem == "the password is wrong" && wrong.needsPassword)
        let right = try Reader.real.read(bytes, password: "sésame")
        #expect(right.problem == nil && !right.needsPassword)
        #expect(right.missing(Sheet.cardWords) == [])
    }

    @Test func restrictedFileOpensWhateverPasswordIsOffered() throws {
        let bytes = try encrypted(password: "", cipher: ["256", "--extract=n"])
        #expect(try Reader.real.read(bytes, password: "for another file").missing(Sheet.cardWords) == [])
    }

    @Test func strayLeadingBytesAreSkipped() throws {
        let bytes = try Array("HTTP/1.1 200 OK\r\n\r\n".utf8) + SamplePDF.make([[.type(.card)]])
        #expect(try Reader.real.read(bytes).missing(Sheet.cardWords) == [])
    }

    @Test(arguments: [0.1, 0.6, 0.999])
    func cutFileSaysSo(share: Double) throws {
        let bytes = try SamplePDF.make([[.type(.card)]])
        let reading = try Reader.real.read(Array(bytes.prefix(Int(Double(bytes.count) * share))))
        #expect(reading.problem == "it is damaged or cut short")
    }

    @Test func longFileIsReadAndOneOverTheLimitIsRefused() throws {
        let long = try Reader.real.read(HandmadeFiles.blankPDF(pages: 2000), wantsText: false)
        #expect(long.pageCount == 2000 && long.problem == nil)
        let tooLong = try Reader.real.read(HandmadeFiles.blankPDF(pages: ReadingLimits.pages + 1))
        #expect(tooLong.problem == "it has more than 10000 pages")
    }

    @Test func samplePaperworkIsReadable() throws {
        let files = try Paperwork.files()
        let readings = try files.map { try Reader.real.read($0.bytes) }
        #expect(readings.allSatisfy { $0.problem == nil && $0.pages.allSatisfy { $0.count > 80 } })
        let hits = zip(files, readings).filter { $1.missing("boiler warranty").isEmpty }
        #expect(hits.map(\.0.path) == ["house/scan-0042.pdf"])
    }

    private func encrypted(password: String, cipher: [String]) throws -> [UInt8] {
        try Scratch().run(
            ["qpdf", "--encrypt", password, "owner"] + cipher + ["--", "INPUT", "-"],
            input: SamplePDF.make([[.type(.card)]]))
    }
}
