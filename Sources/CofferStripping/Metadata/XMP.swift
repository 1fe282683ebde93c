import CofferMessages

/// Writes an XMP packet anew, from the properties that are known to hold no place.
enum XMP {
    /// For where a packet cannot be taken out.
    static let empty = Array(#"<x:xmpmeta xmlns:x="adobe:ns:meta/"/>"#.utf8)

    private static let structure: Set = [
        "adobe:ns:meta/", "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/XML/1998/namespace",
    ]

    /// For each namespace, how the names begin that showing needs: gain maps, motion photos and panoramas.
    private static let showing: [String: [String]] = [
        "http://ns.adobe.com/tiff/1.0/": ["Orientation"],
        "http://ns.adobe.com/hdr-gain-map/1.0/": [""],
        "http://ns.apple.com/HDRGainMap/1.0/": [""],
        "http://ns.apple.com/pixeldatainfo/1.0/": [""],
        "http://ns.google.com/photos/1.0/camera/": ["MotionPhoto", "MicroVideo"],
        "http://ns.google.com/photos/1.0/container/": ["Directory", "Item"],
        "http://ns.google.com/photos/1.0/container/item/": ["Mime", "Semantic", "Length", "Padding"],
        "http://ns.google.com/photos/1.0/panorama/": ["UsePanorama", "Projection", "Cropped", "FullPano"],
        "http://ns.google.com/videos/1.0/spherical/": [
            "Spherical", "Stitch", "Projection", "Stereo", "Cropped", "FullPano",
        ],
    ]

    /// The namespaces that `location` keeps, but for the names in `telltales`.
    private static let details = Set(
        [
            "xap/1.0/", "xap/1.0/rights/", "xap/1.0/mm/", "xap/1.0/sType/ResourceEvent#", "xap/1.0/sType/ResourceRef#",
            "xap/1.0/sType/Dimensions#", "xmp/sType/Area#", "tiff/1.0/", "exif/1.0/", "exif/1.0/aux/", "photoshop/1.0/",
            "camera-raw-settings/1.0/", "lightroom/1.0/",
        ].map { "http://ns.adobe.com/" + $0 } + [
            "http://purl.org/dc/elements/1.1/", "http://cipa.jp/exif/1.0/",
            "http://www.metadataworkinggroup.com/schemas/regions/",
        ])

    private static let telltales = Set(
        words: "gps geo latitude longitude altitude location city state country coverage makernote thumbnail")

    /// Nil if nothing is left, or if the packet cannot be read.
    static func clean(_ packet: [UInt8], level: StripTool.Level) -> [UInt8]? {
        guard let tree = XMPTree.parse(packet), structure.contains(tree.name.namespace),
            let kept = filtered(tree, level: level)?.written()
        else { return nil }
        let wrapped =
            "<?xpacket begin=\"\u{FEFF}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>".utf8 + kept + #"<?xpacket end="w"?>"#.utf8
        return packet.has("<?xpacket") && wrapped.count <= packet.count ? wrapped : kept
    }

    /// Nil for an element that must go, or that has nothing left in it.
    private static func filtered(_ element: XMPTree, level: StripTool.Level, inProperty: Bool = false) -> XMPTree? {
        let isStructure = structure.contains(element.name.namespace)
        guard isStructure || isNeeded(element.name) || level == .location && isDetail(element.name) else { return nil }
        let inProperty = inProperty || !isStructure
        var kept = element
        kept.children = element.children.compactMap { filtered($0, level: level, inProperty: inProperty) }
        kept.attributes = element.attributes.compactMap { name, value in
            if structure.contains(name.namespace) {
                if name.local == "about" { return (name, "") }
                return ["parseType", "lang"].contains(name.local) && value.utf8.count <= 16 ? (name, value) : nil
            }
            let stays = isNeeded(name) || level == .location && isDetail(name)
            return stays && FreeText.isHarmless(value.utf8) ? (name, value) : nil
        }
        let hasValue = inProperty && element.children.isEmpty && element.text.contains { $0 > 0x20 }
        if hasValue { return FreeText.isHarmless(element.text) ? kept : nil }
        kept.text = []
        let hasContent = !kept.children.isEmpty || kept.attributes.contains { !structure.contains($0.name.namespace) }
        return hasContent ? kept : nil
    }

    private static func isNeeded(_ name: XMPTree.Name) -> Bool {
        showing[name.namespace]?.contains(where: name.local.hasPrefix) == true && !isTelltale(name)
    }

    private static func isDetail(_ name: XMPTree.Name) -> Bool { details.contains(name.namespace) && !isTelltale(name) }

    private static func isTelltale(_ name: XMPTree.Name) -> Bool {
        Array(name.local.lowercased().utf8).withUnsafeBytes { text in
            telltales.contains { text.offset(of: Array($0.utf8)) != nil }
        }
    }
}
