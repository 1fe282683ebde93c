/// The attachments that are not simply passed on. All but archives are dropped, and the raw value says why.
enum AttachmentKind: String {
    case executable = "it is a program"
    case script = "it is a script"
    case diskImage = "it is a disk image"
    case shortcut = "it is a shortcut"
    case markup = "it is HTML or SVG"
    case unchecked = "it could not be checked"
    case archive

    /// Any one of a name, the declared type and the bytes is enough.
    init?(names: [AttachmentName], type: String, content: UnsafeRawBufferPointer) {
        let signature = ContentSignature(content)
        let subtype = type.utf8.drop { $0 != UInt8(ascii: "/") }.dropFirst()
        let bare = subtype.dropFirst(subtype.starts(with: "x-".utf8) ? 2 : 0).text
        var found = Self.suffixes.filter { entry in names.contains { $0.hasSuffix(in: entry.words) } }.map(\.kind)
        // Some programs declare an Office file as the ZIP file that it is.
        found += Self.subtypes.filter { $0.words.contains(bare) && !($0.kind == .archive && signature.isOffice) }
            .map(\.kind)
        if let kind = signature.kind { found.append(kind) }
        if names.contains(where: \.isEndless) { found.append(.unchecked) }
        guard let kind = found.first(where: { $0 != .archive }) ?? found.first else { return nil }
        self = kind
    }

    private static let suffixes = table([
        .executable: """
        exe com scr pif cpl dll ocx sys drv efi msi msp mst msu msc msix msixbundle appx appxbundle xll wll xbap \
        gadget diagcab jar class apk xapk dex ipa app pkg mpkg dylib so ko elf run appimage deb rpm snap flatpak \
        wasm swf crx xpi
        """,
        .script: """
        bat cmd ps1 ps1xml ps2 psc1 psd1 psm1 vb vbs vbe js jse mjs cjs ws wsf wsc wsh sct hta reg inf sh bash zsh \
        ksh csh fish command py pyw pyc pyz pl rb php lua tcl ahk au3 scpt applescript
        """,
        .diskImage: "iso img udf dmg sparseimage vhd vhdx vmdk vdi qcow qcow2 ova wim esd squashfs",
        .shortcut: """
        lnk url website scf shb shs desktop webloc inetloc fileloc library-ms search-ms searchconnector-ms \
        settingcontent-ms appref-ms application appinstaller jnlp rdp iqy flatpakref
        """,
        .markup: "html htm shtml shtm xhtml xht mht mhtml chm webarchive svg svgz",
        .archive:
            "zip zipx rar 7z tar gz tgz bz2 tbz tbz2 xz txz zst lz lz4 lzma z cab arj lzh lha ace cpio xar msg mbox",
    ])

    /// Without any `x-`.
    private static let subtypes = table([
        .executable: """
        msdownload msdos-program dosexec exe executable pie-executable sharedlib elf mach-binary msi ms-installer \
        vnd.microsoft.portable-executable java-archive java-vm vnd.android.package-archive vnd.appimage \
        vnd.debian.binary-package debian-package rpm redhat-package-manager wasm shockwave-flash
        """,
        .script: """
        javascript ecmascript jscript vbscript sh shellscript csh bat msdos-batch powershell hta python \
        script.python python-code perl ruby php httpd-php tcl applescript
        """,
        .diskImage: "iso9660-image cd-image vnd.efi.iso vnd.efi.img raw-disk-image apple-diskimage vhd vhdx qemu-disk",
        .shortcut: "ms-shortcut mswinurl internet-shortcut url desktop ms-application java-jnlp-file rdp",
        .markup: "html xhtml+xml amp-html mimearchive vnd.ms-htmlhelp svg svg+xml svg+xml-compressed",
        .archive: """
        zip zip-compressed vnd.rar rar rar-compressed 7z-compressed tar gtar gzip bzip2 xz zstd compress \
        vnd.ms-cab-compressed ms-tnef vnd.ms-tnef vnd.ms-outlook mbox
        """,
    ])

    private static func table(_ lists: KeyValuePairs<Self, String>) -> [(kind: Self, words: Set<String>)] {
        lists.map { ($0.key, Set($0.value.split(separator: " ").map(String.init))) }
    }
}
