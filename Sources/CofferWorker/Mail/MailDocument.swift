import CGMime
import CUchardet
import CofferMessages
import Glibc

/// A message as one page: its main header fields and its body, and then those of the messages in it.
struct MailDocument: Document {
    let parts: MailParts

    /// What programs really write when they say that they write the key.
    private static let supersets = [
        "iso-8859-1": "CP1252", "iso-8859-9": "CP1254", "gb2312": "GB18030", "gbk": "GB18030", "euc-kr": "CP949",
        "ks_c_5601-1987": "CP949", "shift_jis": "CP932", "big5": "CP950", "iso-2022-jp": "ISO-2022-JP-3",
    ]

    func outline(withThumbnail: Bool) -> DocumentOutline {
        var outline = DocumentOutline(pageCount: 1)
        outline.hasFixedPages = false
        return outline
    }

    func pictures(ofPage index: Int) -> [Picture] { [] }

    func text(ofPage index: Int, recognizer: PageRecognizer) -> PageText {
        var (texts, size, fault) = ([String](), 0, parts.fault)
        for passage in parts.passages where size <= ReadingLimits.textBytes {
            switch passage {
            case .heading(let text):
                texts.append(String(withUnixLines: Array(text.utf8)))
                size += text.utf8.count
            case .body(let object, let isAlternative):
                let (text, isWhole) = Self.text(of: object)
                if !isWhole { fault = .tooMuchText }
                size += text.utf8.count
                // The plain form is sometimes only a pointer to the HTML, so neither is left unread.
                guard isAlternative, let first = texts.popLast() else {
                    texts.append(text)
                    continue
                }
                var merged = MergedText(first)
                merged.addNew(lines: text.split(separator: "\n").map(String.init))
                texts.append(merged.whole)
            }
        }
        return PageText(text: texts.joined(separator: "\n\n"), fault: fault)
    }

    private static func text(of object: MailParts.Object) -> (text: String, isWhole: Bool) {
        let enough = ReadingLimits.textBytes * 2
        let utf8 = MailParts.content(of: object).withUnsafeBytes { bytes in
            charset(named: MailParts.parameter("charset", of: object).lowercased(), of: bytes)
                .utf8(from: bytes, enough: enough)
        }
        let isWhole = utf8.count < enough
        let text = String(withUnixLines: utf8)
        if MailParts.type(of: object) == "text/html" { return (HTMLText.text(of: text), isWhole) }
        guard MailParts.parameter("format", of: object).lowercased() == "flowed" else { return (text, isWhole) }
        return (unflowed(text, deletesSpace: MailParts.parameter("delsp", of: object).lowercased() == "yes"), isWhole)
    }

    /// Bytes that are valid UTF-8 beyond ASCII are that, whatever the label says.
    private static func charset(named name: String, of bytes: UnsafeRawBufferPointer) -> Charset {
        let isValid = String(validating: bytes, as: UTF8.self) != nil
        if isValid, !name.hasPrefix("utf-16"), bytes.contains(where: { $0 >= 0x80 }) { return .utf8 }
        guard !["", "us-ascii", "utf-8"].contains(name) else { return Charset.detect(in: bytes) }
        let known = supersets[name] ?? String(header: g_mime_charset_iconv_name(name))
        guard let converter = iconv_open("UTF-8", known), Int(bitPattern: converter) != -1 else {
            return Charset.detect(in: bytes)
        }
        iconv_close(converter)
        return Charset(name: known)
    }

    /// RFC 3676: a line that ends in a space goes on in the next, which may be in the middle of a word.
    private static func unflowed(_ text: String, deletesSpace: Bool) -> String {
        var joined: [UInt8] = []
        for whole in text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false) {
            let line = whole.dropFirst(whole.first == 0x20 ? 1 : 0)
            let goesOn = line.last == 0x20 && line.first != UInt8(ascii: ">") && !line.elementsEqual("-- ".utf8)
            joined += line.dropLast(goesOn && deletesSpace ? 1 : 0)
            if !goesOn { joined.append(0x0A) }
        }
        return String(decoding: joined, as: UTF8.self)
    }
}
