import CofferMessages
import CofferReader
import CofferSamples
import Foundation
import Testing

/// Barcodes are made by qrencode and zint, distorted by ImageMagick, and read back by zbarimg and ZXingReader.
@Suite struct BarcodeTests {
    struct Sample: CustomTestStringConvertible {
        let barcode: Barcode
        /// What makes zint draw it.
        let zint: String

        init(_ format: Barcode.Format, _ text: String, _ symbology: String, data: String? = nil) {
            (barcode, zint) = (
                Barcode(format: format, text: text), "zint --quietzones -b \(symbology) -d '\(data ?? text)'"
            )
        }

        var testDescription: String { barcode.format.rawValue }
    }

    static let link = "otpauth://totp/Example:alice@example.com?secret=JBSWY3DPEHPK3PXP&issuer=Example"
    /// As long as Google Authenticator's transfer codes get, with ten accounts.
    static let transfer =
        "otpauth-migration://offline?data=" + Data((0..<900).map { UInt8($0 * $0 * 31 % 251) }).base64EncodedString()
    static let samples = [
        Sample(.qr, link, "QRCODE"), Sample(.aztec, "M1DOE/JANE EABC123 LHRJFKBA 0117 123Y012A0001 100", "AZTEC"),
        Sample(.dataMatrix, "Member 0042-7781-9920", "DATAMATRIX"),
        Sample(.pdf417, "@\n\u{1e}\rANSI 636000090002DL00410278DAQT64235789\nDCSSAMPLE", "PDF417"),
        Sample(.code128, "Card-6340 0412", "CODE128"),
        Sample(.gs1128, "010950110153000310AB12\u{1d}2177", "GS1_128", data: "[01]09501101530003[10]AB12[21]77"),
        Sample(.code39, "LIB+A0042", "CODE39"), Sample(.code93, "Gym 00731", "CODE93"),
        Sample(.codabar, "A2123400567B", "CODABAR"), Sample(.itf, "00123456789012", "C25INTER"),
        Sample(.ean13, "4006381333931", "EANX_CHK"), Sample(.ean8, "96385074", "EANX_CHK"),
        Sample(.upcA, "036000291452", "UPCA_CHK"), Sample(.upcE, "04252614", "UPCE_CHK"),
    ]

    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @discardableResult
    private func shell(_ script: String) throws -> [UInt8] {
        try scratch.run(["-C", scratch.folder.path, "bash", "-ec", script])
    }

    private func scan(_ bytes: [UInt8], onRefused: (Int) -> Void = { _ in }) throws -> [Barcode] {
        try Reader.real.barcodes(in: MemoryFile(holding: bytes), as: MediaType(sniffing: bytes), onRefused: onRefused)
    }

    @Test func everyFormatHasASample() {
        #expect(Self.samples.map(\.barcode.format) == Barcode.Format.allCases)
    }

    @Test(arguments: samples) func eachFormatIsReadInACornerOfADarkScreenshot(sample: Sample) throws {
        let image = try shell(
            """
            \(sample.zint) --scale 2 -o code.png
            convert -size 1080x2000 xc:white -font DejaVu-Sans -pointsize 40 -annotate +40+100 'Show this at the till' \
                code.png -geometry +30+1450 -composite -negate png:-
            """)
        #expect(try scan(image) == [sample.barcode])
    }

    @Test(arguments: zip(samples, stride(from: 17, to: 360, by: 25).map { $0 }))
    func eachFormatIsReadInATurnedPhoto(sample: Sample, degrees: Int) throws {
        let image = try shell(
            """
            \(sample.zint) --scale 3 -o code.png
            convert code.png -bordercolor white -border 60 -background gray40 -rotate \(degrees) card.png
            convert -size 2600x2000 xc:gray40 card.png -geometry +150+100 -composite -colorspace Gray +level 15%,80% \
                -blur 0x1.2 -seed 1 -attenuate 0.3 +noise Gaussian jpg:-
            """)
        #expect(try scan(image) == [sample.barcode])
    }

    @Test(arguments: [
        "-sample 25% png:-", "-resize 65% jpg:-", "-shave 16x16 png:-", "-flop png:-", "-negate webp:-", "bmp3:-",
        "-transparent white -background black -alpha background png32:-",
        "-negate -transparent black -background white -alpha background png32:-",
        "-resize 250% -virtual-pixel white -distort Barrel '0 0.03 0' -blur 0x1.5 jpg:-",
        "-resize 300% -virtual-pixel gray -define distort:viewport=4032x3024 -distort Perspective "
            + "'0,0 1500,500 1500,0 2900,900 1500,1500 2500,2300 0,1500 1000,2100' -blur 0x2 jpg:-",
    ])
    func aDenseTransferCodeSurvives(distortion: String) throws {
        let image = try shell("qrencode -s 4 -l M -o code.png '\(Self.transfer)'; convert code.png \(distortion)")
        #expect(try scan(image) == [Barcode(format: .qr, text: Self.transfer)])
    }

    @Test func allCodesOfOneImageAreRead() throws {
        let drawing = Self.samples.enumerated().map { "\($1.zint) --scale 2 -o code\($0).png\n" }.joined()
        let image = try shell(
            drawing + "qrencode -o code.png second; montage -font DejaVu-Sans code*.png -tile 3x -geometry +60+60 png:-"
        )
        #expect(try Set(scan(image)) == Set(Self.samples.map(\.barcode) + [Barcode(format: .qr, text: "second")]))
    }

    @Test func thePagesOfAPDFAreReadInOrderAndOnceEach() throws {
        let pages = try ["page1", "page2", "page1"].enumerated().flatMap { index, text in
            let rows = try shell("qrencode -t ASCII \(text)").split(separator: 0x0A).reversed()
            let squares = rows.enumerated().flatMap { row, cells in
                cells.enumerated().filter { $1 == 0x23 }.map { "\(400 + $0.offset) \(50 + row * 2) 1 2 re " }
            }
            let ink = squares.joined() + "f"
            return [
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents \(4 + index * 2) 0 R>>",
                "<</Length \(ink.count)>>\nstream\n\(ink)\nendstream",
            ]
        }
        let tree = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R 5 0 R 7 0 R]/Count 3>>"]
        #expect(try scan(HandmadeFiles.pdf(tree + pages)).map(\.text) == ["page1", "page2"])
    }

    @Test func printIsNotTakenForABarcode() throws {
        let files = try Paperwork.files().filter { [.image, .pdf].contains(MediaType(sniffing: $0.bytes).family) }
        try #require(!files.isEmpty)
        for file in files { #expect(try scan(file.bytes).isEmpty, "\(file.path)") }
    }

    @Test func aPictureWithoutABarcodeHasNone() throws {
        for picture in ["-size 1500x1000 -seed 2 plasma: -sharpen 0x3", "-size 1x1 xc:white", "-size 900x2 gradient:"] {
            #expect(try scan(shell("convert \(picture) png:-")).isEmpty)
        }
    }

    @Test(arguments: [
        #"printf 'a\377\376b' | qrencode -8 -o -"#, #"printf 'M\374ller' | qrencode -8 -o -"#,
        "zint -b QRCODE --eci 25 -d text --quietzones --scale 3 --direct --filetype png",
        "zint -b QRCODE --structapp 1,2 -d part --quietzones --scale 3 --direct --filetype png",
        "zint -b DATAMATRIX --gs1 -d '[01]09501101530003' --quietzones --scale 3 --direct --filetype png",
        "zint -b DBAR_OMN -d 0950110153000 --quietzones --scale 3 --direct --filetype png",
    ])
    func whatCannotBeKeptExactlyIsRefused(command: String) throws {
        let image = try shell("\(command) | tee odd.png")
        let error = #expect(throws: ReaderError.self) { try scan(image) }
        #expect(error?.description.contains("cannot be kept exactly") == true)
        var refused = 0
        let both = try shell("qrencode -o plain.png plain; convert odd.png plain.png +append png:-")
        #expect(try scan(both) { refused = $0 }.map(\.text) == ["plain"])
        #expect(refused == 1)
    }

    @Test(arguments: ["Zoë 日本 🔑", "e\u{301}\0\u{1b}[2J\r\n"]) func anyTextComesBackByteForByte(text: String) throws {
        try scratch.write(text.utf8, to: "text")
        #expect(try scan(shell("qrencode -8 -r text -o -")).map { Array($0.text.utf8) } == [Array(text.utf8)])
        for format in Barcode.Format.allCases where !format.isLinear {
            let image = try Reader.real.draw(Barcode(format: format, text: text)).png(scale: 4)
            #expect(try scan(image).map { Array($0.text.utf8) } == [Array(text.utf8)], "\(format)")
        }
    }

    @Test func filesThatCannotBeSearchedAreNamed() throws {
        let cases = [
            (Array("words".utf8), "it is not an image or a PDF"),
            (Array(try shell("qrencode -o - text").prefix(20)), "it is damaged or cut short"),
            (HandmadeFiles.blankPDF(pages: 51), "it has more than 50 pages, too many to search for barcodes"),
        ]
        for (bytes, problem) in cases {
            #expect(#expect(throws: ReaderError.self) { try scan(bytes) }?.description == problem)
        }
    }

    @Test(arguments: samples.map(\.barcode) + [Barcode(format: .qr, text: transfer)])
    func otherProgramsReadThePNGAndTheTerminal(barcode: CofferMessages.Barcode) throws {
        let image = try Reader.real.draw(barcode)
        try scratch.write(image.png(scale: 7), to: "code.png")
        try scratch.write(try darkTerminal(showing: image), to: "screen.pgm")
        try shell("convert screen.pgm screen.png")
        for file in ["code.png", "screen.png"] {
            let command =
                [.aztec, .dataMatrix, .pdf417].contains(barcode.format)
                ? "ZXingReader -bytes \(file); echo" : "zbarimg -q --raw --nodbus -Supca.enable -Supce.enable \(file)"
            #expect(String(decoding: try shell(command), as: UTF8.self) == barcode.text + "\n", "\(file)")
        }
    }

    /// The lines as a PGM, in characters of 6 by 12 pixels, with black around them.
    private func darkTerminal(showing image: BarcodeImage) throws -> [UInt8] {
        let (colours, reset) = ("\u{1b}[38;5;16;48;5;231m", "\u{1b}[0m")
        let lines = image.terminalLines
        try #require(lines.allSatisfy { $0.hasPrefix(colours) && $0.hasSuffix(reset) })
        let cells = lines.map { "██" + $0.dropFirst(colours.count).dropLast(reset.count) + "██" }
        try #require(cells.allSatisfy { $0.count == image.terminalColumns + 4 })
        let rows = cells.flatMap { line in
            [["█▀▌", "█▀▐"], ["█▄▌", "█▄▐"]].flatMap { halves in
                let row = line.flatMap { cell in halves.map { $0.contains(cell) ? UInt8.min : .max } }
                return repeatElement(row.flatMap { repeatElement($0, count: 3) }, count: 6)
            }
        }
        return Array("P5 \(rows[0].count) \(rows.count) 255\n".utf8) + rows.joined()
    }

    @Test(arguments: [
        (Barcode.Format.ean13, "4006381333932", "check digit of"), (.ean13, "400638133393", "13 digits"),
        (.ean8, "9638507A", "8 digits"), (.upcA, "036000291453", "check digit of"),
        (.upcE, "04252615", "check digit of"),
        (.upcE, "24252614", "0 or 1"), (.itf, "12345", "even"), (.code39, "lower", "capital"),
        (.codabar, "1234", "A1234B"), (.code128, "Zoë", "ASCII"), (.qr, "", "empty"), (.gs1128, "AB12", "two digits"),
        (.gs1128, "0109501101530003\u{1d}2177", "does not fit"),
        (.qr, String(repeating: "a", count: 3000), "does not fit"),
        (.aztec, String(repeating: "1", count: 9000), "too long"),
    ])
    func aTextThatTheFormatCannotHoldIsRefused(format: Barcode.Format, text: String, words: String) {
        let error = #expect(throws: ReaderError.self) { try Reader.real.draw(Barcode(format: format, text: text)) }
        #expect(error?.description.contains(words) == true)
    }

    @Test(arguments: 0...9) func upcECheckDigitsAgreeWithZint(last: Int) throws {
        let accepted = (0...9).map { "065432\(last)\($0)" }.filter { Barcode(format: .upcE, text: $0).problem == nil }
        try #require(accepted.count == 1)
        try shell("zint -b UPCE_CHK -d \(accepted[0]) --dump")
    }

    @Test func repliesOutOfBoundsAreRefused() throws {
        let code = Barcode(format: .qr, text: "x")
        let replies: [WorkerReply] = [
            .drawn([]), .drawn([[true, true], [true]]), .drawn(Array(repeating: [true], count: 201)),
            .barcodes(PageBarcodes(barcodes: Array(repeating: code, count: 257), refused: 0)),
            .barcodes(
                PageBarcodes(barcodes: [Barcode(format: .qr, text: String(repeating: "1", count: 7090))], refused: 0)),
        ]
        for reply in replies { #expect(throws: MalformedMessage.self) { try WorkerReply(decoding: reply.encoded) } }
        let standIn = try StandIn("request; reply one; request", replies: ["one": .drawn([[true]])])
        let error = #expect(throws: ReaderError.self) { try standIn.reader.draw(code) }
        #expect(error?.description.contains("invalid reply") == true)
        #expect(standIn.started.map(processExists) == [false])
    }
}
