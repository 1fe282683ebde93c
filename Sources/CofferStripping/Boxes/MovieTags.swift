/// The boxes that describe a movie or a track: user data, keyed and iTunes-style tags, and XMP.
struct MovieTags {
    private static let detailTypes = Set(
        words: """
            ©day ©mak ©mod ©swr ©too ©enc ©nam ©ART ©aut ©alb ©cmt ©des ©inf ©cpy ©gen ©wrt aART desc ldes keyw cprt titl
            auth perf dscp albm yrrc name date manu modl
            """)
    /// Without the `com.apple.quicktime.` or `com.android.` before them, and with `-` for `_`.
    private static let detailKeys = Set(
        words: """
            make model software creationdate manufacturer version encoder title displayname author artist album comment
            description keywords copyright date content.identifier live-photo.auto creation-time
            camera.lens-model camera.focal-length.35mm-equivalent
            """)
    private static let playingKeys: Set = ["capture.fps", "full-frame-rate-playback-intent"]
    private static let xmpID =
        "\u{BE}\u{7A}\u{CF}\u{CB}\u{97}\u{A9}\u{42}\u{E8}\u{9C}\u{71}\u{99}\u{94}\u{91}\u{E3}\u{AF}\u{AC}"
    private static let sphereID =
        "\u{FF}\u{CC}\u{82}\u{63}\u{F8}\u{55}\u{4A}\u{93}\u{88}\u{14}\u{58}\u{7A}\u{02}\u{52}\u{1F}\u{DD}"

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    /// What a `meta` box is for.
    static func handler(of meta: Box, in sieve: Sieve) throws -> String? {
        let start = try contentStart(of: meta, in: sieve)
        guard let first = try Box(at: start, before: meta.body.upperBound, in: sieve), first.type == "hdlr" else {
            return nil
        }
        return try sieve.bytes(first.body.dropFirst(8).prefix(4)).latin1
    }

    /// ISO's `meta` has a version before its children, and QuickTime's has none.
    private static func contentStart(of meta: Box, in sieve: Sieve) throws -> Int {
        meta.body.lowerBound + (try sieve.has("\0\0\0\0", atStartOf: meta.body) ? 4 : 0)
    }

    /// Returns false, having kept nothing, for a box that is of no such kind, is damaged, or has nothing left.
    func clean(_ box: Box) throws -> Bool {
        guard ["udta", "meta", "uuid"].contains(box.type), let body = try sieve.attempt({ try cleaned(box) }) ?? nil
        else { return false }
        return try sieve.attempt { try sieve.rewrite(box, body: body) } != nil
    }

    /// A box's new body.
    private func cleaned(_ box: Box) throws -> [UInt8]? {
        switch box.type {
        case "udta":
            let kept = try sieve.boxes(in: box.body).filter { $0.type != "udta" }.flatMap { child in
                try (sieve.attempt { try cleaned(child) } ?? nil).map { Box.encode(child.type, $0) } ?? []
            }
            return kept.isEmpty ? nil : kept
        case "meta": return try cleanedTags(box)
        case "XMP_": return try cleanedXMP(box.body)
        case "uuid" where try [Self.xmpID, Self.sphereID].contains { try sieve.has($0, atStartOf: box.body) }:
            return try cleanedXMP(box.body.dropFirst(16)).map { try sieve.bytes(box.body.prefix(16)) + $0 }
        case let type where sieve.keepsDetails && Self.detailTypes.contains(type):
            let body = try sieve.bytes(box.body)
            // A length and a language come first, or a version and a language.
            return FreeText.isHarmless(body.dropFirst(6)) && FreeText.isHarmless(body.dropFirst(4), mayBeBinary: true)
                ? body : nil
        default: return nil
        }
    }

    /// Padded, if it must be, so that a `free` box fits after it.
    private func cleanedXMP(_ range: Range<Int>) throws -> [UInt8]? {
        XMP.clean(try sieve.bytes(range), level: sieve.level).map {
            range.count - $0.count < 8 ? $0.padded(to: range.count, with: 0x20) : $0
        }
    }

    private func cleanedTags(_ meta: Box) throws -> [UInt8]? {
        let start = try Self.contentStart(of: meta, in: sieve)
        let children = try sieve.boxes(in: start..<meta.body.upperBound)
        let keys = try children["keys"].map { try sieve.boxes(in: $0.body.dropFirst(8)) }
        var (keptKeys, items, count) = ([UInt8](), [UInt8](), 0)
        for item in try sieve.boxes(in: children.only("ilst").body) {
            guard let value = try cleanedValues(of: item) else { continue }
            guard let keys else {
                if sieve.keepsDetails, Self.detailTypes.contains(item.type) { items += Box.encode(item.type, value) }
                continue
            }
            let index = item.type.unicodeScalars.reduce(0) { $0 << 8 | Int($1.value) } - 1
            guard keys.indices.contains(index), try isWanted(key: sieve.bytes(keys[index].body).latin1) else {
                continue
            }
            count += 1
            keptKeys += try sieve.bytes(keys[index].range)
            items += Box.encode([UInt8](count, width: 4).latin1, value)
        }
        guard !items.isEmpty else { return nil }
        let handler = try sieve.bytes(children.only("hdlr").body)
        var body = try sieve.bytes(meta.body.lowerBound..<start)
        body += Box.encode("hdlr", Array(handler.prefix(16)).padded(to: handler.count))
        if keys != nil { body += Box.encode("keys", [UInt8](count, width: 8) + keptKeys) }
        return body + Box.encode("ilst", items)
    }

    /// An item's values, if each is harmless text or a number.
    private func cleanedValues(of item: Box) throws -> [UInt8]? {
        let values = try sieve.boxes(in: item.body).filter { $0.type == "data" }
        let areHarmless = try values.allSatisfy { value in
            let content = value.body.dropFirst(8)
            return try FreeText.isHarmless(sieve.view(content), mayBeBinary: content.count <= 8)
        }
        return areHarmless && !values.isEmpty ? try values.flatMap { try sieve.bytes($0.range) } : nil
    }

    private func isWanted(key: String) -> Bool {
        let prefix = ["com.apple.quicktime.", "com.android."].first(where: key.hasPrefix) ?? ""
        let name = String(key.dropFirst(prefix.count).map { $0 == "_" ? "-" : $0 })
        return Self.playingKeys.contains(name) || sieve.keepsDetails && Self.detailKeys.contains(name)
    }
}
