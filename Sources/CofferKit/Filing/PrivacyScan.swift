import CofferReader
import CofferStore

/// The pictures in a folder that look as if they belong in a vault.
package struct PrivacyScan: Sendable {
    /// One such picture.
    package struct Finding: Sendable {
        /// Its path.
        package let file: String
        /// `codes`, `card`, a document's type such as `id` or `bank`, or `paperwork`.
        package let looksLike: String
    }

    /// In the order of their paths.
    package private(set) var findings: [Finding] = []
    /// How many pictures were looked at.
    package private(set) var pictures = 0
    /// What could not be looked at.
    package private(set) var skipped: [Skipped] = []

    /// Looks at the pictures at and below some paths, in sandboxed workers. It stores nothing, and needs no vault.
    ///
    /// - Parameter languages: Tesseract's names.
    package init(of paths: [String], languages: [String] = ["eng"], monitor: Monitor = Monitor()) throws {
        let vault = Vault(at: "")
        let (walk, reader) = try withPublicErrors {
            (try FileWalk(paths.map { FilePath($0) }, outside: vault, monitor: monitor), try vault.makeReader())
        }
        defer { reader.close() }
        skipped = walk.skipped
        let options = ReadingOptions(
            languages: languages, password: nil, wantsText: true, secondsPerPage: ReadingLimits.secondsPerPage)
        let files = walk.files.map(\.path)
        var done = 0.0
        try Threads.inOrder(files.count) {
            { index in
                (files[index], Result { try Self.look(at: files[index], with: reader, options, monitor: monitor) })
            }
        } consume: { path, result in
            done += 1
            monitor.onProgress(.init(stage: "Looking", countsBytes: false, done: done, total: files.count))
            switch result {
            case .success(nil): break
            case .success(let verdict?):
                pictures += 1
                if let verdict { findings.append(Finding(file: path.description, looksLike: verdict)) }
            case .failure(let error): skipped.append(Skipped(path.description, because: error))
            }
        }
    }

    /// Nil for a file that is no picture.
    private static func look(at path: FilePath, with reader: Reader, _ options: ReadingOptions, monitor: Monitor) throws
        -> String??
    {
        try monitor.checkCancellation()
        let file = try Disk.real.open(path)
        let type = MediaType(sniffing: try file.bytes(MediaType.sniffLength, at: 0))
        guard type.family == .image else { return nil }
        let copy = try file.memoryCopy()
        guard
            let reading = reader.read(
                copy, as: type, options: options, isCancelled: monitor.isCancelled, onPage: { _, _ in })
        else { throw CofferError.cancelled }
        let text = reading.pages.joined(separator: "\n")
        if let problem = reading.problem, text.isEmpty { throw CofferError(.failed, problem) }
        let verdict = verdict(on: text, looksLikeDocument: reading.looksLikeDocument)
        // Searching for QR codes is slow, so a camera's picture with no words in it is spared.
        guard verdict != "codes", !text.trimmed.isEmpty || type.name != "image/jpeg" && type.name != "image/heic" else {
            return verdict
        }
        let texts = ((try? reader.barcodes(in: copy, as: type)) ?? []).map { $0.text.lowercased() }
        return texts.contains { $0.hasPrefix("otpauth") || $0.hasPrefix("wifi:") } ? "codes" : verdict
    }

    static func verdict(on text: String, looksLikeDocument: Bool) -> String? {
        let start = text.prefix(Filing.longestText)
        let wording = Wording(start)
        let type = DocumentType(of: start, wording)
        if wording.has(anyOf: codeCues) { return "codes" }
        if type == .other, start.split(whereSeparator: \.isNewline).contains(where: Card.isPaymentNumber) {
            return "card"
        }
        return type != .other ? type.rawValue : looksLikeDocument ? "paperwork" : nil
    }

    private static let codeCues = Cue.list(
        """
        backup code*, recovery code*, recovery key, recovery phrase, seed phrase, secret key, setup key, private key, verification code*,
        security code*, one time code, one time password, two factor, 2fa, authenticator, otpauth, your password, your pin, password is,
        wiederherstellungs*, sicherheitscode*, bestatigungscode*, ihr passwort, ihre pin, zwei faktor, code* de secours,
        code* de recuperation, code de verification, votre mot de passe, codigo* de respaldo, codigo* de recuperacion,
        codigo de verificacion, tu contrasena, su contrasena
        """)
}
