import CofferJSON
import CofferKit
import CofferMessages

/// Scans and the PDF tools.
extension Route {
    static let documents: [Route] = [
        get("items/ID/corners") { call in
            let found = try call.space().findPage(in: ScanSource(item: call.id()), monitor: call.monitor())
            let corners = found.corners.map { JSON($0.points) { JSON([$0.x, $0.y]) { JSON($0) } } }
            return ["width": JSON(found.width), "height": JSON(found.height), "corners": corners ?? .null]
        },
        post("scan") { call in
            let sources = try (call.given.objects("pages") ?? []).map { page in
                var source = ScanSource(item: try page.id("item"))
                source.crop =
                    try page.points("corners").map { .corners(try PageCorners($0)) }
                    ?? (page.flag("whole") == true ? .whole : .automatic)
                return source
            }
            var options = ScanOptions()
            options.details = try call.given.details()
            options.filter =
                try call.given.choice(
                    "filter", among: ["colour": .colour, "grey": .grey, "bw": .blackAndWhite, "none": .unchanged])
                ?? .colour
            return JSON(try call.space().scan(sources, options: options, monitor: call.monitor()))
        },
        post("pdf/merge") {
            JSON(try $0.space().mergePDFs($0.items(), options: $0.pdfOptions(), monitor: $0.monitor()))
        },
        post("pdf/split") { call in
            let (items, failure) = try call.space().splitPDF(
                call.given.id("item"), into: (call.given.texts("ranges") ?? []).map(range), options: call.pdfOptions(),
                monitor: call.monitor())
            if let failure { try call.open().post("Not all parts were stored: \(failure)") }
            return JSON(items)
        },
        post("pdf/arrange") { call in
            let turns = try (call.given.objects("turns") ?? []).map { turn in
                (
                    pages: try turn.count("page").map { try range("\($0)") },
                    quarters: try turn.required("quarters", turn.count("quarters"))
                )
            }
            let order = try (call.given.counts("order") ?? []).map { try range("\($0)") }
            return JSON(
                try call.space().arrangePDF(
                    call.given.id("item"), order: order, turns: turns, options: call.pdfOptions(),
                    monitor: call.monitor()))
        },
        post("pdf/sign") { call in
            let given = call.given
            let corner = try given.number("left").map {
                (left: $0, top: try given.required("top", given.number("top")))
            }
            return JSON(
                try call.space().signPDF(
                    given.id("item"), with: given.id("signature"), page: given.count("page"), at: corner,
                    width: given.number("width"),
                    options: call.pdfOptions(), monitor: call.monitor()))
        },
        post("pdf/redact") { call in
            var redaction = Redaction()
            (redaction.phrases, redaction.isWhite) = (
                try call.given.texts("phrases") ?? [], try call.given.flag("white") ?? false
            )
            redaction.areas = try (call.given.objects("areas") ?? []).map { area in
                let numbers = try ["left", "top", "width", "height"].map { try area.required($0, area.number($0)) }
                return PageArea(
                    page: try area.required("page", area.count("page")), left: numbers[0], top: numbers[1],
                    width: numbers[2], height: numbers[3])
            }
            return JSON(
                try call.space().redactPDF(
                    call.given.id("item"), redaction, options: call.pdfOptions(), monitor: call.monitor()
                ).item)
        },
        post("pdf/searchable") { call in
            let finish = try PDFFinish(
                watermark: call.given.text("watermark").flatMap { $0.isEmpty ? nil : $0 },
                password: call.password("new_password").flatMap { $0.isEmpty ? nil : $0 })
            return JSON(
                try call.space().addSearchablePDF(
                    of: call.given.id("item"), finish: finish, options: call.pdfOptions(), monitor: call.monitor()))
        },
        post("convert") { call in
            let format = try call.given.choice(
                "to", among: Dictionary(uniqueKeysWithValues: OfficeFormat.all.map { ($0.name, $0) }))
            return JSON(
                try call.space().convert(
                    call.given.id("item"), to: call.given.required("to", format), details: call.given.details(),
                    monitor: call.monitor()))
        },
    ]

    private static func range(_ text: String) throws -> PageRange {
        guard let range = PageRange(text) else {
            throw CofferError(.invalid, "\"\(text)\" is not a page or a range such as 2-5.")
        }
        return range
    }
}

extension Call {
    fileprivate func pdfOptions() throws -> PDFOptions {
        PDFOptions(password: try password(), details: try given.details())
    }
}
