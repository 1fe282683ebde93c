import CofferMessages
import CofferReader

/// Marks the copies of privileged files. A PDF or a picture leaves as a PDF with the words across each page, and text
/// with them as its first line. Any other file may not leave.
final class Watermarker {
    private let space: Space
    private let monitor: Monitor
    private var job: PDFJob?

    init(in space: Space, monitor: Monitor) { (self.space, self.monitor) = (space, monitor) }

    static func words(in vault: Vault) -> String {
        "PRIVILEGED \(Timestamp.day(vault.surroundings.now()))"
    }

    /// Returns the file and its name as they leave, or throws a `Stripper.Refusal`.
    func marked(_ file: OutgoingFile, named name: String) throws -> (file: OutgoingFile, name: String) {
        func refusal(_ clause: String) -> Stripper.Refusal { .init(clause: clause, action: "watermarked") }
        if let problem = Reading(refusingSize: file.size)?.problem { throw refusal(problem) }
        var (bytes, marked): ([UInt8], OutgoingFile) = ([], file)
        try file.write(to: { bytes += $0 }, progress: { _ in try monitor.checkCancellation() })
        let (type, words) = (
            MediaType(sniffing: Array(bytes.prefix(MediaType.sniffLength))), Self.words(in: space.vault)
        )
        if bytes.isEmpty || type.family == .text && !bytes.contains(0) {
            let mark = bytes.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0
            marked.replacement = bytes.prefix(mark) + Array("\(words)\n\n".utf8) + bytes.dropFirst(mark)
            return (marked, name)
        }
        guard type.family == .pdf || type.family == .image && type.isReadable else {
            throw refusal("it is privileged, and neither a PDF, a picture nor text")
        }
        do {
            let job = try self.job ?? PDFJob(in: space, monitor: monitor)
            self.job = job
            let (outcome, files) = try job.run(
                PreparePDF(isImage: type.family == .image, password: []), on: [MemoryFile(bytes)],
                pages: ReadingLimits.pages, about: name)
            guard case .ready(let pages) = outcome else { throw refusal("it needs a password") }
            guard (1...ReadingLimits.pages).contains(pages) else { throw PDFJob.invalidReply }
            let tool = FinishPDF(words: Array(repeating: [], count: pages), watermark: words, password: nil)
            let input = try MemoryFile(PDFJob.pdfs(files, count: 1)[0])
            marked.replacement = try PDFJob.pdfs(job.run(tool, on: [input], pages: pages, about: name).files, count: 1)[
                0]
        } catch let error as CofferError where error.code == .failed {
            throw refusal(error.description)
        }
        return (marked, type.family == .pdf ? name : FileName(name).stem + ".pdf")
    }
}
