import Testing

@testable import CofferImport

/// Exports of codes that have been through a spreadsheet or an editor.
struct SavedFileTests {
    @Test(arguments: [
        "folder;name;login_username;login_totp",
        "My codes;;;\n;;;\nSaved;today;;\nfolder;name;login_username;login_totp",
        "Folder;Name;Login Username;Login TOTP",
    ])
    func bitwardensHeaderIsFoundBelowATitleAndInWords(header: String) throws {
        let found = try importCodes(header + "\nWork;Mill;ada;JBSWY3DPEHPK3PXP\n")
        #expect(found.entries.map { [$0.issuer, $0.account] + $0.groups } == [["Mill", "ada", "Work"]])
        #expect(found.skipped.isEmpty)
    }

    @Test func aRefusalNamesTheLineOrSaysThatTheFileIsEmpty() {
        let edited = "{\n\"encrypted\": false,\n\"items\": [{},],\n\"folders\": []\n}"
        #expect(codeFailure(edited.utf8)?.description.contains("at line 3") == true)
        #expect(codeFailure([UInt8]())?.description.contains("it is empty") == true)
    }
}
