import CofferStore

/// A client's way to one account on a relay: a store, and the routes beside it. Nothing that it answers is trusted.
///
/// Failures are `StoreError`s.
package protocol RelayAccount: ObjectStore {
    /// The scheme and host that the user set up.
    var origin: String { get }

    /// Sends a signed request. Nil if the relay has no such thing.
    func send(_ method: String, _ path: String, query: [String: String], body: RelayBody?) throws -> [UInt8]?

    /// Makes sure that there is an account, with an operator's invite if it must be made.
    func register(invite: String?) throws

    /// Finishes a rotation there, if the account still has an earlier key.
    func moveToCurrentKey() throws

    /// Spends one of a link's opens, with no account and no second try. Throws a `RelayRefusal` that concerns the link.
    func open(link id: String, verifier: [UInt8], into sink: @escaping (UnsafeRawBufferPointer) throws -> Void) throws
}

package enum RelayBody {
    case json(any RelayMessage)
    case content(Payload)
}

extension RelayAccount {
    package func state() throws -> AccountState { try answer("GET", "/v1/account") }

    package func setDeletion(_ isAsked: Bool) throws { try ask(isAsked ? "PUT" : "DELETE", "/v1/account/deletion") }

    /// Lets a key leave and read pairing's messages for a while.
    package func admit(guest key: [UInt8]) throws { try ask("PUT", "/v1/guests/\(key.hex)") }

    /// Waits a while for the account's count of changes to differ from a known one.
    package func cursor(after known: Int?) throws -> Int {
        let answer: ChangeCursor = try answer("GET", "/v1/changes", query: known.map { ["after": "\($0)"] } ?? [:])
        return answer.cursor
    }

    package func put(link id: String, _ file: File, check: [UInt8], seconds: Int, opens: Int?) throws -> LinkState {
        var query = ["check": check.hex, "seconds": "\(seconds)"]
        query["opens"] = opens.map(String.init)
        return try answer("PUT", "/v1/links/\(id)", query: query, body: .content(.file(file)))
    }

    package func links() throws -> [LinkState] {
        let list: LinkList = try answer("GET", "/v1/links")
        return list.links.filter { isID($0.id) }
    }

    package func renew(link id: String, seconds: Int) throws -> LinkState {
        try answer("POST", "/v1/links/\(id)/renewal", body: .json(LinkRenewal(seconds: seconds)))
    }

    package func revoke(link id: String) throws { try ask("DELETE", "/v1/links/\(id)") }

    /// Nil turns the inbox off.
    package func setInbox(_ terms: InboxTerms?) throws {
        try ask(terms == nil ? "DELETE" : "PUT", "/v1/inbox", body: terms.map(RelayBody.json))
    }

    package func letters() throws -> [LetterList.Entry] {
        let list: LetterList = try answer("GET", "/v1/letters")
        return list.letters.filter { isID($0.id) }
    }

    /// Nil if another device has just taken it.
    package func letter(_ id: String) throws -> [UInt8]? { try ask("GET", "/v1/letters/\(id)") }
    package func delete(letter id: String) throws { try ask("DELETE", "/v1/letters/\(id)") }

    package func answer<Answer: RelayMessage>(
        _ method: String, _ path: String, query: [String: String] = [:], body: RelayBody? = nil
    ) throws -> Answer {
        guard let json = try send(method, path, query: query, body: body) else {
            throw StoreError(.other, "\(origin) no longer has it")
        }
        do {
            return try Answer(json: json)
        } catch {
            throw StoreError(.other, "\(origin) gave an answer that is not a relay's")
        }
    }

    @discardableResult
    private func ask(_ method: String, _ path: String, body: RelayBody? = nil) throws -> [UInt8]? {
        try send(method, path, query: [:], body: body)
    }

    /// Ids go into paths and messages.
    private func isID(_ text: String) -> Bool { [UInt8](hex: text.utf8)?.count == 16 }
}
