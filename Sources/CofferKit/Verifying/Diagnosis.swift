import CofferReader
import CofferStore

/// One line of `coffer doctor`. It holds no content, title or count of items, so it can go into a bug report.
package struct Finding: Sendable {
    package enum Level: String, Sendable { case ok, warning, missing, damaged }

    package let check: String
    package let level: Level
    package let detail: String

    package init(check: String, level: Level, detail: String) {
        (self.check, self.level, self.detail) = (check, level, detail)
    }
}

extension Vault {
    /// Looks at the folder and the machine. It needs no passphrase and writes nothing.
    package func diagnose() -> [Finding] {
        var findings = [
            finding("vault") {
                let header = try header()
                let cost = header.costs.last.map { "\($0.mebibytes) MiB, \($0.passes) passes" } ?? ""
                return (.ok, "\(root), format \(formatVersion), Argon2id with \(cost)")
            }
        ]
        if findings[0].level != .missing {
            findings.append(
                finding("device secret") {
                    let place = try deviceSecret().home.place
                    return (
                        .ok,
                        place == .file ? "in the vault's folder" : place == .keyring ? "in the keyring" : "in the TPM"
                    )
                })
            findings.append(finding("permissions", permissions))
            findings.append(finding("objects", objectSizes))
            findings.append(
                finding("free space") {
                    let free = try disk.freeSpace(at: root)
                    return (free < 4 * Pack.largest ? .warning : .ok, byteCount(free))
                })
        }
        return findings + workerFindings()
    }

    private func permissions() throws -> (Finding.Level, String) {
        guard (try disk.status(of: root)?.permissions ?? 0) & 0o077 == 0 else {
            return (.warning, "others may be able to enter the folder: run chmod -R go-rwx on the vault's folder")
        }
        return (.ok, "only its owner can enter the folder")
    }

    /// Without a key, all that shows of an object is whether its size is one that Coffer writes.
    private func objectSizes() throws -> (Finding.Level, String) {
        let local = try disk.list(root / "local").filter { $0.bytes.count == 2 * ObjectName.size }.map {
            root / "local" / $0
        }
        let segments = try store.list(.segment).map(\.path)
        guard !segments.isEmpty, !local.isEmpty else { return (.damaged, "segments/ or local/ is empty or missing") }
        let odd = try (local + segments + store.list(.pack).map(\.path)).filter { path in
            try disk.status(of: path).map { $0.size != Padding.paddedSize($0.size) } ?? false
        }
        guard let first = odd.first else { return (.ok, "every size is plausible; `coffer verify` checks the bytes") }
        return (.damaged, "\(counted(odd.count, "file")) cut short or grown, such as \(first). Run `coffer verify`.")
    }

    private func workerFindings() -> [Finding] {
        do {
            let worker = try workerCapabilities()
            return [
                Finding(check: "worker", level: .ok, detail: surroundings.workerPath() ?? ""),
                worker.hasLandlock
                    ? Finding(check: "sandbox", level: .ok, detail: "seccomp and Landlock")
                    : Finding(check: "sandbox", level: .warning, detail: "seccomp only: this kernel has no Landlock"),
                worker.languages.isEmpty
                    ? Finding(
                        check: "OCR languages", level: .missing,
                        detail: "none is installed: apt install tesseract-ocr-eng")
                    : Finding(check: "OCR languages", level: .ok, detail: worker.languages.joined(separator: ", ")),
            ]
        } catch {
            return [Finding(check: "worker", level: .missing, detail: CofferError(error).description)]
        }
    }

    package func workerCapabilities() throws -> WorkerCapabilities {
        let reader = try makeReader()
        defer { reader.close() }
        return try reader.capabilities()
    }

    func makeReader() throws -> Reader {
        guard let worker = surroundings.workerPath() else {
            throw CofferError(.failed, "coffer-worker is not installed beside coffer. `make install` installs both.")
        }
        return Reader(workerPath: worker)
    }

    private func finding(_ check: String, _ body: () throws -> (Finding.Level, String)) -> Finding {
        do {
            let (level, detail) = try body()
            return Finding(check: check, level: level, detail: detail)
        } catch {
            let error = CofferError(error)
            return Finding(check: check, level: error.code == .damaged ? .damaged : .missing, detail: error.description)
        }
    }
}
