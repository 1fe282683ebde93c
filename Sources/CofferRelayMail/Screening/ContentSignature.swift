/// What an attachment is by the marks in its bytes.
struct ContentSignature {
    private let bytes: UnsafeRawBufferPointer

    /// How much is read as text.
    private static let textLength = 4096

    private static let prefixes: [(mark: String, kind: AttachmentKind)] = [
        ("\u{7F}ELF", .executable), ("dex\n0", .executable), ("\0asm", .executable),
        ("\u{CA}\u{FE}\u{BA}\u{BE}", .executable), ("\u{ED}\u{AB}\u{EE}\u{DB}", .executable),
        ("\u{CE}\u{FA}\u{ED}\u{FE}", .executable), ("\u{CF}\u{FA}\u{ED}\u{FE}", .executable),
        ("\u{FE}\u{ED}\u{FA}\u{CE}", .executable), ("\u{FE}\u{ED}\u{FA}\u{CF}", .executable),
        ("!<arch>\ndebian", .executable),
        ("vhdxfile", .diskImage), ("conectix", .diskImage), ("KDMV", .diskImage), ("QFI\u{FB}", .diskImage),
        ("MSWIM\0", .diskImage), ("<<< Oracle VM", .diskImage),
        ("L\0\0\0\u{1}\u{14}\u{2}\0", .shortcut), ("book\0\0\0\0mark", .shortcut),
        ("ITSF\u{3}\0", .markup),
    ]
    private static let archives = [
        "PK\u{3}\u{4}", "PK\u{7}\u{8}", "Rar!\u{1A}\u{7}", "7z\u{BC}\u{AF}'\u{1C}", "\u{1F}\u{8B}", "\u{1F}\u{9D}",
        "\u{FD}7zXZ\0", "(\u{B5}/\u{FD}", "MSCF\0", "xar!\0", "x\u{9F}>\"",
    ]
    private static let openings: [(mark: String, kind: AttachmentKind)] = [
        ("#!", .script), ("<?php", .script), ("@echo off", .script), ("#@~^", .script), ("regedit4", .script),
        ("windows registry editor", .script), ("[internetshortcut]", .shortcut), ("[desktop entry]", .shortcut),
    ]
    /// The first elements that make a browser take a file for a page, and others that act at once.
    private static let elements: Set = [
        "html", "head", "body", "script", "iframe", "h1", "div", "font", "table", "a", "style", "title", "b", "br", "p",
        "meta", "img", "object", "embed", "svg",
    ]

    /// The bytes must outlive it.
    init(_ bytes: UnsafeRawBufferPointer) { self.bytes = bytes }

    var kind: AttachmentKind? {
        // Text can begin with these two letters as well.
        if has("MZ"), bytes.prefix(64).contains(0) { return .executable }
        if let known = Self.prefixes.first(where: { has($0.mark) }) { return known.kind }
        if has("CD001\u{1}", at: 0x8001) || has("BEA01\u{1}", at: 0x8001) { return .diskImage }
        if has("koly\0", at: bytes.count - 512) || has("conectix", at: bytes.count - 512) { return .diskImage }
        if Self.archives.contains(where: { has($0) }) { return isOffice ? nil : .archive }
        if has("ustar", at: 257) || has("BZh") && has("1AY&SY", at: 4) { return .archive }
        let text = text
        return Self.openings.first { text.starts(with: $0.mark.utf8) }?.kind ?? (Self.isMarkup(text) ? .markup : nil)
    }

    /// Whether it is a ZIP file whose first entry is that of an Office or OpenDocument file.
    var isOffice: Bool {
        let entries = [
            "mimetypeapplication/vnd.oasis.opendocument.", "[Content_Types].xml", "_rels/", "docProps/", "customXml/",
            "word/", "xl/", "ppt/",
        ]
        return has("PK\u{3}\u{4}") && entries.contains { has($0, at: 30) }
    }

    /// The start in lower case, past any byte-order mark and white space. Leaving out zeros reads UTF-16 too.
    private var text: ArraySlice<UInt8> {
        bytes.drop { $0 <= 0x20 || $0 >= 0xFE || $0 == 0xEF || $0 == 0xBB || $0 == 0xBF }.prefix(Self.textLength)
            .filter { $0 != 0 }.lowercased[...]
    }

    private static func isMarkup(_ text: ArraySlice<UInt8>) -> Bool {
        guard text.first == UInt8(ascii: "<") else { return false }
        if ["www.w3.org/1999/xhtml", "www.w3.org/2000/svg"].contains(where: text.holds) { return true }
        var rest = text
        while let end = [("<!--", "-->"), ("<?", ">")].first(where: { rest.starts(with: $0.0.utf8) })?.1 {
            // A comment that outlasts what is read could hide anything.
            guard let next = rest.dropFirst(2).after(end) else { return true }
            rest = next.drop { $0 <= 0x20 }
        }
        guard let first = rest.first else { return true }
        let name = rest.dropFirst(rest.starts(with: "<!doctype".utf8) ? 9 : 1).drop { $0 <= 0x20 }
            .prefix { $0 > 0x20 && !$0.isOne(of: "/>[") }
        return first == UInt8(ascii: "<") && elements.contains(name.text)
    }

    /// Each scalar of `mark` stands for one byte.
    private func has(_ mark: String, at offset: Int = 0) -> Bool {
        offset >= 0 && bytes.dropFirst(offset).starts(with: mark.unicodeScalars) { $0 == $1.value }
    }
}
