/// Whether the operator's mail server vouched for the domain in From.
enum Verification {
    static func vouches(for sender: String, in message: UnsafeRawBufferPointer, authservID: String) -> Bool {
        guard let domain = domain(of: sender.utf8.lowercased), let fields = HeaderField.fields(of: message),
            fields.count(where: { $0.name == "from" }) == 1
        else { return false }
        let ours = fields.indices.filter {
            fields[$0].name == "authentication-results"
                && AuthenticationResults.author(of: fields[$0].value) == authservID.utf8.lowercased
        }
        // The first Received line is the operator's, and all that the sender wrote lies below it.
        guard ours.count == 1, let index = ours.first, !fields[..<index].contains(where: { $0.name == "received" }),
            let results = try? AuthenticationResults(fields[index].value).results
        else { return false }
        return passes(results, for: domain)
    }

    private static func passes(_ results: [AuthenticationResults.Result], for domain: [UInt8]) -> Bool {
        let dmarc = results.filter { $0.method == "dmarc" }
        let spf = results.filter { $0.method == "spf" && $0.properties["smtp.mailfrom"] != nil }
        guard dmarc.count <= 1, spf.count <= 1 else { return false }
        if let result = dmarc.first { return result.outcome == "pass" && result.properties["header.from"] == domain }
        let signatures = results.filter { $0.method == "dkim" && $0.properties["header.d"] == domain }.map(\.outcome)
        if signatures.contains("pass") { return !signatures.contains("fail") }
        return spf.contains { $0.outcome == "pass" && $0.properties["smtp.mailfrom"].flatMap(Self.domain) == domain }
    }

    /// Of an address or a bare domain. Nil with a second `@`, which other programs may split at.
    private static func domain(of address: [UInt8]) -> [UInt8]? {
        let pieces = address.split(separator: UInt8(ascii: "@"), omittingEmptySubsequences: false)
        guard pieces.count <= 2, let domain = pieces.last, !domain.isEmpty else { return nil }
        return Array(domain)
    }
}
