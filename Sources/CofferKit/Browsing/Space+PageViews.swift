import CofferMessages
import CofferReader

/// The words of one page, in points from its top left corner.
package struct PageWords: Sendable {
    package struct Word: Sendable {
        package let text: String
        package let left: Double, top: Double, width: Double, height: Double
        /// How many quarter turns clockwise the writing lies.
        package let turns: Int
        package let isMatch: Bool
    }

    package let width: Double, height: Double
    package let words: [Word]
}

/// Pages of PDFs and pictures as a viewer needs them. A sandboxed worker makes them now, and they are not kept.
extension Space {
    /// A JPEG with `side` pixels on its longer side. Pages count from 1.
    package func picture(ofPage number: Int, of id: Item.ID, side: Int, monitor: Monitor) throws -> [UInt8] {
        guard DrawPage.sides.contains(side) else {
            throw CofferError(
                .invalid, "a page's size is from \(DrawPage.sides.lowerBound) to \(DrawPage.sides.upperBound) pixels.")
        }
        let files = try run(onPage: number, of: id, monitor: monitor) { DrawPage(page: $0, side: side) }.files
        guard let jpeg = files.first, ThumbnailCheck.accepts(jpeg, within: side) else { throw PDFJob.invalidReply }
        return jpeg
    }

    /// Those of its text layer, and what OCR reads of the rest.
    package func words(onPage number: Int, of id: Item.ID, matching query: String, monitor: Monitor) throws -> PageWords
    {
        let phrases = try Query.checked(query).phrases
        let page = try run(onPage: number, of: id, monitor: monitor, ListWords.init).outcome
        var (text, ends): ([UInt8], [Int]) = ([], [])
        for word in page.words {
            text += word.text.composed.utf8 + [0x20]
            ends.append(text.count)
        }
        var found = Matches(of: phrases, in: text).ranges[...]
        let words = zip(page.words, zip([0] + ends, ends)).map { word, place in
            found = found.drop { $0.upperBound <= place.0 }
            let (width, height) = word.turns & 1 == 0 ? (word.length, word.height) : (word.height, word.length)
            return PageWords.Word(
                text: word.text, left: word.centreX - width / 2, top: word.centreY - height / 2, width: width,
                height: height,
                turns: word.turns & 3, isMatch: found.first?.overlaps(place.0..<place.1) == true)
        }
        return PageWords(width: page.width, height: page.height, words: words)
    }

    private func run<Tool: WorkerTool>(onPage number: Int, of id: Item.ID, monitor: Monitor, _ tool: (Int) -> Tool)
        throws -> (
            outcome: Tool.Outcome, files: [[UInt8]]
        )
    {
        let (job, item) = (try PDFJob(in: self, monitor: monitor), try open(id))
        guard (1...max(1, item.pages ?? ReadingLimits.pages)).contains(number) else {
            throw CofferError(.notFound, "there is no page \(number).")
        }
        // A PDF is drawn as it is, since rewriting a long one for each of its pages would be slow.
        let file =
            try item.mediaType.map(MediaType.init(name:))?.family == .pdf
            ? workerInput(of: id, monitor: monitor).file : MemoryFile(job.open(id, password: nil).bytes)
        do {
            return try job.run(tool(number - 1), on: [file], pages: 1, about: "page \(number) of \"\(item.title)\"")
        } catch let error as CofferError where error.code == .failed {
            do { _ = try job.open(id, password: nil) } catch let cause as CofferError where cause.need == .filePassword
            {
                throw CofferError(
                    .failed, "this PDF has a password, so its pages cannot be shown. A searchable copy of it can.")
            }
            throw error
        }
    }
}
