import CofferStore

/// `s3://bucket/prefix?endpoint=…&region=…`, with what it leaves out taken from the credentials.
struct S3Location {
    let address: WebAddress
    let bucket: String
    /// The bucket's path on the server, which is empty if the host names it.
    let bucketPath: ObjectPath
    let prefix: ObjectPath
    let region: String

    static let defaultRegion = "us-east-1"

    /// Nil if the text has some other scheme, or none.
    init?(_ text: String, credentials: Credentials) throws {
        guard let (scheme, afterScheme) = text.trimmed.cut(at: ":"), scheme.lowercased() == "s3",
            let rest = afterScheme.after(prefix: "//")
        else { return nil }
        let (place, query) = rest.cut(at: "?") ?? (rest, "")
        let (bucket, prefixText) = place.cut(at: "/") ?? (place, "")
        guard !(bucket.contains(":") && place.contains("@")) else { throw WebAddress.passwordInside }
        guard bucket.isWord(allowing: "-._"), let bucketName = ObjectPath(names: [bucket]),
            let prefix = ObjectPath(percentEncoded: prefixText)
        else { throw StoreError(.other, "an S3 location looks like s3://bucket/prefix?endpoint=https://host") }
        let options = try Self.options(query)
        let region = options["region"] ?? credentials[.region] ?? Self.defaultRegion
        guard region.isWord(allowing: "-_") else { throw StoreError(.other, "the region is not a region's name") }

        let custom = options["endpoint"] ?? credentials[.endpoint]
        // AWS's certificate covers one label before its own name, so a bucket with a dot goes in the path.
        let isInHost = custom == nil && bucket.isWord(allowing: "-") && bucket == bucket.lowercased()
        let amazon = "s3.\(region).amazonaws.com" + (region.hasPrefix("cn-") ? ".cn" : "")
        let endpoint = custom ?? (isInHost ? "\(bucket).\(amazon)" : amazon)
        guard let address = try WebAddress(endpoint.contains("://") ? endpoint : "https://" + endpoint),
            address.user == nil
        else { throw StoreError(.other, "an endpoint looks like https://host or https://host:port") }
        (self.address, self.bucket, self.prefix, self.region) = (address, bucket, prefix, region)
        bucketPath = isInHost ? .root : address.path + bucketName
    }

    private static func options(_ query: String) throws -> [String: String] {
        var options: [String: String] = [:]
        for option in query.parts(between: "&") where !option.isEmpty {
            guard let (name, value) = option.cut(at: "="), ["endpoint", "region"].contains(name), !value.isEmpty,
                options.updateValue(value.percentDecoded, forKey: name) == nil
            else {
                throw StoreError(
                    .other, "an S3 location takes one endpoint= and one region=; keys go in a credentials file")
            }
        }
        return options
    }
}
