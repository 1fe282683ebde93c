import CCurl
import CofferStore

extension SystemLibrary {
    package static let curl = SystemLibrary(
        "libcurl", for: "S3, WebDAV, relays and the assistant", packages: "libcurl4"
    ) { coffer_curl_load() }
}
