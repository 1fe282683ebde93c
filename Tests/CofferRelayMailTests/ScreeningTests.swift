import Testing

@testable import CofferRelayMail

private let program = bytes("MZ\u{90}\0\u{3}\0")
private func zip(firstEntry: String) -> [UInt8] {
    bytes("PK\u{3}\u{4}") + repeatElement(0, count: 26) + bytes(firstEntry)
}
private func forwarded(_ message: String) -> String { "Content-Type: message/rfc822\r\n\r\n" + message }
private func nested(_ content: String, depth: Int) -> String {
    (0..<depth).reduce(content) { multipart([$0], boundary: "level\($1)x") }
}

/// Checks that exactly this part goes, and that its neighbours stay.
private func expectDropped(_ part: String, sourceLocation: SourceLocation = #_sourceLocation) {
    let result = arrival(mail(multipart([body, part, file("bill.pdf", bytes("%PDF-1.4"))])))
    let text = result.message?.text ?? ""
    #expect(result.cover.dropped.count == 1, sourceLocation: sourceLocation)
    #expect(!text.utf8.holds(part), sourceLocation: sourceLocation)
    #expect(text.utf8.holds("The body stays.") && text.utf8.holds("JVBERi0xLjQ="), sourceLocation: sourceLocation)
}

@Suite struct ScreeningTests {
    @Test(arguments: [
        "a.exe", "a.pdf.SCR", "a.js", "a.ps1", "a.iso", "a.dmg", "a.lnk", "a.desktop", "a.html", "a.svg", ".bat",
        "a.exe. . ", "a.exe/", "a.exe::$DATA", "a.txt:b.exe", "a\u{202E}fdp.exe", "a.e\u{200B}xe", "a.exe\u{A0}",
        "=?utf-8?b?YS5leGU=?=", "=?utf-8?q?a.exe=0A?=", String(repeating: "a", count: 196) + ".exe~",
        String(repeating: "a", count: 996) + ".exe.pdf",
    ])
    func aNameIsEnough(name: String) { expectDropped(file(name)) }

    @Test(arguments: [
        ("application/pdf", "attachment; filename*=utf-8''a%2Ee%78e"),
        ("application/pdf", "attachment; filename*1=xe; filename*0=a.e"),
        ("application/pdf; name=a.exe", "attachment; filename=a.pdf"), ("text/plain; name=a.vbs", "inline"),
        ("text/html", "attachment"), ("text/html; name=a.txt", "inline"), ("IMAGE/SVG+XML", "inline"),
        ("application/x-msdownload", "inline"), ("text/x-shellscript", "inline"),
        ("application/x-iso9660-image", "attachment; filename=a.pdf"),
    ])
    func soIsAParameterOrAType(type: String, disposition: String) { expectDropped(part(type, disposition)) }

    @Test(arguments: [
        "MZ\u{90}\0", "\u{7F}ELF\u{2}", "\u{CF}\u{FA}\u{ED}\u{FE}", "#!/bin/sh\n", "L\0\0\0\u{1}\u{14}\u{2}\0",
        "[InternetShortcut]\r\n", "\u{EF}\u{BB}\u{BF} \n<!DOCTYPE HTML>", "\u{FF}\u{FE}<\0h\0t\0m\0l\0>\0",
        "<?xml version='1.0'?><!-- a > b --><svg/>", "<x:y xmlns:x='http://www.w3.org/2000/svg'/>", "vhdxfile",
    ])
    func soAreLeadingBytes(start: String) { expectDropped(file("a.pdf", bytes(start))) }

    @Test func marksFarFromTheStartAreFound() {
        expectDropped(file("a.pdf", repeatElement(0, count: 0x8001) + bytes("CD001\u{1}")))
        expectDropped(file("a.pdf", bytes("x koly") + repeatElement(0, count: 508)))
        expectDropped(file("a.pdf", repeatElement(0x20, count: 5000) + bytes("<script>")))
    }

    @Test(arguments: [
        body, "Content-Type: text/html\r\n\r\n<html><script></script>\r\n", "\r\n#!/bin/sh\n.\r\n",
        file("example.com.pdf"),
        file("exe"), file("a.csv", bytes("MZ,Mozambique\r\n")), file("a.xml", bytes("<?xml version='1.0'?><Invoice/>")),
        file("a.docx", zip(firstEntry: "[Content_Types].xml")), forwarded(mail()), file("a.eml", Array(mail().utf8)),
        part("application/zip", "inline", zip(firstEntry: "mimetypeapplication/vnd.oasis.opendocument.text")),
    ])
    func otherMailIsKeptByteForByte(content: String) {
        for text in [mail(content), mail(multipart([body, content]))] {
            let result = arrival(text)
            #expect(result.message?.text == text)
            #expect(result.cover.dropped + result.cover.archives == [])
        }
    }

    @Test func archivesAreKeptAndFlagged() {
        let text = mail(
            multipart([
                file("a.7z"), file("b.docx", zip(firstEntry: "b.exe")), file("c.zip", zip(firstEntry: "word/")),
                part("application/gzip", "inline"),
            ]))
        #expect(arrival(text).cover.archives == ["a.7z", "b.docx", "c.zip", "attachment"])
        #expect(arrival(text).message?.text == text)
    }

    @Test func messagesInTheMessageAreScreened() throws {
        let inner = mail(multipart([body, file("a.pdf", program)], boundary: "inner"))
        let wrapped = [
            forwarded(inner), part("message/rfc822", "inline", Array(inner.utf8)), file("a.EML", Array(inner.utf8)),
            file("a.eml", Array("\u{FEFF}From a Mon Jan  1 10:00:00 2024\n\(inner)".utf8)),
            file("b.eml", Array(mail(file("a.eml", Array(inner.utf8))).utf8)),
            multipart(["\r\n" + inner], "digest", boundary: "digest"), nested(file("a.pdf", program), depth: 15),
        ]
        for content in wrapped {
            expectDropped(content)
            #expect(arrival(mail(content)).cover.dropped == ["a.pdf"])
        }
        expectDropped("Content-Type: message/rfc822; name=a.hta\r\n\r\n" + mail("\r\nInner"))
        expectDropped(forwarded(mail("\r\nInner", subject: String(repeating: "a", count: 996) + ".exe")))
    }

    @Test func aMessageThatIsOnlyAProgramKeepsItsHeader() throws {
        let text = try #require(arrival(mail(file("a.exe", program))).message).text
        #expect(text.hasPrefix("From: Ann <ann@good.example>\r\nSubject: Bill\r\n"))
        #expect(text.utf8.holds("text/plain") && !text.utf8.holds("TVqQ"))
    }

    @Test func whatCannotBeCheckedIsDropped() {
        expectDropped(nested(file("a.pdf"), depth: 16))
        expectDropped(nested(file("a.pdf"), depth: 1500))
        let envelope = "From 10:00 " + String(repeating: "a", count: 1014)
        expectDropped(file("a.eml", bytes(envelope + "Content-Type: a/b; name=a.exe\r\nTo: a@b\r\n\r\nText")))
        expectDropped(file("a.eml", bytes("no header\r\n" + file("a.exe"))))
    }

    @Test func attachmentsAreCountedAsTheClientFilesThem() {
        let logo = "Content-ID: <a>\r\n" + part("image/png", "inline")
        let signature = part("application/pgp-signature", "attachment; filename=a.pdf")
        let signed = multipart([body, signature], "signed", boundary: "signed")
        let uncounted = [
            multipart(Array(repeating: logo, count: 30), "related", boundary: "related"), body,
            signed,
        ]
        func isTaken(_ files: Int, _ others: [String]) -> Bool {
            arrival(mail(multipart(Array(repeating: file("a.pdf"), count: files) + others))).message != nil
        }
        #expect(isTaken(20, uncounted))
        #expect(!isTaken(21, []))
        #expect(!isTaken(20, [signature]))
        #expect(!isTaken(20, [multipart([body, signature, signature], "signed", boundary: "signed")]))
        #expect(isTaken(20, Array(repeating: signed, count: 4)) && !isTaken(20, Array(repeating: signed, count: 5)))
        #expect(!isTaken(20, [file("a.exe")]))
        #expect(!isTaken(19, [forwarded(mail(file("a.pdf")))]))
    }

    @Test func aMessageOfTooManyPartsIsOverTheLimitsButKeepsItsSender() {
        let result = arrival(mail(multipart(Array(repeating: body, count: 1001))))
        #expect(result.message == nil)
        #expect(result.cover.sender == "ann@good.example")
    }

    @Test func theCoversTextsAreShortPlainLines() {
        let subject = "=?utf-8?q?a=0D=0Ab=1B=E2=80=AEc?= " + String(repeating: "d", count: 5000)
        let cover = arrival(mail(file("=?utf-8?q?a=07=E2=80=AEfdp.exe?="), subject: subject)).cover
        #expect(cover.subject.hasPrefix("a b c ddd") && cover.subject.count <= 1000)
        #expect(cover.dropped == ["a fdp.exe"])
    }
}
