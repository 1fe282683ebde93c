import CofferCrypto
import CofferStore
import FoundationEssentials

extension Space {
    /// Writes the audit log into a new or empty folder, with its signatures, their keys, and a script that checks it
    /// all with `openssl`. A log that is broken is written as it is.
    @discardableResult
    public func exportAudit(to folder: String) throws -> AuditReport {
        let folder = FilePath(folder)
        return try withPublicErrors {
            try vault.requireOutside(folder)
            guard try vault.disk.list(folder).isEmpty else { throw CofferError.nameTaken(folder) }
            return try lettingOut(AuditEvent(.export, ["of": "audit"], hashing: ["to": folder.description])) { _ in
                let (chain, pins, report, device) = try withState { state in
                    try state.auditLog?.sign()
                    let (chain, pins, report) = try state.checkAudit()
                    return (chain, pins, report, Author(try state.readableAuditLog().identity).id)
                }
                let pruned = chain.record?.checkpoint
                let signed: [(SignedHead, Device.ID?)] =
                    ((pruned.map { [$0] } ?? []) + chain.batches.map(\.end)).map { ($0, nil) }
                    + pins.filter { $0.witness != nil && $0.signed.head.count >= pruned?.head.count ?? 0 }.map {
                        ($0.signed, device)
                    }
                let signatures = signed.map { signed, device in
                    "\(signed.fingerprint) \(Data(signed.signature).base64EncodedString()) "
                        + String(decoding: signed.head.statement(witnessing: device), as: UTF8.self)
                }
                var files = [
                    "entries.txt": chain.lines.map { $0 + "\n" }.joined(), "signatures.txt": signatures.joined(),
                    "verify.sh": Self.checker,
                ]
                for (head, _) in signed { files["\(head.fingerprint).pem"] = P256.pem(of: head.publicKey) }
                for (name, text) in files { try vault.writeExported(Array(text.utf8), to: folder / name) }
                return report
            }
        }
    }

    private static let checker = #"""
        #!/bin/sh
        # Checks an audit log of Coffer's with openssl. Compare the keys that it prints with those that you were given.
        set -euf
        cd "$(dirname "$0")"
        work=$(mktemp -d)
        trap 'rm -r "$work"' EXIT
        fail() { echo "BROKEN: $1" >&2; exit 1; }
        sha256() { openssl dgst -sha256 -r | cut -c1-64; }

        # An entry is a line: its number, its time, the SHA-256 of the line before, and what happened.
        read -r first _ hash _ <entries.txt || fail "there are no entries"
        count=$((first - 1))
        echo "$count $hash" >"$work/heads"
        while IFS= read -r line || [ -n "$line" ]; do
            # shellcheck disable=SC2086
            set -- $line
            [ "${1-}" = $((count + 1)) ] || fail "entry $((count + 1)) is missing"
            [ "${3-}" = "$hash" ] || fail "entry $count was altered"
            [ "${4-}" != lost ] || fail "the log was found cut or lost before entry $1"
            count=$1
            hash=$(printf '%s\n' "$line" | sha256)
            echo "$count $hash" >>"$work/heads"
        done <entries.txt

        # A signature is a line: its key's SHA-256, the signature in base 64, and the statement that was signed.
        : >"$work/signed"
        while read -r key signature statement; do
            [ "$(openssl pkey -pubin -in "./$key.pem" -outform DER | sha256)" = "$key" ] || fail "$key.pem is another key"
            echo "$signature" | openssl base64 -d -A >"$work/signature"
            printf '%s\n' "$statement" | openssl dgst -sha256 -verify "./$key.pem" -signature "$work/signature" >/dev/null ||
                fail "the signature of \"$statement\" is wrong"
            # shellcheck disable=SC2086
            set -- $statement
            role=$2
            shift $(($# - 2))
            grep -qxF "$1 $2" "$work/heads" || fail "entry $1 is missing, or is not the one that was signed"
            echo "$role $1 $key" >>"$work/signed"
        done <signatures.txt

        [ "$first" = 1 ] || grep -q "^head $((first - 1)) " "$work/signed" || fail "the entries before $first are missing"
        [ "$first" = 1 ] || grep -q " prune through=$((first - 1))\$" entries.txt || fail "the entries before $first were cut off"
        grep -q "^head $count " "$work/signed" || fail "entry $count is not signed"
        echo "Entries $first to $count are whole. They were signed by:"
        cut -d ' ' -f 1,3 "$work/signed" | sort -u

        """#
}
