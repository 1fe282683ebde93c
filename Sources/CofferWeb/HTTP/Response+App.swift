import CofferHTTP
import CofferJSON

extension Response {
    private static let ofPages =
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        + "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'; "
        + "require-trusted-types-for 'script'; trusted-types 'none'"

    init(_ json: JSON) { self.init(type: "application/json", json.bytes) }

    /// One of the app's own files.
    init?(appFile name: String, base: String = "") {
        guard let text = embeddedFiles[name]?.description, let type = Self.type(ofPageFile: name) else { return nil }
        self.init(type: type, Array((name.hasSuffix(".html") ? text.replacing("{{base}}", with: base) : text).utf8))
        headers["Content-Security-Policy"] = Self.ofPages
    }
}
