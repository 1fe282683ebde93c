import CofferMessages

/// An open file of one of the formats that the worker reads. Its methods throw `WorkerFault`.
protocol Document {
    func outline(withThumbnail: Bool) throws -> DocumentOutline

    /// `index` counts from 0 and is below the outline's page count.
    func text(ofPage index: Int, recognizer: PageRecognizer) throws -> PageText
}
