import CofferHTTP
import CofferJSON
import CofferKit
import CofferStore

/// Copies that leave the vault.
extension Route {
    static let leaving: [Route] = [
        post("items/ID/export") { call in
            let (open, id) = (try call.open(), try call.id())
            let attachment = try call.given.count("attachment").flatMap { _ in
                try call.attachment(of: open.space.open(id))
            }
            let copy = try open.space.outgoingCopy(
                of: id, attachment: attachment?.name, strip: call.stripping(), monitor: open.monitor)
            return [
                "url": JSON("/api/downloads/\(try open.offer(copy).text)?token=\(call.token.text)"),
                "name": JSON(copy.name),
                "size": JSON(copy.size), "not_cleaned": JSON(copy.whyNotCleaned),
            ]
        },
        file("downloads/N") { call in
            let open = try call.open()
            guard let copy = try open.takeOffer(call.words[0], leavingIt: call.request.method == "HEAD") else {
                throw CofferError(.notFound, "that download is over. Start it again.")
            }
            var response = Response(type: "application/octet-stream", size: copy.size) { range, body in
                try call.open().noteActivity()
                try copy.read(range, body)
            }
            response.headers["Content-Disposition"] = "attachment; filename*=UTF-8''" + copy.name.percentEncoded
            return response
        },
        post("export", limit: large) { call in
            let report = try call.space().export(
                call.given.ids("items"), to: call.path("to"), strip: call.stripping(), monitor: call.monitor())
            return [
                "exported": JSON(report.exported.count), "skipped": JSON(report.skipped),
                "left_out": JSON(report.leftOut.count),
                "not_cleaned": JSON(report.exported.flatMap(\.notCleaned)),
            ]
        },
        post("share", limit: large) { call in
            let seal = try ShareSeal(password: call.given.required("password", call.password()))
            let shared = try call.space().share(
                call.items(), to: call.path("to"), sealedTo: seal, strip: call.stripping(), monitor: call.monitor())
            return ["shared": JSON(shared.count), "not_cleaned": JSON(shared.flatMap(\.notCleaned))]
        },
        post("backup") { ["size": JSON(try $0.space().backUp(to: $0.path("to"), monitor: $0.monitor()))] },
        get("receive", receiving),
        post("receive") { call in
            let open = try call.open()
            let offer: Receiver.Offer =
                try call.given.ids("codes").map { .codes($0) } ?? .upload { open.readLater($0.map(\.id)) }
            open.receiver.value?.stop(because: "another was started")
            open.receiver.value = try Receiver(offer, of: open.space, on: call.desk.listeningAddress) { open.hasEnded }
            return try receiving(call)
        },
        post("receive/stop") { call in
            try call.open().receiver.value?.stop(because: "it was stopped")
            return try receiving(call)
        },
    ]

    private static func receiving(_ call: Call) throws -> JSON {
        guard let receiver = try call.open().receiver.value else { return ["state": JSON("off"), "received": JSON(0)] }
        let received = ("received", JSON(receiver.received))
        if let reason = receiver.whyEnded {
            return .object([("state", JSON("off")), received, ("ended", JSON(reason))])
        }
        return .object([
            ("state", JSON(receiver.isConnected ? "connected" : "waiting")), received, ("url", JSON(receiver.url)),
            ("image", JSON(receiver.image)), ("fingerprint", JSON(receiver.fingerprint)),
        ])
    }
}
