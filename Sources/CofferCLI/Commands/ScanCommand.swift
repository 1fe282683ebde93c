import CofferJSON
import CofferKit
import CofferStore

extension Option {
    fileprivate static let scanFilter = Option(
        "filter", "FILTER", "colour (the default), grey or bw, which all remove shadows; or none",
        completion: .words(["colour", "grey", "bw", "none"]))
    fileprivate static let corners = Option(
        "corners", "[N:]X,Y,…", "The page's four corners in image N, in pixels; or none, to keep all of it",
        repeats: true)
    fileprivate static let findCorners = Option("find-corners", flag: "Print the corners found, and store nothing")
}

extension Command {
    static let scan = Command(
        name: "scan", operands: "IMAGE…", summary: "Make one clean, searchable PDF of photos of pages",
        details: """
            IMAGE is a file or, if there is none of that name, a stored item. Each page is cut out,
            straightened, turned upright and freed of shadows. The photos are kept as attachments.
            --corners counts images from 1, and without N: it is for all that have none of their own.
            """,
        options: [.scanFilter, .corners, .findCorners] + Option.details + [.noRead, .query], completion: .files,
        examples: [
            "coffer scan IMG_01.jpg IMG_02.jpg --title Lease --tag home", "coffer scan receipt.heic --filter bw",
            "coffer scan a.jpg b.jpg --corners 2:410,260,1830,250,1840,2400,240,2290",
            "coffer scan a.jpg --find-corners",
        ]
    ) { call in
        var options = ScanOptions()
        (options.filter, options.details) = (try call.arguments.scanFilter(), try call.arguments.itemEdit())
        options.reads = !call.arguments.has(.noRead)
        let crops = try call.arguments.crops()
        guard !call.arguments.operands.isEmpty || call.arguments.has(.query) else {
            throw call.arguments.misuse("name at least one image, or give --query")
        }
        let space = try call.space()
        let images = try call.images(in: space)
        if let last = crops.keys.max(), last > images.count {
            throw call.arguments.misuse("--corners names image \(last), of \(images.count)")
        }
        if call.arguments.has(.findCorners) { return try call.printCorners(of: images, in: space) }
        let sources = images.enumerated().map { index, image in
            var source = image.source
            source.crop = crops[index + 1] ?? crops[0] ?? .automatic
            return source
        }
        return call.report(
            try call.monitored { try space.scan(sources, options: options, monitor: $0) }, hasRead: options.reads)
    }
}

extension Arguments {
    fileprivate func scanFilter() throws -> ScanOptions.Filter {
        switch text(.scanFilter)?.lowercased() {
        case nil, "colour", "color": .colour
        case "grey", "gray": .grey
        case "bw": .blackAndWhite
        case "none": .unchanged
        case let other?: throw misuse("--filter takes colour, grey, bw or none, not \"\(other)\"")
        }
    }

    /// By the image's number, with 0 for all others.
    fileprivate func crops() throws -> [Int: ScanSource.Crop] {
        var crops: [Int: ScanSource.Crop] = [:]
        for text in texts(.corners) {
            let malformed = misuse("--corners takes [N:]X,Y,X,Y,X,Y,X,Y or [N:]none, not \"\(text)\"")
            let parts = text.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
            guard let image = parts.count == 1 ? 0 : Int(parts[0]), image > 0 || parts.count == 1 else {
                throw malformed
            }
            guard crops[image] == nil else { throw misuse("--corners is given twice for the same image") }
            let words = parts[parts.count - 1].split { ",; ".contains($0) }
            if words == ["none"] {
                crops[image] = .whole
                continue
            }
            let numbers = words.compactMap { Double($0) }
            guard words.count == 8, numbers.count == 8 else { throw malformed }
            crops[image] = .corners(try PageCorners([0, 2, 4, 6].map { .init(x: numbers[$0], y: numbers[$0 + 1]) }))
        }
        return crops
    }
}

extension Invocation {
    fileprivate typealias Image = (name: String, source: ScanSource)

    /// A name that fits neither a file nor an item stays a file, which is then reported as missing.
    fileprivate func images(in space: Space) throws -> [Image] {
        if arguments.has(.query) {
            // Cameras number their photos, so names give the order of the pages.
            return try (chosenItems(in: space) ?? []).map { ($0.name ?? $0.title, ScanSource(item: $0.id)) }
                .sorted { ($0.0.count, $0.0) < ($1.0.count, $1.0) }
        }
        return try arguments.operands.map { path in
            let name = path.description
            guard (try? Disk.real.status(of: path)) == nil else { return (name, ScanSource(file: path)) }
            do {
                return (name, ScanSource(item: try space.item(named: name).id))
            } catch let error as CofferError where error.code == .notFound {
                return (name, ScanSource(file: path))
            }
        }
    }

    fileprivate func printCorners(of images: [Image], in space: Space) throws -> Exit {
        var (found, skipped) = ([(name: String, page: FoundPage, numbers: [Int]?)](), [Skipped]())
        for image in images {
            do {
                let page = try monitored { try space.findPage(in: image.source, monitor: $0) }
                found.append((image.name, page, page.corners?.points.flatMap { [Int($0.x), Int($0.y)] }))
            } catch let error as CofferError where error.code != .cancelled {
                skipped.append(
                    Skipped(source: image.name, reason: String(error.description.trimmingPrefix(image.name + ": "))))
            }
        }
        let pages = JSON(found) { name, page, numbers in
            [
                "source": JSON(name), "width": JSON(page.width), "height": JSON(page.height),
                "corners": numbers.map { JSON($0) { JSON($0) } } ?? .null,
            ]
        }
        output(["pages": pages, "skipped": JSON(skipped)]) {
            for (name, _, numbers) in found {
                console.print("\(numbers?.map(String.init).joined(separator: ",") ?? "none")  \(name.escaped())")
            }
        }
        console.sayAll(skipped, as: "Skipped")
        return skipped.isEmpty ? .done : found.isEmpty ? .failed : .partly
    }
}
