import CofferMessages
import Synchronization

/// One call of `Reader.read`, as the threads that drive workers see it.
final class ReadingJob: Sendable {
    let file: MemoryFile
    let request: OpenRequest
    let options: ReadingOptions
    /// Set when nobody waits for the result any more.
    let isAbandoned = Atomic(false)

    /// Throws for a document that no worker needs to see in order to refuse it.
    init(_ file: MemoryFile, as type: MediaType, options: ReadingOptions) throws(ReaderError) {
        let size = try file.seal()
        guard size > 0 else { throw ReaderError("it is empty") }
        guard type.isReadable else { throw ReaderError("files of its type cannot be read") }
        if let problem = Reading(refusingSize: size)?.problem { throw ReaderError(problem) }
        let languages = options.languages.compactMap(LanguageName.init)
        guard languages.count == options.languages.count else {
            throw ReaderError("an OCR language has an invalid name (names look like 'eng' or 'chi_sim')")
        }
        guard languages.count <= ReadingLimits.languages else {
            throw ReaderError("more than \(ReadingLimits.languages) OCR languages are set")
        }
        let formats: [MediaType.Family: DocumentFormat] = [
            .pdf: .pdf, .image: .image, .office: .office, .mail: .mail, .video: .video,
        ]
        let format = type == .details ? .details : formats[type.family] ?? .text
        let password = format == .pdf ? options.password ?? [] : []
        self.file = file
        self.options = options
        request = OpenRequest(
            format: format, languages: languages, password: Array(password.prefix(ReadingLimits.passwordBytes)),
            wantsThumbnail: options.wantsThumbnail, wantsText: options.wantsText,
            omittedMebibytes: options.omittedMebibytes)
    }
}
