import CofferStore

/// What opens a remote, under the canonical keys that are stored with it.
struct Credentials {
    enum Key: String, CaseIterable {
        case accessKeyID = "access_key_id"
        case secretAccessKey = "secret_access_key"
        case sessionToken = "session_token"
        case endpoint, region, user, password, pin
        case allowHTTP = "allow_http"
        case authorities = "ca_file"

        /// Takes other programs' names for the same things, whatever their case and punctuation.
        init?(anySpelling name: String) {
            let letters = String(decoding: name.lowercased().utf8.filter(\.isLetterOrDigit), as: UTF8.self)
            let bare = ["aws", "s3", "webdav"].lazy.compactMap(letters.after(prefix:)).first ?? letters
            guard let key = Self.allCases.first(where: { $0.spellings.contains(bare) }) else { return nil }
            self = key
        }

        private var spellings: [String] {
            switch self {
            case .accessKeyID: ["accesskeyid", "accesskey", "keyid", "applicationkeyid"]
            case .secretAccessKey: ["secretaccesskey", "secretkey", "secret", "applicationkey"]
            case .sessionToken: ["sessiontoken", "securitytoken"]
            case .endpoint: ["endpoint", "endpointurl", "endpointurls3"]
            case .region: ["region", "defaultregion"]
            case .user: ["user", "username", "login", "loginname"]
            case .password: ["password", "pass", "passwd", "apppassword"]
            case .pin: ["pin", "pinnedpubkey"]
            case .allowHTTP: ["allowhttp"]
            case .authorities: ["cafile", "cabundle"]
            }
        }
    }

    private(set) var dictionary: [String: String]

    init(_ dictionary: [String: String] = [:]) { self.dictionary = dictionary }

    /// An empty value is no value.
    subscript(key: Key) -> String? {
        get { dictionary[key.rawValue].flatMap { $0.isEmpty ? nil : $0 } }
        set { dictionary[key.rawValue] = newValue }
    }

    var allowsHTTP: Bool { ["true", "yes", "1"].contains(self[.allowHTTP]?.lowercased()) }
    /// A relay needs no secret, and may need this.
    var hasTrust: Bool { self[.pin] != nil || self[.authorities] != nil }
    var hasSecret: Bool { self[.password] != nil || self[.secretAccessKey] != nil }
}
