extension String {

    /// One of GMime's values, which may be absent.
    init(header value: UnsafePointer<CChar>?) { self = value.map { String(cString: $0) } ?? "" }
}
