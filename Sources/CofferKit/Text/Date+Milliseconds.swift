import CofferStore
import FoundationEssentials

extension Date {
    init(milliseconds: Int) { self.init(timeIntervalSince1970: Double(milliseconds) / 1000) }

    /// Since 1970, held within the years that a timestamp can spell.
    var milliseconds: Int {
        let value = (timeIntervalSince1970 * 1000).rounded()
        return value.isNaN ? 0 : Int(min(max(value, -62_135_596_800_000), 253_402_300_799_999))
    }
}
