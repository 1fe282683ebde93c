import CofferTestSupport
import Foundation
import Testing

@Suite struct PDFCommandTests {
    private let shell: Shell

    init() throws {
        shell = try Shell()
        try shell.scratch.write("hoard.pdf", PDFFixtures.hoard)
    }

    @Test func mergesPDFsAndImagesKeepingFormsApart() throws {
        try shell.run("pdftoppm -r 150 -f 3 -singlefile -png hoard.pdf photo && coffer add hoard.pdf photo.png")
        let item = try shell.makePDF("merge hoard photo hoard")
        #expect(item["pages"] as? Int == 7)
        #expect(
            try shell.pageTexts().map { $0.prefix(5) } == ["Apric", "Zebra", "Lante", "", "Apric", "Zebra", "Lante"])
        #expect(
            try shell.run("pdfinfo -f 4 -l 4 out.pdf | awk '/size:.*pts/ {printf \"%.0f %.0f\", $4, $6}'").text
                == "300 200")
        let fields = try shell.run("qpdf --json --json-key=acroform out.pdf").text
        #expect(fields.contains("\"person.first\"") && fields.contains("\"person+2.first\""))
        let stored = try shell.run("coffer show \(item["id"] ?? "") --json").object["text"] as? String ?? ""
        #expect(stored.split(separator: "\u{C}").dropFirst(3).first?.contains("Lantern") == true)
        try shell.run("coffer cat hoard.pdf | cmp - hoard.pdf")
    }

    @Test func aPageThatIsLeftOutLeavesNothingBehind() throws {
        try shell.run("coffer add hoard.pdf")
        let item = try shell.makePDF("arrange hoard --pages 3,1 --rotate 90 --rotate 1:180")
        let all = try shell.everythingExtracted()
        #expect(!all.contains("zebra") && !all.contains("harbour"))
        #expect(all.contains("apricot") && all.contains("walnut") && all.contains("finale"))
        #expect(try shell.run("pdfinfo -l 2 out.pdf | awk '/rot:/ {print $4}'").text == "90\n270\n")
        #expect(try !shell.run("coffer show \(item["id"] ?? "")").text.contains("Zebra"))

        let parts = try shell.run("coffer pdf split hoard --pages 1-2,3- --json").array
        #expect(parts.map { $0["pages"] as? Int } == [2, 1])
        #expect(try shell.run("coffer pdf split hoard --json").titles == (1...3).map { "hoard (page \($0))" })
    }

    @Test func copiedPagesKeepTheirTextWithoutOCR() throws {
        try shell.run("pdftoppm -r 150 -f 3 -singlefile -png hoard.pdf photo && coffer add photo.png")
        try shell.run("coffer config set ocr.languages xyz")
        let item = try shell.makePDF("arrange photo --rotate 180")
        #expect(try shell.run("coffer show \(item["id"] ?? "")").text.contains("Lantern festival"))
        try shell.run("coffer pdf redact photo --text Lantern", exits: 1, saying: "xyz is not installed")
    }

    @Test func noExtractorFindsARedactedWord() throws {
        try shell.run("mv hoard.pdf Zebra.pdf && coffer add Zebra.pdf --folder Zebra && cp Zebra.pdf out.pdf")
        #expect(try shell.everythingExtracted().contains("zebra"))
        let item = try shell.makePDF("redact Zebra --text zebra", saying: "still has")
        #expect(item["found"] as? Int == 3)
        #expect(try !shell.everythingExtracted().contains("zebra"))
        let pages = try shell.pageTexts()
        #expect(pages == ["Apricot orchard Walnut", "crossing Harbour dues are payable", "Lantern festival"])
        #expect(try shell.levels(page: 2, x: 22, y: 38, width: 40, height: 10) == [0, 0])
        #expect(try shell.run("pdfimages -list -f 3 out.pdf | wc -l").text == "2\n", "A plain page is not redrawn")
        #expect(try shell.run("coffer search zebra --json").titles == ["Zebra"])
        #expect(try shell.run("coffer search harbour --json").array.count == 2)

        try shell.run("coffer pdf redact Zebra --text zebra --text okapi", exits: 1, saying: "2 of 2 was not found")
        #expect(try shell.run("coffer ls --json").array.count == 2)
    }

    @Test func wordsThatAreKnownButCannotBePlacedStopARedaction() throws {
        // An import brings text that the page does not show.
        try shell.run(
            """
            coffer add hoard.pdf && coffer export --to copy && grep -rl Lantern copy | grep -v '[.]pdf$' |
            xargs -d '\\n' sed -i s/Lantern/Harbour/ && coffer rm hoard && coffer purge --yes && coffer import copy
            """)
        try shell.run("coffer pdf redact hoard --text Harbour", exits: 1, saying: "page 3")
        #expect(try shell.run("coffer ls --json").array.count == 1)
    }

    @Test func redactsWordsThatAreBrokenOrNotShown() throws {
        let pages = [
            PDFFixtures.text("Ask MARI-", at: 150) + PDFFixtures.text("GOLD today", at: 130),
            "BT /F 18 Tf 400 50 Td [(Mari) 1 (gold)] TJ ET " + PDFFixtures.text("Second", at: 150),
            "% Marigold\n" + PDFFixtures.text("Third", at: 150),
        ]
        try shell.scratch.write("odd.pdf", PDFFixtures.pages(pages))
        try shell.run("coffer add --no-read odd.pdf")
        #expect(try shell.makePDF("redact odd --text Marigold")["found"] as? Int == 2)
        #expect(try shell.pageTexts() == ["Ask today", "Second", "Third"])
        try shell.run("qpdf --qdf out.pdf - | grep -ai '(mari\\|marigold'", exits: 1)
    }

    @Test func wordsInsideLongerOnesGoAndThoseAcrossPagesAreRefused() throws {
        let first = ["The Mari-", "golds annamarsh8@x.org", "Anna Marsh, for Anna"].enumerated().map {
            PDFFixtures.text($1, at: 150 - 25 * $0)
        }
        try shell.scratch.write(
            "odd.pdf", PDFFixtures.pages([first.joined(), PDFFixtures.text("Marsh alone", at: 150)]))
        try shell.run(
            "coffer add --no-read odd.pdf && coffer pdf redact odd --text 'Anna Marsh'", exits: 1, saying: "next page")
        try shell.makePDF("redact odd --text Marigold --text annamarsh --text Marsh")
        #expect(try !shell.pageTexts().joined().lowercased().contains("mar"))
    }

    @Test func redactsATurnedScanByItsWords() throws {
        try shell.run(
            """
            pdftoppm -r 200 -f 2 -singlefile -png hoard.pdf page &&
            convert page.png -background white -rotate 93 scan.jpg && coffer add --no-read scan.jpg
            """)
        #expect(try shell.makePDF("redact scan --text 'harbour dues'")["found"] as? Int == 1)
        let seen = try shell.run("pdfimages out.pdf image && convert image-000.* -rotate -93 png:- | tesseract - -")
            .text
        let laid = try shell.pageTexts().joined()
        for text in [seen, laid] {
            #expect(text.contains("payable") && !text.contains("Harb") && !text.contains("dues"))
        }
    }

    @Test(arguments: [90, 270]) func areasAreMeasuredOnTheUprightPage(degrees: Int) throws {
        let content = PDFFixtures.text("Apricot", at: 150) + PDFFixtures.text("Lantern", at: 60)
        try shell.scratch.write(
            "turned.pdf", PDFFixtures.pages([content], entries: "/Rotate \(degrees) /CropBox [10 20 280 190]"))
        try shell.run("coffer add --no-read turned.pdf")
        let box = try shell.box(of: "Apricot", in: "turned.pdf").map { Int($0) }
        try #require(box.count == 4)
        let (width, height) = (box[2] - box[0] + 2, box[3] - box[1] + 2)
        try shell.makePDF("redact turned --erase --area 1:\(box[0]),\(box[1]),\(width),\(height)")
        #expect(try shell.pageTexts() == ["Lantern"])
        #expect(try shell.levels(x: box[0], y: box[1], width: width, height: height)[0] ?? 0 >= 254)
        let moved = zip(try shell.box(of: "Lantern", in: "turned.pdf"), try shell.box(of: "Lantern", in: "out.pdf"))
        #expect(moved.count { abs($0 - $1) < 1 } == 4)
    }

    @Test func aPageThatSharesWhatWasCutIsRedrawnToo() throws {
        // Page 2 is the lower half of what page 1 shows.
        let content = PDFFixtures.text("Apricot", at: 150) + PDFFixtures.text("Lantern", at: 60)
        try shell.scratch.write("halves.pdf", PDFFixtures.pages([content], entries: "/CropBox [0 0 300 200]"))
        try shell.run(
            """
            qpdf --qdf --empty --pages halves.pdf 1,1 -- - | perl -0pe 's/(Page 2.*?CropBox.*?)200/${1}100/s' > twice.pdf &&
            coffer add --no-read twice.pdf
            """)
        #expect(try shell.pageTexts(of: "twice.pdf") == ["Apricot Lantern", "Apricot Lantern"])
        try shell.makePDF("redact twice --area 1:0,20,300,40")
        #expect(try shell.pageTexts() == ["Lantern", "Lantern"])
        try shell.run("qpdf --qdf out.pdf - | grep -a Apricot", exits: 1)
    }

    @Test func aSignatureLosesItsPaperAndLandsWhereAsked() throws {
        // The page is grey, and leaves its coordinates scaled.
        try shell.scratch.write(
            "form.pdf", PDFFixtures.pages(["3 0 0 3 0 0 cm q 0.5 g 0 0 300 200 re f"], entries: "/Rotate 90"))
        try shell.run(
            """
            convert -size 600x400 gradient:ivory-tan -fill none -stroke navy -strokewidth 12 \
                -draw 'rectangle 100,150 500,250' ink.jpg && coffer add --no-read form.pdf ink.jpg
            """)
        try shell.makePDF("sign form --signature ink --at 40,60 --width 100")
        #expect(try shell.levels(x: 45, y: 61, width: 90, height: 1).allSatisfy { $0 ?? 255 < 60 })
        let ground = try shell.levels(x: 0, y: 0, width: 200, height: 58)
        #expect(ground[0] == ground[1])
        #expect(try shell.levels(x: 48, y: 68, width: 84, height: 12) == ground)
        #expect(try shell.levels(x: 143, y: 0, width: 50, height: 300) == ground)
        try shell.run("coffer pdf sign form --signature ink --at 150,60 --width 100", exits: 1, saying: "does not fit")
    }

    @Test func exportsAScanWithItsWordsInPlaceUnderAPassword() throws {
        try shell.scratch.write("pw", "sésame\n")
        try shell.run("pdftoppm -r 200 -f 3 -singlefile -png hoard.pdf scan && coffer add --no-read scan.png hoard.pdf")
        try shell.run("coffer pdf export scan --to locked.pdf --watermark 'Копия 副本' --new-password-file pw")
        try shell.run("pdftotext locked.pdf -", exits: 1)
        #expect(try shell.run("qpdf --password-file=pw --show-encryption locked.pdf").text.contains("AESv3"))
        try shell.run("qpdf --password-file=pw --decrypt locked.pdf out.pdf")
        #expect(try shell.pageTexts() == ["Lantern festival Копия 副本"])
        #expect(try shell.levels(x: 100, y: 70, width: 100, height: 60)[0] ?? 255 < 230)
        let offsets = zip(try shell.box(of: "festival", in: "hoard.pdf"), try shell.box(of: "festival", in: "out.pdf"))
        #expect(offsets.count { abs($0 - $1) < 5 } == 4)
        try shell.run("coffer pdf export scan --to locked.pdf", exits: 1, saying: "locked.pdf")
        try shell.run("coffer pdf export scan --to vault/a.pdf", exits: 2, saying: "inside the vault")

        try shell.makePDF("export hoard")
        #expect(try shell.pageTexts() == shell.pageTexts(of: "hoard.pdf"))

        try shell.run("coffer add --no-read locked.pdf && coffer pdf split locked", exits: 3, saying: "--password-file")
        try shell.run("coffer pdf split locked --password-file pass", exits: 3, saying: "wrong")
        try shell.makePDF("arrange locked --rotate 90 --password-file pw")
        #expect(try shell.pageTexts().joined().contains("Lantern"))
    }

    @Test func badInputIsNamedAndStoresNothing() throws {
        try shell.run(
            "echo words > note.txt && echo %PDF-1.4 > cut.pdf && coffer add --no-read hoard.pdf note.txt cut.pdf")
        for (arguments, status, words): (String, Int32, String) in [
            ("merge hoard note", 1, "not a PDF"), ("merge hoard cut", 1, "damaged"),
            ("split hoard --pages 2-4", 2, "no page 4"), ("split hoard --pages 0", 2, "1-3"),
            ("arrange hoard --rotate 45", 2, "multiple of 90"), ("redact hoard --area 1:1,1,nan,1", 2, "points"),
            ("redact hoard --area 1:900,0,9,9", 1, "outside the page"), ("redact hoard --text ' '", 2, "a letter"),
            ("sign hoard --signature hoard", 1, "not an image"),
            ("export hoard --password-file /dev/null", 2, "1 to 127"),
        ] {
            try shell.run("coffer pdf \(arguments)", exits: status, saying: words)
        }
        #expect(try shell.run("coffer ls --json").array.count == 3)
    }
}
