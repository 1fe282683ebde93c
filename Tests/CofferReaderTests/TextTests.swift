import CofferReader
import Testing

@Suite struct TextTests {
    private func roundTrip(_ text: String, through encoding: String) throws -> Reading {
        let bytes = try Scratch().run(["iconv", "-f", "UTF-8", "-t", encoding, "INPUT"], input: Array(text.utf8))
        #expect(MediaType(sniffing: bytes).name == "text/plain")
        return try Reader.real.read(bytes)
    }

    @Test(arguments: ["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"], ["", "\u{FEFF}"])
    func unicodeIsReadWithAndWithoutAMark(encoding: String, mark: String) throws {
        for text in ["Café bill: 12 € 🙂\n", "Счёт за воду и свет\n", "請求書\n電気料金のお知らせ\n"] {
            let reading = try roundTrip(mark + text, through: encoding)
            #expect(reading.pages == [text])
            #expect(reading.pageCount == nil && reading.thumbnail == nil && reading.problem == nil)
        }
    }

    @Test(arguments: [
        "Café", "Müller;12,50 €\n", "Señor Núñez", "naïve", "It’s “fine” – £5", "Größe: 20 m²", "Smørrebrød på Ærø",
        "São João", "ÉTÉ À NÎMES", "José;Müller;Søren;François\n", "Água 12 m³\n", "Perché è così",
    ])
    func shortWesternFilesAreNotMistaken(text: String) throws {
        #expect(try roundTrip(text, through: "CP1252").pages == [text])
    }

    @Test(arguments: [
        ("CP932", "請求書をお送りします。お支払いは今月末までにお願いいたします。\n"),
        ("CP932", "日付,内容,金額\n2024/07/02,電気料金,8200\n2024/07/09,水道料金,3100\n"),
        ("EUC-JP", "請求書をお送りします。お支払いは今月末までにお願いいたします。\n"),
        ("ISO-2022-JP", "請求書をお送りします。\n"),
        ("GBK", "这是您本月的电费账单，请在月底之前付款。如有问题，请联系我们的客户服务中心。\n"),
        ("GBK", "日期,项目,金额\n2024-07-02,电费,82\n2024-07-09,水费,31\n"),
        ("BIG5", "這是您本月的電費帳單，請在月底之前付款。如有問題，請聯絡我們的客戶服務中心。\n"),
        ("BIG5", "日期,項目,金額\n2024-07-02,電費,82\n2024-07-09,水費,31\n"),
        ("EUC-KR", "이번 달 전기 요금 청구서입니다. 월말까지 납부해 주시기 바랍니다.\n"),
        ("EUC-KR", "날짜,내용,금액\n2024-07-02,전기 요금,8200\n"),
        ("CP1251", "Счёт за электричество нужно оплатить до конца месяца.\n"),
        ("KOI8-R", "Счёт за электричество нужно оплатить до конца месяца.\n"),
        ("CP1253", "Ο λογαριασμός του ρεύματος πρέπει να πληρωθεί μέχρι το τέλος του μήνα.\n"),
        ("CP1250", "Rachunek za prąd należy zapłacić do końca miesiąca. Dziękujemy za współpracę.\n"),
        ("CP1250", "Účet za elektřinu je třeba zaplatit do konce měsíce. Děkujeme za vaši důvěru.\n"),
        ("CP1254", "Elektrik faturasının ay sonuna kadar ödenmesi gerekiyor. Teşekkür ederiz, sağ olun.\n"),
    ])
    func codePagesAreTold(encoding: String, text: String) throws {
        #expect(try roundTrip(text, through: encoding).pages == [text])
    }

    @Test func accentFarDownATableIsFound() throws {
        let text = String(repeating: "2024-07-02;Groceries;12.50\n", count: 5000) + "2024-07-03;Café;3.20\n"
        #expect(try roundTrip(text, through: "CP1252").pages.first?.hasSuffix("Café;3.20\n") == true)
    }

    @Test func lineEndsBecomeLineFeedsAndControlsBecomeSpaces() throws {
        let reading = try Reader.real.read(Array("a\r\nb\rc\n\u{C}d\te\u{1B}[2J\u{9B}f".utf8))
        #expect(reading.pages == ["a\nb\nc\n\nd\te [2J f"])
    }

    @Test func oneBadByteLeavesUTF8AsItIs() throws {
        let text = "Größe, Gebühr, Änderung, Übergabe "
        #expect(try Reader.real.read(Array(text.utf8) + [0xFF, 0x0A]).pages == [text + "\u{FFFD}\n"])
    }

    @Test func textOverTheLimitIsCutBetweenCharacters() throws {
        let reading = try Reader.real.read(Array(String(repeating: "€", count: ReadingLimits.textBytes / 3 + 9).utf8))
        #expect(reading.problem == "only the first 16 MiB of its text were read")
        #expect(reading.pages.first?.utf8.count == ReadingLimits.textBytes / 3 * 3)
    }
}
