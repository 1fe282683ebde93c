import FoundationEssentials

extension Date {
    init(milliseconds: Int) { self.init(timeIntervalSince1970: Double(milliseconds) / 1000) }

    /// Since 1970, held within the years that a timestamp can spell.
    var milliseconds: Int {
        let value = (timeIntervalSince1970 * 1000).rounded()
        let (first, last) = (Double(Timestamp.writable.lowerBound), Double(Timestamp.writable.upperBound))
        return value.isNaN ? 0 : Int(min(max(value, first), last))
    }
}
