import CofferKit
import FoundationEssentials

extension Vault {
    /// Nil if no worker can draw it, when its text has to do.
    func dataURL(of barcode: Card.Barcode) -> String? {
        (try? png(of: barcode)).map { "data:image/png;base64," + Data($0).base64EncodedString() }
    }

    func dataURL(ofQR text: String) -> String? { dataURL(of: Card.Barcode(format: "qr", text: text)) }
}
