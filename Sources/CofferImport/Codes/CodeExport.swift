import CofferKit
import CofferOTP

/// Codes in the forms that other authenticators take. `CodeImport` reads each of them back.
public enum CodeExport {
    /// An encrypted Aegis vault, with groups, notes and pins. The password is taken in Unicode's composed form, as a
    /// phone types it. Aegis has no trash: it shows a trashed entry like any other.
    ///
    /// Throws `.invalid` for a password that is empty or not UTF-8, and for entries past the limits of an import.
    public static func aegis(_ entries: [CodeEntry], password: CodePassword) throws -> [UInt8] {
        guard let password = password.composed, password.count > 0 else {
            throw CofferError(.invalid, "the password must be text, and not empty, so that it can be typed into Aegis.")
        }
        try CodeFile.check(count: entries.count)
        var size = 0
        for (index, entry) in entries.enumerated() {
            do { try CodeRecord.checkSizes(of: entry) } catch {
                throw CofferError(.invalid, "cannot export \(title(of: entry, at: index)): \(error)")
            }
            size += ([entry.issuer, entry.account, entry.note] + entry.groups).reduce(0) { $0 + $1.utf8.count }
        }
        let tooLarge = CofferError(
            .invalid,
            "the export would be larger than \(CodeImport.largestSource >> 20) MiB. Export fewer codes at once.")
        guard size <= CodeImport.largestSource else { throw tooLarge }
        let file: [UInt8]
        do { file = Array(try Aegis.vault(of: entries, password: password).serialised.utf8) } catch {
            throw CofferError(error)
        }
        guard file.count <= CodeImport.largestSource else { throw tooLarge }
        return file
    }

    /// An otpauth URI on each line, not encrypted. Groups, notes, pins and the trashed state go in Ente Auth's
    /// `codeDisplay` parameter, which other apps pass over.
    public static func uris(_ entries: [CodeEntry]) -> String {
        entries.map { Ente.uri(for: $0) + "\n" }.joined()
    }

    /// Google Authenticator's transfer links, one for each QR code, not encrypted. They hold no groups, notes or pins.
    /// An entry that they could hold only with other settings or names, or out of the trash, is skipped.
    public static func googleTransfer(_ entries: [CodeEntry]) -> (links: [String], skipped: [Skipped]) {
        var (fields, skipped) = ([[UInt8]](), [Skipped]())
        for (index, entry) in entries.enumerated() {
            do { fields.append(try GoogleTransfer.field(for: entry)) } catch {
                skipped.append(Skipped(source: title(of: entry, at: index), reason: "\(error)"))
            }
        }
        return (GoogleTransfer.links(for: fields), skipped)
    }

    private static func title(of entry: CodeEntry, at index: Int) -> String {
        CodeRecord.title(at: index, issuer: entry.issuer, account: entry.account)
    }
}
