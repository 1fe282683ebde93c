import CofferMessages
import Glibc

/// The folder of Tesseract's language models.
struct TrainedData {
    let folder: String

    private static let usualFolders = [
        "/usr/share/tesseract-ocr/5/tessdata", "/usr/share/tessdata", "/usr/local/share/tessdata",
    ]
    private static let suffix = ".traineddata"
    /// Models that are not languages: orientation and equations.
    private static let otherModels = ["osd", "equ"]

    init() {
        let chosen = getenv("TESSDATA_PREFIX").map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
        folder = chosen ?? Self.usualFolders.first { access($0, F_OK) == 0 } ?? Self.usualFolders[0]
    }

    func installedLanguages() -> [LanguageName] {
        guard let listing = opendir(folder) else { return [] }
        defer { closedir(listing) }
        var languages: [LanguageName] = []
        while let entry = readdir(listing) {
            let name = withUnsafePointer(to: &entry.pointee.d_name.0) { String(cString: $0) }
            guard name.hasSuffix(Self.suffix), let language = LanguageName(String(name.dropLast(Self.suffix.count))),
                !Self.otherModels.contains(language.text)
            else { continue }
            languages.append(language)
        }
        return languages
    }
}
