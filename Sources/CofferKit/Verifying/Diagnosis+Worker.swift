import CofferMessages
import CofferReader
import CofferStore

extension Vault {
    /// Starts the worker, and says what it lacks.
    ///
    /// - Parameter languages: The value of `ocr.languages`, or nil while that is sealed.
    package func diagnoseWorker(reading languages: String?) -> [Finding] {
        do {
            let worker = try workerCapabilities()
            return [
                Finding(check: "worker", level: .ok, detail: surroundings.workerPath() ?? ""),
                worker.hasLandlock
                    ? Finding(check: "sandbox", level: .ok, detail: "seccomp and Landlock")
                    : Finding(check: "sandbox", level: .warning, detail: "seccomp only: this kernel has no Landlock"),
                Finding(languages: languages, installed: worker.languages),
            ] + WorkerNeed.allCases.map { Finding($0, isMet: !worker.lacks.contains($0)) }
        } catch {
            return [Finding(check: "worker", level: .missing, detail: missingLibraries() ?? "\(CofferError(error))")]
        }
    }

    package func workerCapabilities() throws -> WorkerCapabilities {
        let reader = try makeReader()
        defer { reader.close() }
        return try reader.capabilities()
    }

    /// Nil if that is not why the worker fails, or cannot be found out.
    private func missingLibraries() -> String? {
        guard let worker = surroundings.workerPath(), let missing = try? LinkedLibrary.missing(for: worker),
            !missing.isEmpty
        else { return nil }
        let packages = Set(missing.map(\.debianPackage)).sorted().joined(separator: " ")
        return "it cannot start without \(missing.map(\.file).joined(separator: ", ")). Run: apt install \(packages)"
    }
}

extension Finding {
    fileprivate init(languages configured: String?, installed: [String]) {
        // While the setting is sealed, any installed language may be the one that it names.
        let wanted = configured ?? installed.first ?? Setting.ocrLanguages.standard
        let missing = Setting.languages(in: wanted).filter { !installed.contains($0) }
        guard missing.isEmpty else {
            let packages = missing.map(LanguageName.debianPackage).joined(separator: " ")
            let detail = absenceOf(missing.joined(separator: "+"), neededFor: "reading scans", packages: packages)
            self.init(check: "OCR languages", level: .missing, detail: detail)
            return
        }
        let note = configured == nil ? "; ocr.languages is checked only while the vault is unlocked" : ""
        self.init(check: "OCR languages", level: .ok, detail: installed.joined(separator: ", ") + note)
    }

    fileprivate init(_ need: WorkerNeed, isMet: Bool) {
        let (check, name, feature, packages) =
            switch need {
            case .videoLibraries: ("videos", "FFmpeg", "reading videos", "libavformat59 libswscale6")
            case .anyFont: ("fonts", "a font", "watermarks and drawing PDFs", "fonts-dejavu-core")
            case .standardFonts: ("PDF fonts", "URW base 35", "PDFs that hold no fonts", "fonts-urw-base35")
            case .characterMaps: ("PDF encodings", "poppler-data", "East Asian and Cyrillic PDFs", "poppler-data")
            }
        self.init(check: check, optional: name, for: feature, packages: packages, isInstalled: isMet)
    }
}
