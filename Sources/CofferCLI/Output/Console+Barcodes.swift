import CofferReader
import Glibc

extension Console {
    func print(_ barcode: BarcodeImage) {
        guard barcode.terminalColumns <= Self.columns(of: STDOUT_FILENO) ?? .max else {
            return say("The barcode needs a terminal that is \(barcode.terminalColumns) columns wide.")
        }
        for line in barcode.terminalLines { print(line) }
    }
}
