/// Things to draw over a page. It draws upright, from the bottom left corner of the page as it is shown.
struct Overlay {
    var operators = ""
    var resources: [String: [String: PDFObject]] = [:]

    /// - Parameter matrix: Takes the unit square to the image's place.
    mutating func draw(_ image: PDFObject, named name: String, matrix: [Double]) {
        resources["/XObject", default: [:]][name] = image
        operators += "q \(matrix.operands) cm \(name) Do Q\n"
    }

    /// The page's content is closed off first, so that no state that it leaves behind can move or hide the overlay.
    func lay(on page: PDFObject) throws {
        guard !operators.isEmpty else { return }
        let (file, geometry, content) = (page.file, PageGeometry(page), try page.pageContent())
        // The page's resources may be shared, so they are extended in a copy.
        func shallowCopy(of original: PDFObject) -> PDFObject {
            file.dictionary("", Dictionary(original.keys.map { ($0, original[$0]) }) { first, _ in first })
        }
        let (all, forms) = (shallowCopy(of: page["/Resources"]), shallowCopy(of: page["/Resources"]["/XObject"]))
        let name = (0...).lazy.map { "/Over\($0)" }.first { forms[$0].isNull } ?? "/Over"
        forms[name] = file.stream(
            Array(operators.utf8),
            "/Type /XObject /Subtype /Form /BBox [0 0 \([geometry.width, geometry.height].operands)]",
            ["/Resources": resourceDictionary(in: file)])
        all["/XObject"] = forms
        page["/Resources"] = all

        let (lowest, last) = Self.stateDepths(in: content)
        let opening = String(repeating: "q\n", count: 1 - lowest)
        let closing = String(repeating: "\nQ", count: 1 - lowest + last)
        page["/Contents"] = file.stream(
            Array(opening.utf8) + content
                + Array("\(closing)\nq \(geometry.uprightMatrix.operands) cm \(name) Do Q\n".utf8))
    }

    /// How deep `q` and `Q` leave the stack of graphics states at its lowest, and at the end. Both are 0 in a
    /// well-formed page.
    private static func stateDepths(in content: [UInt8]) -> (lowest: Int, last: Int) {
        var (lowest, depth, brackets, index) = (0, 0, 0, 0)
        func isToken(_ token: String) -> Bool {
            let end = index + token.utf8.count
            return (index == 0 || content[index - 1] <= 0x20) && content[index...].starts(with: token.utf8)
                && (end == content.count || content[end] <= 0x20 || content[end] == UInt8(ascii: "/"))
        }
        while index < content.count {
            switch Unicode.Scalar(content[index]) {
            case "\\": index += 1
            case "(": brackets += 1
            case ")": brackets = max(0, brackets - 1)
            case _ where brackets > 0: break
            case "%": index = content[index...].firstIndex { $0 == 0x0A || $0 == 0x0D } ?? content.count
            case "I" where isToken("ID"): while index < content.count, !isToken("EI") { index += 1 }
            case "q" where isToken("q"): depth += 1
            case "Q" where isToken("Q"): (depth, lowest) = (depth - 1, min(lowest, depth - 1))
            default: break
            }
            index += 1
        }
        return (lowest, depth)
    }

    fileprivate func resourceDictionary(in file: PDFFile) -> PDFObject {
        file.dictionary("", resources.mapValues { file.dictionary("", $0) })
    }
}

extension PDFFile {
    /// A page that one image fills, which is yet to be appended.
    func page(showing image: PDFObject, width: Double, height: Double, under overlay: Overlay = Overlay()) -> PDFObject
    {
        let page = dictionary("/Type /Page /MediaBox [0 0 \([width, height].operands)]").madeIndirect()
        var whole = Overlay(resources: overlay.resources)
        whole.draw(image, named: "/Im", matrix: [width, 0, 0, height, 0, 0])
        page["/Contents"] = stream(Array((whole.operators + overlay.operators).utf8))
        page["/Resources"] = whole.resourceDictionary(in: self)
        return page
    }
}
