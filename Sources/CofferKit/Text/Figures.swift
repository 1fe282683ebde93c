/// "1 item", "2 items".
package func counted(_ count: Int, _ noun: String) -> String {
    "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// A size as people read it: "512 B", "1.5 MB".
package func byteCount(_ bytes: Int) -> String {
    guard bytes >= 1000 else { return "\(bytes) B" }
    var (tenths, units) = (Double(bytes) / 100, ["kB", "MB", "GB", "TB", "PB", "EB"][...])
    while tenths >= 9995 { (tenths, units) = (tenths / 1000, units.dropFirst()) }
    let rounded = Int(tenths.rounded())
    return (rounded >= 1000 ? "\((rounded + 5) / 10)" : "\(rounded / 10).\(rounded % 10)") + " \(units.first ?? "")"
}

package func zeroPadded(_ number: Int, _ width: Int) -> String {
    let digits = String(number)
    return String(repeating: "0", count: max(0, width - digits.count)) + digits
}
