import CofferTestSupport
import Foundation
import Testing

extension Shell {
    static let officeFixtures = URL(fileURLWithPath: #filePath + "/../../Fixtures/office").standardized.path

    private static let filters = [
        "docx": "MS Word 2007 XML", "doc": "MS Word 97", "rtf": "Rich Text Format", "odt": "writer8",
        "xlsx": "Calc MS Excel 2007 XML", "xls": "MS Excel 97", "ods": "calc8",
        "pptx": "Impress MS PowerPoint 2007 XML",
        "odp": "impress8", "pdf": "writer_pdf_Export", "fodt": "OpenDocument Text Flat XML",
        "fods": "OpenDocument Spreadsheet Flat XML", "fodp": "OpenDocument Presentation Flat XML",
    ]

    /// Has LibreOffice open each file and save it under other names, in the formats of their extensions. A name that
    /// begins with "locked" gets a password. `--convert-to` takes one format for each slow start, so a macro does it.
    func libreOffice(_ jobs: [String: [String]]) throws {
        let steps = jobs.flatMap { source, targets in
            let path = source.hasPrefix("/") ? source : scratch[source]
            let saves = targets.map { name in
                let filter = Self.filters[URL(fileURLWithPath: name).pathExtension] ?? ""
                let lock =
                    name.hasSuffix("x")
                    ? #"Setting("EncryptionData", Array(key, cipher))"# : #"Setting("Password", "secret")"#
                let password = name.hasPrefix("locked") ? ", " + lock : ""
                return
                    #"file.storeToURL("file://\#(scratch[name])", Array(Setting("FilterName", "\#(filter)")\#(password)))"#
            }
            // Read-only, or an abort would leave a lock beside the fixture that fails every later run.
            let load =
                #"file = StarDesktop.loadComponentFromURL("file://\#(path)", "_blank", 0, Array(Setting("Hidden", True), Setting("ReadOnly", True)))"#
            return [load] + saves + ["file.close(True)"]
        }
        try scratch.write(
            "office/user/basic/Standard/Module1.xba",
            """
            <script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">
            Function Setting(key, value)
            Dim result As New com.sun.star.beans.PropertyValue
            result.Name = key
            result.Value = value
            Setting = result
            End Function
            Sub Main
            Dim key As New com.sun.star.beans.NamedValue
            key.Name = "OOXPassword"
            key.Value = "secret"
            Dim cipher As New com.sun.star.beans.NamedValue
            cipher.Name = "CryptoType"
            cipher.Value = "Standard"
            On Error Resume Next
            \(steps.joined(separator: "\n"))
            StarDesktop.terminate()
            End Sub
            </script:module>
            """)
        // A profile that says it is set up is not overwritten with a new one.
        try scratch.write(
            "office/user/registrymodifications.xcu",
            """
            <oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/Office">
            <prop oor:name="ooSetupInstCompleted"><value>true</value></prop></item></oor:items>
            """)
        try run(
            """
            cp -Lrn /usr/lib/libreoffice/presets/basic office/user
            timeout 600 libreoffice --headless --norestore -env:UserInstallation=file://$PWD/office macro:///Standard.Module1.Main
            ls \(jobs.values.joined().joined(separator: " "))
            """)
    }

    /// An item's text, a page at a time.
    func pages(of item: String) throws -> [String] {
        (try run("coffer show '\(item)' --json").object["text"] as? String ?? "").components(separatedBy: "\n\u{c}")
    }

    /// The file names of the items that a query finds.
    func names(found query: String) throws -> [String] {
        try run("coffer search '\(query)' --json").array.compactMap { $0["name"] as? String }
    }

    /// Adds files, and gives each new item by its file name.
    func added(_ arguments: String) throws -> [String: [String: Any]] {
        let items = try run("coffer add \(arguments) --json").list("added")
        return Dictionary(items.map { ($0["name"] as? String ?? "", $0) }) { first, _ in first }
    }
}
