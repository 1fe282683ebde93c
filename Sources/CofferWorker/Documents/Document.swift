import CofferMessages

/// An open file of one of the formats that the worker reads. Its methods throw `WorkerFault`.
protocol Document {
    func outline(withThumbnail: Bool) throws -> DocumentOutline

    /// `index` counts from 0 and is below the outline's page count.
    func text(ofPage index: Int, recognizer: PageRecognizer) throws -> PageText

    /// The page in grey, to be searched for barcodes. If it is transparent, it is given on white and on black.
    func pictures(ofPage index: Int) throws -> [Picture]
}
