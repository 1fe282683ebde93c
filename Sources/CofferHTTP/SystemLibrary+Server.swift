import CHTTPServer
import CofferStore

extension SystemLibrary {
    package static let httpServer = SystemLibrary("libmicrohttpd", for: "serving pages", packages: "libmicrohttpd12") {
        coffer_http_load()
    }
}
