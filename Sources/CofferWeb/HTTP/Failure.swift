import CofferHTTP
import CofferJSON
import CofferKit

/// An error as the API gives it.
struct Failure: Error {
    let status: Int
    let code: String
    let message: String
    var need: String?
    var folder: String?

    static let noToken = Failure(
        status: 401, code: "token", message: "open the address that Coffer printed: it has the token.")
    static let foreign = Failure(
        status: 403, code: "refused", message: "the request is for another host, or from another site.")
    static let noRoute = Failure(status: 404, code: "not-found", message: "there is no such route.")
    static let shut = Failure(status: 423, code: "locked", message: "the vault is locked.", need: "unlock")

    static func tooLarge(_ limit: Int) -> Failure {
        Failure(status: 413, code: "too-large", message: "this request can have \(byteCount(limit)) at most.")
    }

    /// JSON, but for the page itself, whose error a person reads.
    func response(to request: Request) -> Response {
        if request.components.isEmpty {
            var response = Response(type: "text/plain; charset=utf-8", Array("coffer: \(message)\n".utf8))
            response.status = status
            return response
        }
        let extra = [("need", need), ("folder", folder)].filter { $1 != nil }.map { ($0, JSON($1)) }
        var response = Response(["error": .object([("code", JSON(code)), ("message", JSON(message))] + extra)])
        if request.header("Coffer-Errors") != "in-body" { response.status = status }
        return response
    }
}

extension Failure {
    init(_ cause: any Error) {
        if let failure = cause as? Failure {
            self = failure
            return
        }
        if let excess = cause as? Reception.Excess {
            self = .tooLarge(excess.limit)
            return
        }
        let error = CofferError(cause)
        let statuses: [CofferError.Code: Int] = [.invalid: 400, .refused: 403, .notFound: 404, .locked: 423]
        self.init(status: statuses[error.code] ?? 409, code: error.code.name, message: error.description)
        switch error.need {
        case nil: break
        case .proof: need = "proof"
        case .passphrase: need = "passphrase"
        case .password(let name): (need, folder) = ("password", name)
        case .filePassword: need = "file-password"
        }
    }
}
