import CofferCrypto
import CofferHTTP
import CofferJSON
import CofferKit
import CofferPeers
import CofferStore
import Glibc

/// A page for one phone on the local network, over TLS, that can either upload or read some codes, and nothing else.
package final class Receiver: Sendable {
    package enum Offer: Sendable {
        /// The closure hears of each file that is stored, and sees to its reading.
        case upload(@Sendable ([Item]) -> Void)
        case codes([Item.ID])
    }

    static let idleMilliseconds = 5 * 60_000

    package let url: String
    /// The SHA-256 of its certificate, as browsers show it.
    package let fingerprint: String
    let image: String?
    private let visit: Visit

    /// - Parameter address: Nil for a free port on every interface.
    /// - Parameter isLocked: Asked often, and at every request.
    package init(_ offer: Offer, of space: Space, on address: NetworkAddress?, isLocked: @escaping @Sendable () -> Bool)
        throws
    {
        visit = try Visit(offer, of: space, isLocked: isLocked)
        let listener = try Listener(on: address ?? NetworkAddress(host: "0.0.0.0", port: 0))
        let (place, certificate) = (listener.reachableAddress, Certificate(for: listener.reachableAddress.host))
        let server = try HTTPServer(
            on: listener, hosts: [place.description], certificate: certificate, handler: visit.receive)
        url = "https://\(place)/?token=\(visit.invitation.text)"
        (fingerprint, image) = (certificate.fingerprint, space.vault.dataURL(ofQR: url))
        Threads.detach { [visit] in
            while visit.whyEnded == nil { usleep(100_000) }
            extendLifetime(server)
        }
    }

    deinit { stop(because: "it was stopped") }

    package var whyEnded: String? { visit.whyEnded }
    package var received: Int { visit.received.value }
    var isConnected: Bool { visit.unused.value == nil }

    package func stop(because reason: String) { visit.end(because: reason) }
}

/// The phone's requests.
private final class Visit: Sendable {
    let invitation = Token()
    let unused: Shared<Token?>
    let received = Shared(0)
    /// What the one visitor gets for the invitation.
    private let secret = Token()
    private let space: Space
    private let mode: Mode
    private let isLocked: @Sendable () -> Bool
    private let didStore: (@Sendable ([Item]) -> Void)?
    private let codes: CodeView?
    private let lastUse: Shared<Int>
    private let ending = Shared<String?>(nil)

    init(_ offer: Receiver.Offer, of space: Space, isLocked: @escaping @Sendable () -> Bool) throws {
        (self.space, self.isLocked, mode, unused) = (space, isLocked, try space.mode(), Shared(invitation))
        lastUse = Shared(space.vault.surroundings.uptime())
        switch offer {
        case .upload(let didStore):
            try space.noteReceiving()
            (self.didStore, codes) = (didStore, nil)
        case .codes(let ids): (didStore, codes) = (nil, try space.shareCodes(ids))
        }
    }

    var whyEnded: String? {
        if isLocked() {
            end(because: "the vault was locked")
        } else if (try? space.pulse().mode) != mode {
            end(because: "the mode was changed")
        } else if space.vault.surroundings.uptime() - lastUse.value >= Receiver.idleMilliseconds {
            end(because: "it was idle for 5 minutes")
        }
        return ending.value
    }

    func end(because reason: String) { ending.update { $0 = $0 ?? reason } }

    func receive(_ request: Request) throws -> Reception {
        try requireRunning()
        let path = request.components
        if request.method == "GET", path.isEmpty {
            guard unused.take(if: { $0.matches(request.argument("token")) }) else { throw Self.used }
            noteUse()
            return .answer { Response(status: 303, headers: ["Location": "/\(self.secret.text)/"]) }
        }
        guard secret.matches(path.first) else { throw Self.used }
        switch (request.method, path.dropFirst().joined(separator: "/")) {
        case ("GET", "state"): return .answer { Response(["offers": JSON(self.codes == nil ? "upload" : "codes")]) }
        // The page asks by itself, so this does not put off the idle stop.
        case ("GET", "codes") where codes != nil: return .answer(listCodes)
        case ("POST", "upload") where didStore != nil: return try upload(request)
        case ("GET", let name):
            guard let file = Response(appFile: "phone/" + (name.isEmpty ? "index.html" : name)) else {
                throw Failure.noRoute
            }
            return .answer { file }
        default: throw Failure.noRoute
        }
    }

    private static let used = Failure(
        status: 401, code: "token", message: "this address works only once. Start again on the computer.")

    private func noteUse() { lastUse.value = space.vault.surroundings.uptime() }

    private func requireRunning() throws {
        if whyEnded != nil {
            throw Failure(status: 410, code: "stopped", message: "Coffer has stopped. Start again on the computer.")
        }
    }

    private func listCodes() throws -> Response {
        Response(
            JSON(try codes?.codes() ?? []) { code in
                [
                    "issuer": JSON(code.issuer), "account": JSON(code.account), "code": JSON(code.value),
                    "period": JSON(code.settings.period), "seconds_left": JSON(code.secondsLeft),
                ]
            })
    }

    /// The phone learns nothing of the vault: not even whether it had the file, or where it lies.
    private func upload(_ request: Request) throws -> Reception {
        func hidingCauses<Result>(_ body: () throws -> Result) throws -> Result {
            try requireRunning()
            noteUse()
            do { return try body() } catch let error as CofferError where error.code != .invalid {
                space.notify("A file from the phone was not stored: \(error)")
                throw CofferError(.failed, "the file was not stored. The computer says why.")
            }
        }
        let name = try Parameters(fileOf: request).requiredText("name")
        let upload = try hidingCauses { try Upload(to: space, named: name, size: request.length, isFromOutside: true) }
        return Reception(
            limit: Upload.largest, append: { part in try hidingCauses { try upload.append(part) } },
            finish: { [self] in
                let added = try hidingCauses { try upload.finish(monitor: Monitor { _ in self.noteUse() }).added }
                received.update { $0 += 1 }
                didStore?(added)
                return Response([:] as JSON)
            })
    }
}
