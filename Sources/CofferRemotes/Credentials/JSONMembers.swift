/// The texts and truth values in a JSON object and the objects just inside it, where the AWS tools put new keys.
struct JSONMembers: Decodable {
    private struct Name: CodingKey {
        let stringValue: String
        var intValue: Int? { nil }

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }

    private(set) var pairs: [(name: String, value: String)] = []

    init(from decoder: any Decoder) throws {
        let object = try decoder.container(keyedBy: Name.self)
        for name in object.allKeys {
            if let text = try? object.decode(String.self, forKey: name) {
                pairs.append((name.stringValue, text))
            } else if let truth = try? object.decode(Bool.self, forKey: name) {
                pairs.append((name.stringValue, "\(truth)"))
            } else if decoder.codingPath.count < 2, let inner = try? object.decode(Self.self, forKey: name) {
                pairs += inner.pairs
            }
        }
    }
}
