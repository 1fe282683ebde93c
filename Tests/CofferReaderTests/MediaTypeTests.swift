import CofferReader
import Testing

@Suite struct MediaTypeTests {
    private static func zip(_ entry: String) -> String { "PK\u{3}\u{4}" + String(repeating: "\0", count: 26) + entry }

    @Test(arguments: [
        ("\0\0\0\u{14}ftypisom\0\0\0\0mp41", "video/mp4", MediaType.Family.video),
        ("\0\0\0\u{14}ftypqt  \0\0\0\0qt  ", "video/quicktime", .video),
        ("\0\0\0\u{14}ftypmif1\0\0\0\0heic", "image/heic", .image),
        (zip("mimetypeapplication/vnd.oasis.opendocument.textPK"), "application/vnd.oasis.opendocument.text", .office),
        (
            zip("[Content_Types].xml") + zip("xl/workbook.xml"),
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", .office
        ),
        (zip("a.pdf%PDF-1.4\n1 0 obj"), "application/zip", .other),
        ("From: a@example.org\r\nSubject: Hello\r\n\r\nHello", "message/rfc822", .mail),
        ("From - Thu Mar 14 08:00:00 2024\nReceived: by a\n\tfor b\nX-Long: cut", "message/rfc822", .mail),
        ("From: Accounts\nTo: All staff\nSubject: A memo\n\nHello", "text/plain", .text),
        ("From 10:30 on\nNote: ask a@example.org\n", "text/plain", .text),
        ("{\\rtf1 Hello}", "application/rtf", .office),
        ("\n\n%PDF-1.4\n1 0 obj", "application/pdf", .pdf),
        ("A PDF starts with %PDF-1.4 and then has 1 0 obj", "text/plain", .text),
        ("BMW service history, 2019 to 2024", "text/plain", .text),
        ("GIF89a is the newer version", "text/plain", .text),
        ("", "application/octet-stream", .other),
        (String(repeating: "\0", count: 64), "application/octet-stream", .other),
    ])
    func typeComesFromTheBytes(head: String, name: String, family: MediaType.Family) {
        let type = MediaType(sniffing: Array(head.utf8))
        #expect(type == MediaType(name: name))
        #expect(type.family == family)
        #expect(type.isReadable == (family != .other))
    }

    @Test(arguments: [64, 256, 4096])
    func randomBytesAreNotText(length: Int) {
        var random = SeededRandom(state: UInt64(length))
        #expect((0..<500).count { _ in MediaType(sniffing: random.bytes(length)).family == .text } == 0)
    }

    @Test func everyCutOfAHeaderStaysWithinItsFamilyOrIsUnknown() {
        let heads: [(String, MediaType.Family)] = [
            ("\0\0\u{7F}\u{7F}ftypisom", .video), ("BM" + String(repeating: "\0", count: 12) + "(\0\0\0", .image),
            (Self.zip("mimetypeapplication/vnd.oasis.opendocument.text"), .office),
        ]
        for (head, family) in heads {
            let families = (0...head.utf8.count).map { MediaType(sniffing: Array(head.utf8.prefix($0))).family }
            #expect(Set(families).isSubset(of: [family, .text, .other]) && families.last == family)
        }
    }
}
