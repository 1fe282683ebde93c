import CofferStore

/// One line of `coffer doctor`. It holds no content, title or count of items, so it can go into a bug report.
package struct Finding: Sendable {
    package enum Level: String, Sendable {
        case ok
        /// Only one feature needs what is not installed.
        case optional
        case warning, missing, damaged
    }

    package let check: String
    package let level: Level
    package let detail: String

    package init(check: String, level: Level, detail: String) {
        (self.check, self.level, self.detail) = (check, level, detail)
    }

    package init(check: String, optional name: String, for feature: String, packages: String, isInstalled: Bool) {
        self.init(
            check: check, level: isInstalled ? .ok : .optional,
            detail: isInstalled ? name : absenceOf(name, neededFor: feature, packages: packages))
    }
}

extension Vault {
    /// Looks at the folder. It needs no passphrase and writes nothing.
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
        return findings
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
