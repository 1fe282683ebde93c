import CofferStore

/// What a PROPFIND says of one file or folder (RFC 4918, section 9.1).
struct WebDAVEntry {
    /// From the folder that was asked about, for which it is the root.
    let path: ObjectPath
    let isFolder: Bool
    let size: Int
    let stamp: String

    static let question = Array(
        """
        <?xml version="1.0" encoding="utf-8"?><propfind xmlns="DAV:"><prop>\
        <resourcetype/><getcontentlength/><getetag/><getlastmodified/></prop></propfind>
        """.utf8)

    /// `folder` is the path on the server that was asked about.
    static func entries(in reply: HTTPReply, about folder: ObjectPath) throws -> [WebDAVEntry] {
        guard let document = XMLElement.parse(reply.body), document.name == "multistatus" else {
            // Servers stream a listing, and can only break off if the folder changes under them.
            throw StoreError(.interrupted, "\(reply.server) sent a listing that is malformed or cut short")
        }
        return try document.all("response").compactMap { try WebDAVEntry($0, in: folder, server: reply.server) }
    }

    /// Nil for what has just gone, and for a name that no object can have.
    private init?(_ response: XMLElement, in folder: ObjectPath, server: String) throws {
        guard let href = response["href"]?.text.trimmed else {
            throw StoreError(.other, "\(server) listed something with no name")
        }
        guard let whole = Self.path(of: href, from: folder), Self.status(of: response) != "404" else { return nil }
        // Passing over these would make a full folder look empty. Some servers change the case of a path.
        guard whole.names.starts(with: folder.names, by: { $0.lowercased() == $1.lowercased() }),
            let path = ObjectPath(names: Array(whole.names.dropFirst(folder.names.count))), path.names.count <= 1
        else { throw StoreError(.other, "\(server) listed \(href.excerpt), which is not in the folder asked for") }
        let found = response.all("propstat").filter { Self.status(of: $0) == "200" }.compactMap { $0["prop"] }
        guard !found.isEmpty else { throw StoreError(.other, "\(server) could not list \(href.excerpt)") }

        let properties = XMLElement(name: "prop", children: found.flatMap(\.children))
        self.path = path
        isFolder = properties["resourcetype"]?["collection"] != nil
        stamp = (properties["getetag"] ?? properties["getlastmodified"])?.text.trimmed ?? ""
        guard let size = isFolder ? 0 : properties["getcontentlength"]?.text.wholeNumber else {
            throw StoreError(.other, "\(server) gave no size for \(href.excerpt)")
        }
        self.size = size
    }

    /// Only the path of an absolute URL is used: behind a proxy its host is often wrong, and it is never contacted.
    private static func path(of href: String, from folder: ObjectPath) -> ObjectPath? {
        if href.utf8.first == UInt8(ascii: "/") { return ObjectPath(percentEncoded: href) }
        if let rest = href.cut(at: ":")?.after.after(prefix: "//") {
            return ObjectPath(percentEncoded: rest.cut(at: "/")?.after ?? "")
        }
        return ObjectPath(percentEncoded: href).map { folder + $0 }
    }

    private static func status(of element: XMLElement) -> String? {
        element["status"]?.text.trimmed.parts(between: " ").dropFirst().first
    }
}
