import CofferTestSupport
import Foundation
import Testing

/// ImageMagick takes the photos, and poppler and qpdf look at the results.
struct ScanCommandTests {
    private static let corners: [Double] = [330, 70, 850, 110, 960, 860, 190, 820]

    /// Writes `page.png`, 600 by 850 pixels, with a red band along its top and a blue picture lower down.
    private func shellWithPage() throws -> Shell {
        let shell = try Shell()
        try shell.run(
            """
            convert -size 600x850 xc:white -fill '#b02020' -draw 'rectangle 0,0 600,80' \
              -fill '#204080' -draw 'rectangle 150,520 450,720' -font DejaVu-Sans -pointsize 24 -fill black \
              -annotate +50+170 'The tenant keeps the garden tidy\\n\\nand waters the greenhouse weekly.\\n\\n\
            Rent is paid to Hawthorn Estates\\n\\nbefore the first working Monday.' PNG24:page.png
            """)
        return shell
    }

    /// The page at `corners` on a brown table, with a shadow over the lower half.
    private func photograph(as name: String, turned degrees: Int = 0, in shell: Shell) throws {
        let places = zip(["0,0", "600,0", "600,850", "0,850"], [0, 2, 4, 6]).map {
            "\($0) \(Self.corners[$1]),\(Self.corners[$1 + 1])"
        }
        try shell.run(
            """
            convert page.png -virtual-pixel background -background '#7a6a50' -define distort:viewport=1200x940+0+0 \
              -distort Perspective '\(places.joined(separator: " "))' \
              \\( -size 120x94 xc:gray92 -fill gray50 -draw 'polygon 0,40 120,25 120,94 0,94' -resize 1000% \\) \
              -compose multiply -composite -seed 1 -attenuate 0.2 +noise Gaussian -rotate \(degrees) \(name)
            """)
    }

    /// Red, green and blue at a place given in hundredths of the image.
    private func colour(_ x: Int, _ y: Int, of image: String, in shell: Shell) throws -> [Int] {
        let bytes = try shell.run("convert \(image) -scale '100x100!' -crop 1x1+\(x)+\(y) -depth 8 rgb:-").bytes
        try #require(bytes.count == 3)
        return bytes.map(Int.init)
    }

    @Test func photosBecomeOneUprightCleanDocumentThatKeepsThem() throws {
        let shell = try shellWithPage()
        try photograph(as: "a.jpg", in: shell)
        try photograph(as: "b.jpg", turned: 90, in: shell)
        try shell.run(
            "head -c 9000 a.jpg > cut.jpg && echo words > note.jpg && coffer add b.jpg --no-read --folder Home")
        try shell.run("mv b.jpg b.kept")
        let scan = try shell.run(
            "coffer scan a.jpg cut.jpg b.jpg note.jpg gone.jpg --title Lease --tag flat --json", exits: 5,
            saying: "cut.jpg: it is damaged")
        #expect(scan.list("skipped").map { $0["source"] as? String } == ["cut.jpg", "note.jpg", "gone.jpg"])
        let item = try #require(scan.list("added").first)
        #expect(["kind", "title", "folder"].map { item[$0] as? String } == ["document", "Lease", "Home"])
        #expect(item["pages"] as? Int == 2 && item["tags"] as? [String] == ["flat"])
        #expect(try shell.run("coffer search Hawthorn greenhouse --json").titles == ["Lease"])
        try shell.run("coffer cat Lease --attachment a.jpg | cmp - a.jpg")
        try shell.run("coffer cat Lease --attachment b.jpg | cmp - b.kept && coffer cat b.jpg | cmp - b.kept")

        try shell.run("coffer cat Lease > out.pdf && qpdf --check out.pdf && pdfimages -j out.pdf out")
        for image in ["out-000.jpg", "out-001.jpg"] {
            let shape = try #require(Double(shell.run("identify -format '%[fx:h/w]' \(image)").text))
            #expect((1.2...1.6).contains(shape))
            for (x, y) in [(4, 14), (95, 14), (4, 96), (95, 96)] {
                #expect(try colour(x, y, of: image, in: shell).allSatisfy { $0 > 240 }, "paper at \(x), \(y)")
            }
            let (band, picture) = (try colour(50, 4, of: image, in: shell), try colour(50, 72, of: image, in: shell))
            #expect(band[0] > band[1] + 80 && picture[2] > picture[0] + 50 && picture[0] < 80)
        }

        let again = try shell.run("coffer scan a.jpg b.jpg --json")
        #expect(
            again.list("added").isEmpty && again.list("duplicates").first?["id"] as? String == item["id"] as? String)
        try shell.run("coffer scan note.jpg", exits: 1, saying: "not an image")
    }

    @Test func cornersAreFoundAndCanBeGiven() throws {
        let shell = try shellWithPage()
        try photograph(as: "a.jpg", in: shell)
        let pages = try shell.run("coffer scan a.jpg page.png --find-corners --json").list("pages")
        let found = try #require(pages.first?["corners"] as? [Int])
        #expect(zip(found, Self.corners).allSatisfy { abs(Double($0) - $1) < 12 }, "\(found)")
        #expect(pages.last?["corners"] is NSNull && pages.last?["width"] as? Int == 600)
        #expect(try shell.run("coffer ls --json").array.isEmpty)

        try shell.run(
            """
            coffer scan page.png a.jpg --no-read --filter none --corners 1:450,720,150,520,450,520,150,720 --corners none
            coffer cat page.pdf > out.pdf && pdfimages -j out.pdf out
            """)
        #expect(try shell.run("identify -format '%w %h' out-000.jpg").text == "300 200")
        #expect(
            try zip(colour(3, 3, of: "out-000.jpg", in: shell), [0x20, 0x40, 0x80]).allSatisfy { abs($0 - $1) < 6 })
        #expect(try #require(Int(shell.run("identify -format %w out-001.jpg").text)) >= 1200)

        for wrong in ["1,2,3", "0:none", "2:none", "0,0,9,0,2,2,0,9", "nan,0,9,0,9,9,0,9"] {
            try shell.run("coffer scan a.jpg --corners \(wrong)", exits: 2)
        }
        try shell.run("coffer scan a.jpg --corners 0,0,9000,0,9000,9000,0,9000", exits: 1, saying: "far outside")
        try shell.run("coffer scan a.jpg --filter sepia", exits: 2, saying: "colour, grey, bw or none")
    }

    @Test func straightPagesKeepEveryPixelAndNoMetadata() throws {
        let shell = try shellWithPage()
        try shell.run(
            """
            convert page.png -set comment 'Taken in Utrecht' page.jpg && echo 'a film of Utrecht' >> page.jpg
            coffer scan page.png page.jpg --no-read && coffer cat page.pdf > out.pdf && pdfimages -all out.pdf out
            """)
        try shell.run("compare -metric AE page.png out-000.png null: && compare -metric AE page.jpg out-001.jpg null:")
        #expect(try shell.run("grep -l Utrecht page.jpg out.pdf").text == "page.jpg\n")
    }

    @Test(arguments: [(183.0, "gray", "8"), (-92, "bw", "1")])
    func turnedAndSkewedScansAreLevelled(degrees: Double, filter: String, bits: String) throws {
        let shell = try shellWithPage()
        try shell.run(
            """
            convert page.png -background white -rotate \(degrees) +repage askew.png
            coffer scan askew.png --filter \(filter) --no-read && coffer cat askew.pdf > out.pdf
            pdfimages -png out.pdf out
            """)
        #expect(try shell.run("pdfimages -list out.pdf | awk 'NR == 3 { print $6, $8 }'").text == "gray \(bits)\n")
        // Only if it is level does the band's lower edge fit in a few rows.
        let rows = try shell.run("convert out-000.png -threshold 60% -scale '1x!' -depth 8 gray:-").bytes
        let band = rows.indices.filter { rows[$0] < 90 }
        #expect((77...84).contains(band.count) && band.allSatisfy { $0 < rows.count / 3 }, "\(band.count)")
    }

    @Test func addReadsAPageAtASlantAndLoadsNoOCRForScenery() throws {
        let shell = try shellWithPage()
        try photograph(as: "a.jpg", in: shell)
        try shell.run("coffer add a.jpg")
        #expect(try shell.run("coffer search Hawthorn greenhouse Monday kind:document --json").titles == ["a"])

        // A language that is missing is reported as soon as OCR is wanted.
        try shell.run(
            """
            coffer config set ocr.languages xyz
            convert -seed 1 -size 500x300 plasma:fractal -resize 400% -font DejaVu-Sans -pointsize 80 \
              -annotate +900+1000 Hotel -orient RightTop view.jpg
            convert -size 700x400 xc:'#202124' -font DejaVu-Sans -pointsize 30 -fill white -annotate +90+90 Wallet screen.png
            coffer add view.jpg screen.png
            """)
        #expect(try !shell.run("coffer show view").text.contains("xyz"))
        #expect(try shell.run("coffer show screen").text.contains("xyz"))
    }

    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func noHolidayPhotoAmongTheSamplesAsksForOCR() throws {
        let shell = try Shell()
        let added = try shell.run(
            """
            coffer config set ocr.languages xyz >&2 && cd \(SharedSamples.folder)/photos
            coffer add *.jpg *.png *.webp *.avif *.gif iphone-7.heic --json
            """
        ).list("added")
        let asked = try added.compactMap { $0["name"] as? String }.filter {
            try shell.run("coffer show \($0)").text.contains("xyz")
        }
        #expect(added.count > 15 && asked == ["plot.png"])
    }
}
