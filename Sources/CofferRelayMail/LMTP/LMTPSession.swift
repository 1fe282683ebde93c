/// One LMTP conversation (RFC 2033), which is fed bytes and does no I/O.
///
/// It knows nothing of inboxes, so no reply can tell whether an address exists.
struct LMTPSession {
    /// Is given a message and the distinct names that it is for, and returns those that must be tried again.
    typealias Delivery = (MessageBytes, [String]) -> Set<String>

    private(set) var isOver = false
    /// How many messages have been answered.
    private(set) var messageCount = 0
    private let domain: String
    private let sizeLimit: Int
    private var isGreeted = false
    /// Nil before MAIL.
    private var recipients: [String]?
    private var data: DataReader?
    private var command: [UInt8] = []
    private var mistakes = 0

    private static let done = "250 2.0.0 OK"
    private static let tooLarge = "552 5.3.4 The message is too large"
    private static let outOfOrder = "503 5.5.1 Commands are out of order"
    private static let badArgument = "501 5.5.4 The argument is malformed"
    private static let unknownParameter = "555 5.5.4 A parameter is not supported"

    init(domain: String, sizeLimit: Int = MailLimits.messageBytes) {
        (self.domain, self.sizeLimit) = (domain, sizeLimit)
    }

    var greeting: String { "220 \(domain) LMTP ready\r\n" }
    /// For a server that ends the session itself.
    var farewell: String { "421 4.4.2 \(domain) is closing the connection\r\n" }

    /// Returns the replies. They are the same however the bytes are divided among calls.
    mutating func receive(_ bytes: UnsafeRawBufferPointer, deliver: Delivery) -> String {
        var (input, replies) = (bytes, "")
        while !input.isEmpty, !isOver {
            if data != nil {
                if data?.read(&input) == true { replies += endData(deliver).map { $0 + "\r\n" }.joined() }
            } else if let line = input.popLine() {
                command += line.prefix(MailLimits.commandBytes + 1 - command.count)
                if line.last == .lf { replies += endCommand() }
            }
        }
        return replies
    }

    private mutating func endData(_ deliver: Delivery) -> [String] {
        let (message, names) = (data?.message, recipients ?? [])
        (data, recipients) = (nil, nil)
        messageCount += 1
        guard let message else { return names.map { _ in Self.tooLarge } }
        let failed = deliver(message, Set(names).sorted())
        return names.map { failed.contains($0) ? "451 4.3.0 Try again later" : Self.done }
    }

    private mutating func endCommand() -> String {
        let reply = answer(command)
        command = []
        if reply.hasPrefix("50") { mistakes += 1 }
        guard mistakes <= MailLimits.mistakes else {
            isOver = true
            return farewell
        }
        return reply + "\r\n"
    }

    private mutating func answer(_ whole: [UInt8]) -> String {
        guard whole.count <= MailLimits.commandBytes else { return "500 5.5.2 The line is too long" }
        let line = whole.dropLast(2)
        guard whole.dropLast().last == .cr, line.allSatisfy({ $0 >= 0x20 && $0 != 0x7F }) else {
            return "500 5.5.2 The line is malformed"
        }
        let verb = line.prefix { !$0.isBlank }
        let argument = line.dropFirst(verb.count).drop(while: \.isBlank)
        switch verb.lowercased.text {
        case "lhlo": return greet(argument)
        case "mail": return begin(argument)
        case "rcpt": return addRecipient(argument)
        case "data" where argument.isEmpty:
            guard recipients?.isEmpty == false else { return Self.outOfOrder }
            data = DataReader(limit: sizeLimit)
            return "354 End with a line that holds one dot"
        case "rset" where argument.isEmpty:
            recipients = nil
            return Self.done
        case "quit" where argument.isEmpty:
            isOver = true
            return "221 2.0.0 Goodbye"
        case "data", "rset", "quit": return Self.badArgument
        case "noop": return Self.done
        case "vrfy": return "252 2.5.0 Addresses are not confirmed"
        case "post", "put", "get":
            // A web page can make a browser send commands to a loopback port, in a request's body.
            isOver = true
            return "421 4.7.0 This is not a web server"
        default: return "500 5.5.1 The command is unknown"
        }
    }

    private mutating func greet(_ client: ArraySlice<UInt8>) -> String {
        guard !client.isEmpty else { return Self.badArgument }
        (isGreeted, recipients) = (true, nil)
        let lines = [domain, "PIPELINING", "ENHANCEDSTATUSCODES", "8BITMIME", "SMTPUTF8"]
        return lines.map { "250-\($0)\r\n" }.joined() + "250 SIZE \(sizeLimit)"
    }

    private mutating func begin(_ argument: ArraySlice<UInt8>) -> String {
        guard isGreeted, recipients == nil else { return Self.outOfOrder }
        guard let path = MailPath(argument, after: "from:") else { return Self.badArgument }
        for parameter in path.parameters where !["body=7bit", "body=8bitmime", "smtputf8"].contains(parameter) {
            guard parameter.utf8.starts(with: "size=".utf8) else { return Self.unknownParameter }
            let digits = parameter.utf8.dropFirst(5)
            guard !digits.isEmpty, digits.allSatisfy(\.isDigit) else { return Self.badArgument }
            guard let size = Int(digits.text), size <= sizeLimit else { return Self.tooLarge }
        }
        recipients = []
        return "250 2.1.0 OK"
    }

    private mutating func addRecipient(_ argument: ArraySlice<UInt8>) -> String {
        guard let count = recipients?.count else { return Self.outOfOrder }
        guard let path = MailPath(argument, after: "to:"), !path.localPart.isEmpty else { return Self.badArgument }
        guard path.parameters.isEmpty else { return Self.unknownParameter }
        guard path.domain == domain else { return "550 5.1.2 No mail is taken for that domain" }
        guard count < MailLimits.recipients else { return "452 4.5.3 There are too many recipients" }
        recipients?.append(path.name)
        return "250 2.1.5 OK"
    }
}
