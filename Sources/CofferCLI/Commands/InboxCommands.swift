import CofferJSON
import CofferKit

extension Option {
    fileprivate static let newAddress = Option("new", flag: "Give up the address for a new one")
    fileprivate static let approve = Option("add", "SENDER", "Approve an address, or a whole @domain", repeats: true)
    fileprivate static let disapprove = Option("remove", "SENDER", "Take one off the list", repeats: true)
    fileprivate static let policy = Option(
        "policy", "WHO", "Take mail from anyone, hold that of unknown senders, or take only the approved",
        completion: .words(Inbox.Policy.all.map(\.description)))
}

/// Mail that comes through a relay.
extension Command {
    static let inboxCommands = [inboxOn, inboxOff, inboxAddress, inboxSenders, inboxHeld, inboxAccept, inboxDiscard]

    private static let inboxOn = Command(
        name: "inbox on", summary: "Get a mail address whose mail lands in the vault",
        details: """
            The relay sees each message as it arrives, and seals it. `coffer sync` files it.
            Anyone who knows the address can write, unless `coffer inbox senders` says otherwise.
            """,
        options: [.policy, .relay], examples: ["coffer inbox on", "coffer inbox on --policy hold"]
    ) { call in
        var change = InboxChange()
        (change.isOn, change.policy) = (true, try call.policy())
        return try call.printAddress(of: call.changeInbox(change))
    }

    private static let inboxOff = Command(
        name: "inbox off", summary: "Have the relay discard all mail from now on", options: [.relay],
        examples: ["coffer inbox off"]
    ) { call in
        var change = InboxChange()
        change.isOn = false
        let inbox = try call.changeInbox(change)
        call.output(JSON(inbox)) {
            call.console.say("The inbox is off, and senders are not told. `coffer inbox on` brings its address back.")
        }
        return .done
    }

    private static let inboxAddress = Command(
        name: "inbox address", summary: "Print the inbox's address, or change it", options: [.newAddress, .relay],
        examples: ["coffer inbox address", "coffer inbox address --new"]
    ) { call in
        guard call.arguments.has(.newAddress) else {
            return try call.printAddress(of: call.space().inbox(on: call.arguments.text(.relay)))
        }
        try call.confirm("Mail to the old address will be discarded, and senders are not told. Go on?")
        var change = InboxChange()
        change.renewsAddress = true
        return try call.printAddress(of: call.changeInbox(change))
    }

    private static let inboxSenders = Command(
        name: "inbox senders", summary: "Show or change who may write to the inbox",
        details: "With the policy hold or approved, mail from an approved sender is held too if it is not verified.",
        options: [.approve, .disapprove, .policy, .relay],
        examples: ["coffer inbox senders", "coffer inbox senders --add @bank.example --policy hold"]
    ) { call in
        var change = InboxChange()
        (change.addedSenders, change.removedSenders) = (
            call.arguments.texts(.approve), call.arguments.texts(.disapprove)
        )
        change.policy = try call.policy()
        let inbox =
            try [.approve, .disapprove, .policy].contains(where: call.arguments.has)
            ? call.changeInbox(change) : call.space().inbox(on: call.arguments.text(.relay))
        call.output(JSON(inbox)) { call.console.printTable(inbox.senders.map { [$0] }, heading: ["APPROVED"]) }
        call.console.say(inbox.summary)
        return .done
    }

    private static let inboxHeld = Command(
        name: "inbox held", summary: "List the mail that waits for you to accept or discard it", options: [.relay],
        examples: ["coffer inbox held"]
    ) { call in
        let space = try call.space()
        let held = try call.monitored { try space.heldMail(on: call.arguments.text(.relay), monitor: $0) }
        call.output(JSON(held) { JSON($0) }) {
            let rows = held.map {
                [
                    String($0.id.prefix(8)), Timestamp.text($0.received), $0.isVerified ? "yes" : "no", $0.sender,
                    $0.subject,
                ]
            }
            call.console.printTable(rows, heading: ["ID", "RECEIVED", "VERIFIED", "FROM", "SUBJECT"])
        }
        return .done
    }

    private static let inboxAccept = Command(
        name: "inbox accept", operands: "MESSAGE", summary: "File a held message", options: [.relay],
        examples: ["coffer inbox accept 3fa9"]
    ) { call in
        let (space, relay) = (try call.space(), call.arguments.text(.relay))
        return call.report(
            try call.monitored { try space.acceptMail(call.arguments.words[0], on: relay, monitor: $0) }, hasRead: true)
    }

    private static let inboxDiscard = Command(
        name: "inbox discard", operands: "MESSAGE", summary: "Delete a held message from the relay", options: [.relay],
        examples: ["coffer inbox discard 3fa9"]
    ) { call in
        try call.space().discardMail(call.arguments.words[0], on: call.arguments.text(.relay))
        call.output([:]) { call.console.say("Discarded.") }
        return .done
    }
}

extension Inbox {
    fileprivate var summary: String {
        let rule =
            policy == .anyone
            ? "Mail from anyone is filed."
            : "Mail from senders who are not approved is \(policy == .hold ? "held" : "discarded")."
        let notes = [
            held == 0 ? nil : "Held: \(held), see `coffer inbox held`.",
            discarded == 0 ? nil : "Discarded so far for being over a limit: \(discarded).",
        ]
        return ([rule] + notes.compactMap { $0 }).joined(separator: " ")
    }
}

extension Invocation {
    fileprivate func policy() throws -> Inbox.Policy? {
        try arguments.text(.policy).map { name in
            guard let policy = Inbox.Policy(name) else {
                throw arguments.misuse("--policy is anyone, hold or approved")
            }
            return policy
        }
    }

    fileprivate func changeInbox(_ change: InboxChange) throws -> Inbox {
        let space = try space()
        return try monitored { try space.changeInbox(change, on: arguments.text(.relay), monitor: $0) }
    }

    fileprivate func printAddress(of inbox: Inbox) throws -> Exit {
        guard let address = inbox.address else { throw Inbox.isOff }
        output(JSON(inbox)) { console.print(address.escaped()) }
        console.say(inbox.summary)
        return .done
    }
}
