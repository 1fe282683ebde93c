import CofferHTTP
import CofferRelayMessages

extension Route {
    static let service = [
        Route("GET /v1/relay", .open) { _ in try Response(RelayGreeting()) },
        Route("GET /link", .open) { _ in try viewer("index.html") },
        Route("GET /link/{file}", .open) { try viewer($0.text("file")) },
        Route("GET /healthz", .probe) { call in
            try call.records.checkStorage()
            return Response(type: "text/plain; charset=utf-8", Array("ok\n".utf8))
        },
        Route("GET /metrics", .probe) { call in
            guard call.origin.isLocal || call.node.settings.monitors.contains(call.origin.address) else {
                throw RelayRefusal(.forbidden, "the metrics are not for this address")
            }
            let text = try call.node.metrics.text(with: call.records)
            return Response(type: "text/plain; version=0.0.4; charset=utf-8", Array(text.utf8))
        },
    ]

    private static func viewer(_ name: String) throws -> Response {
        guard let text = embeddedFiles[name], let type = Response.type(ofPageFile: name) else {
            throw RelayRefusal.noRoute
        }
        var response = Response(type: type, Array(text.description.utf8))
        response.headers["Content-Security-Policy"] =
            "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self' blob:; "
            + "media-src blob:; connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
        return response
    }
}
