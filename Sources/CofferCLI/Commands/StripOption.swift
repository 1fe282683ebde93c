import CofferJSON
import CofferKit

extension Option {
    static let strip = Option(
        "strip", "WHAT", "Take location, all or none of the metadata out of pictures and videos",
        completion: .words(Stripping.allCases.map(\.rawValue)))
}

extension Arguments {
    /// Nil leaves it to the setting.
    func stripping() throws -> Stripping? {
        try text(.strip).map { typed in
            guard let level = Stripping(rawValue: typed) else {
                throw misuse("--strip takes location, all or none, not \"\(typed)\"")
            }
            return level
        }
    }
}

extension [ExportReport.Exported] {
    var strippedJSON: JSON { JSON(flatMap(\.stripped)) }
    var notCleanedJSON: JSON { JSON(flatMap(\.notCleaned)) }
}

extension Console {
    /// Says what was cleaned, and names what was not.
    func sayStripping(of exported: [ExportReport.Exported], asked: Stripping?) {
        sayAll(exported.flatMap(\.notCleaned), as: "Not cleaned:")
        let count = exported.flatMap(\.stripped).count
        guard count > 0 else { return }
        let what = asked.map { $0 == .all ? "all metadata" : "the location" } ?? "metadata"
        let why = asked == nil ? ", as the export.strip setting says. `--strip none` gives the originals" : ""
        say("Took \(what) out of \(counted(count, "file"))\(why).")
    }
}
