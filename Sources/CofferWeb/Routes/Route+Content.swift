import CofferHTTP
import CofferJSON
import CofferKit
import CofferStore

/// What is in one item.
extension Route {
    static let content: [Route] = [
        get("items/ID") { call in
            let item = try call.space().open(call.id())
            return JSON(item, adding: item.locationMembers + [("text", JSON(try call.space().text(of: item.id)))])
        },
        file("items/ID/thumbnail") { try $0.space().thumbnail(of: $0.id()).map(jpeg) ?? Response(status: 204) },
        file("items/ID/preview") { call in
            try working {
                jpeg(
                    try call.space().preview(
                        of: call.id(), side: call.given.count("side") ?? 2048, monitor: call.monitor()))
            }
        },
        file("items/ID/pages/N") { call in
            try working {
                jpeg(
                    try call.space().picture(
                        ofPage: page(call), of: call.id(), side: call.given.count("side") ?? 1600,
                        monitor: call.monitor()))
            }
        },
        post("items/ID/pages/N/words") { call in
            let found = try working(among: readers) {
                try call.space().words(
                    onPage: page(call), of: call.id(), matching: call.given.text("query") ?? "", monitor: call.monitor()
                )
            }
            let words = JSON(found.words) { word in
                [
                    "text": JSON(word.text), "left": JSON(word.left), "top": JSON(word.top), "width": JSON(word.width),
                    "height": JSON(word.height), "turns": JSON(word.turns), "match": JSON(word.isMatch),
                ]
            }
            return ["width": JSON(found.width), "height": JSON(found.height), "words": words]
        }.passive,
        file("items/ID/original") { call in
            let (open, item) = (try call.open(), try call.space().open(call.id()))
            let attachment = try call.attachment(of: item)
            let confirmation = try item.kind == .card ? open.confirmation() : nil
            let type = attachment?.mediaType ?? item.mediaType ?? ""
            let isPlain = plainTypes.contains(type)
            var response = Response(
                type: isPlain ? type : "application/octet-stream", size: attachment?.size ?? item.size
            ) { range, body in
                open.noteActivity()  // Someone is watching a film.
                guard let attachment else { return try open.space.readOriginal(of: item.id, range: range, body) }
                try open.space.readAttachment(
                    attachment.name, of: item.id, range: range, confirmation: confirmation, body)
            }
            if !isPlain { response.headers["Content-Disposition"] = "attachment" }
            response = response.narrowed(to: call.request.header("Range"))
            // Once the head is sent, damage can only cut the connection.
            try response.read((0..<response.size).prefix(1)) { _ in }
            return response
        },
    ]

    /// What a browser shows without running anything in it.
    private static let plainTypes: Set = [
        "image/jpeg", "image/png", "image/gif", "image/webp", "image/avif", "video/mp4", "video/webm",
        "video/quicktime",
        "video/x-matroska", "audio/mpeg", "audio/mp4", "audio/ogg", "audio/flac", "audio/wav",
    ]

    /// A page full of pictures must not start a worker for each at once. OCR has its own turns, being slow.
    private static let painters = Turnstile(Threads.cores)
    private static let readers = Turnstile(max(1, Threads.cores - 1))

    private static func working<Result>(among turns: Turnstile = painters, _ body: () throws -> Result) rethrows
        -> Result
    {
        try turns.pass(body)
    }

    private static func jpeg(_ bytes: [UInt8]) -> Response { Response(type: "image/jpeg", bytes) }

    private static func page(_ call: Call) throws -> Int {
        guard let number = Int(call.words[1]) else { throw CofferError(.notFound, "that is not a page's number.") }
        return number
    }
}

extension Call {
    /// By position, so that no name is in an address.
    func attachment(of item: Item) throws -> Item.Attachment? {
        try given.count("attachment").map { position in
            guard position < item.attachments.count else {
                throw CofferError(.notFound, "the item has no such attachment.")
            }
            return item.attachments[position]
        }
    }
}
