import CofferCrypto
import CofferKit
import CofferStore
import FoundationEssentials

/// What Paperless-ngx's `document_exporter` writes, as a folder or a zip: the files, and its database as a list of
/// Django records in manifest.json. With `--split-manifest`, each document's records are in a file of their own.
package struct PaperlessExport {
    private static let largestManifest = 1 << 30

    private let tree: FileTree
    private let manifest: Member

    /// Nil if it is not one.
    package init?(detecting path: String) throws {
        do { tree = try FileTree(path) } catch { throw CofferError(error) }
        let manifests = tree.members.filter { member in
            guard member.name == "manifest.json", case let start = member.opening().trimmed else { return false }
            return start.hasPrefix("[") && start.has("\"model\"") && start.has("\"fields\"")
        }
        guard let nearest = manifests.min(by: { $0.path.count < $1.path.count }) else { return nil }
        manifest = nearest
    }

    package func read(each: (ForeignDocument) throws -> Void, skipped: (Skipped) -> Void) throws {
        var records = PaperlessRecords()
        for member in [manifest] + tree.members.filter({ $0.name.hasSuffix("-manifest.json") }) {
            do {
                try records.take(try member.text(limit: Self.largestManifest))
            } catch {
                skipped(Skipped(tree.source(of: member.path), because: error))
            }
        }
        for json in records.documents {
            guard let record = JSONValue(parsing: json) else { continue }
            let label = record["fields"]["title"].string?.unlessEmpty ?? "document \(record["pk"].spelling ?? "")"
            let document: ForeignDocument
            do {
                document = try self.document(
                    record, records, damaged: { skipped(Skipped(source: "the check of \(label)", reason: $0)) })
            } catch {
                skipped(Skipped(label, because: error))
                continue
            }
            if (document.details.date ?? nil) == nil, let created = record["fields"]["created"].filledText {
                let reason =
                    "\"\(created.prefix(40))\" is not a date like 2024-07-31. The document is stored without it"
                skipped(Skipped(source: "the date of \(label)", reason: reason))
            }
            try each(document)
        }
    }

    private func document(_ record: JSONValue, _ records: PaperlessRecords, damaged: (String) -> Void) throws
        -> ForeignDocument
    {
        let fields = record["fields"]
        let exported = record["__exported_file_name__"].string ?? ""
        guard !exported.parts(between: "/").contains(".."), let member = tree[manifest.beside(exported)] else {
            throw CofferError(.notFound, "its file, \(exported), is not in the export")
        }
        if let sum = fields["checksum"].string?.lowercased(), member.size <= Member.largest,
            case let bytes = try member.bytes(),
            let digest = sum.count == 32 ? MD5.hash(bytes) : sum.count == 64 ? SHA256.hash(bytes) : nil,
            digest.hex != sum
        {
            damaged("its file differs from the checksum that Paperless had. It is stored as it is")
        }
        // Paperless names a file anew when it converts one, so the name that it was given may have the wrong ending.
        let given = fields["original_filename"].string.flatMap { $0.parts(between: "/").last?.unlessEmpty }
        var document = ForeignDocument(
            source: tree.source(of: member.path), name: given ?? member.name, content: try member.content())
        document.details.title = fields["title"].string
        document.details.date = Self.day(of: fields["created"].string, exportedAs: member.name)
        document.details.correspondent = records.name("correspondent", fields["correspondent"])
        document.details.type = records.name("documenttype", fields["document_type"])
        document.details.folder = records.name("storagepath", fields["storage_path"]).map {
            $0.parts(between: "/").filter { $0.trimmed != ".." }.joined(separator: "/")
        }
        document.details.addedTags = fields["tags"].elements.compactMap { records.name("tag", $0) }
        document.fields = records.fields(of: record)
        (document.text, document.isTrashed) = (fields["content"].string ?? "", fields["deleted_at"].exists)
        (document.added, document.modified) = (
            Date(written: fields["added"].string), Date(written: fields["modified"].string)
        )
        return document
    }

    /// Before version 2.16, the date was a moment in UTC: usually midnight on the server. The exported file's name
    /// begins with the day there, unless the user chose another form.
    private static func day(of created: String?, exportedAs name: String) -> CalendarDate? {
        guard let created, let written = CalendarDate(String(created.prefix(10))) else { return nil }
        guard created.hasSuffix("Z") || created.hasSuffix("+00:00"), let moment = Date(written: created) else {
            return written
        }
        func day(after hours: Double) -> CalendarDate? {
            CalendarDate(Timestamp.day(moment + hours * 3600))
        }
        if let named = CalendarDate(String(name.prefix(10))),
            [day(after: -12), written, day(after: 14)].contains(named)
        {
            return named
        }
        let isMidnightSomewhere =
            moment.timeIntervalSince1970.truncatingRemainder(dividingBy: 3600) == 0 || created.has("T18:30:00")
        return isMidnightSomewhere && !created.has("T12:00") ? day(after: 12) : written
    }
}
