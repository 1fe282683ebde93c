import CofferTestSupport
import Foundation
import Testing

struct PaperlessTests {
    private static let shared = """
        {"model": "documents.correspondent", "pk": 1, "fields": {"name": "Waterworks"}},
        {"model": "documents.tag", "pk": 1, "fields": {"name": "house"}},
        {"model": "documents.documenttype", "pk": 1, "fields": {"name": "Bill"}},
        {"model": "documents.storagepath", "pk": 1, "fields": {"name": "Home", "path": "{{ title }}"}},
        {"model": "paperless_mail.mailaccount", "pk": 1, "fields": {"name": "mail", "password": "hunter2"}},
        {"model": "documents.customfield", "pk": 1, "fields": {"name": "Amount", "data_type": "monetary"}},
        {"model": "documents.customfield", "pk": 2, "fields": {"name": "State", "data_type": "select",
            "extra_data": {"select_options": [{"id": "x1", "label": "open"}, {"id": "x2", "label": "paid"}]}}}
        """
    private static let own = """
        {"model": "documents.note", "pk": 1, "fields": {"note": "rang them", "created": "2024-03-05T10:00:00Z", "document": 7}},
        {"model": "documents.customfieldinstance", "pk": 1, "fields": {"document": 7, "field": 1, "value_monetary": "EUR12.50"}},
        {"model": "documents.customfieldinstance", "pk": 2, "fields": {"document": 7, "field": 2, "value_select": "x2"}},
        {"model": "documents.document", "pk": 7, "__exported_file_name__": "originals/bill.txt", "fields": {
            "title": "Water", "correspondent": 1, "document_type": 1, "storage_path": 1, "tags": [1], "content": "as Paperless read it",
            "checksum": "900150983cd24fb0d6963f7d28e17f72", "created": "2024-02-29T23:00:00Z", "added": "2024-03-02T08:00:00.120Z",
            "original_filename": "scan.txt", "archive_serial_number": 42, "deleted_at": null}}
        """

    @Test func aDateInAnotherFormIsNamedAndNotGuessed() throws {
        let shell = try Shell()
        try shell.scratch.write("e/originals/bill.txt", "abc")
        try shell.scratch.write(
            "e/manifest.json", "[\(Self.shared), \(Self.own.replacing("2024-02-29T23:00:00Z", with: "01/02/2024"))]")
        let report = try shell.run("coffer import e --no-read --json", exits: 5, saying: #""01/02/2024" is not a date"#)
        #expect(report.list("added").map { $0["date"] as? String } == [nil])
        try shell.run(": > empty.enex && coffer import empty.enex", exits: 1, saying: "empty.enex is empty")
    }

    @Test(arguments: ["folder", "zip", "split"])
    func anExportKeepsItsFilingAndItsText(layout: String) throws {
        let shell = try Shell()
        try shell.scratch.write("e/originals/bill.txt", "abc")
        try shell.scratch.write(
            "e/manifest.json", layout == "split" ? "[\(Self.shared)]" : "[\(Self.shared),\n\(Self.own)]")
        if layout == "split" { try shell.scratch.write("e/json/bill-manifest.json", "[\(Self.own)]") }
        try shell.run(layout == "zip" ? "cd e && zip -qr ../e.zip . && coffer import ../e.zip" : "coffer import e")
        let item = try shell.run("coffer show water --json").object
        #expect(
            ["name", "correspondent", "type", "folder", "date", "added", "text"].map { item[$0] as? String }
                == [
                    "scan.txt", "Waterworks", "Bill", "Home", "2024-03-01", "2024-03-02T08:00:00Z",
                    "as Paperless read it",
                ])
        let fields = (item["fields"] as? [String: Any])?.mapValues { "\($0)" }
        #expect(
            fields == ["archive number": "42", "Amount": "12.50 EUR", "State": "paid", "note": "2024-03-05: rang them"])
        #expect(
            try shell.run("coffer search rang tag:house --json").titles == ["Water"]
                && shell.run("coffer cat water").text == "abc")
        try shell.run("coffer import e", saying: "1 duplicate")
    }

    @Test func aFileThatWasAddedBeforeGetsItsFilingAndKeepsTheUsers() throws {
        let shell = try Shell()
        try shell.scratch.write("e/originals/bill.txt", "abc")
        try shell.scratch.write(
            "e/manifest.json", "[\(Self.shared),\(Self.own.replacing("02-29T23:00", with: "03-04T15:30"))]")
        try shell.run("coffer add e/originals/bill.txt --title Mine && coffer import e", saying: "keeps its own title")
        let items = try shell.run("coffer search rang tag:house --json")
        #expect(items.titles == ["Mine"] && items.array.first?["date"] as? String == "2024-03-04")
    }

    @Test func aMissingFileAnAlteredOneAndACutManifestAreEachNamed() throws {
        let shell = try Shell()
        let lost =
            #"{"model": "documents.document", "pk": 8, "__exported_file_name__": "../pass", "fields": {"title": "Lost"}}"#
        try shell.scratch.write("e/originals/bill.txt", "altered")
        try shell.scratch.write("e/manifest.json", "[\(Self.shared), \(lost), \(Self.own), {\"model\": \"docu")
        let report = try shell.run("coffer import e --json", exits: 5)
        let reasons = report.list("skipped").compactMap { $0["reason"] as? String }
        #expect(report.list("added").count == 1 && reasons.count == 3)
        #expect(zip(reasons, ["cut short", "not in the export", "checksum"]).allSatisfy { $0.contains($1) })
    }
}
