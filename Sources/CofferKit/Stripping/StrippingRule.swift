import CofferReader

/// What stripping does with a kind of file. It is told from the file's first bytes, and never from its name.
enum StrippingRule {
    /// The worker cleans it, or refuses it.
    case clean(isVideo: Bool)
    /// It has no hidden part.
    case text
    /// Paperwork and the like, which can have pictures inside.
    case container(String)
    case refuse(String)

    /// What sidecars and track logs begin with.
    private static let placeMarks = ["<x:xmpmeta", "<rdf:RDF", "\"geoData", "\"photoTakenTime\"", "<gpx", "<kml"]
    private static let archives: Set = ["application/zip", "application/gzip", "application/x-tar"]

    /// Whether it may be a message whose telling fields come later.
    private static func isAllHeader(_ text: String) -> Bool {
        let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).dropLast()
        return text.utf8.count >= MediaType.sniffLength - 4 && text.first?.isLetter == true && !lines.isEmpty
            && lines.allSatisfy { $0.first?.isWhitespace == true || $0.prefix { !$0.isWhitespace }.contains(":") }
    }

    init(head: [UInt8]) {
        let type = MediaType(sniffing: head)
        // Without zeros, UTF-16 is searched too.
        let text = type.family == .text ? String(decoding: head.filter { $0 != 0 }, as: UTF8.self) : ""
        func has(_ mark: String) -> Bool { text.firstRange(of: mark) != nil }
        let opening = text.first { $0.isASCII && !$0.isWhitespace } ?? " "
        if type.family == .image {
            self = .clean(isVideo: false)
        } else if type.family == .video || type.name == "audio/mp4" {
            self = .clean(isVideo: true)
        } else if type.family == .pdf {
            self = .container("a PDF")
        } else if type.family == .office {
            self = .container("an office file")
        } else if Self.archives.contains(type.name) {
            self = .container("an archive")
        } else if type.name.hasPrefix("message/") || type.name.hasSuffix("mbox") || has("MIME-Version:")
            || Self.isAllHeader(text)
        {
            self = .container("mail")
        } else if type.family != .text {
            self = .refuse("Coffer cannot clean this format")
        } else if opening == "<" && (has("<svg") || has("<html")) || has("data:image/") {
            self = .container("markup")
        } else if "<{[".contains(opening), Self.placeMarks.contains(where: has) {
            self = .refuse("it is a sidecar or a track log, which is all metadata")
        } else {
            self = .text
        }
    }
}
