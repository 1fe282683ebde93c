import CBus
import Glibc

/// A connection to a message bus, which listens for signals and never blocks.
final class Bus {
    enum Value: Equatable {
        case text(String)
        case flag(Bool)
        case number(UInt32)
        case other
    }

    struct Message {
        enum Head {
            case signal(path: String, interface: String, member: String)
            /// An error is one too.
            case reply(to: UInt32)
        }

        let head: Head
        /// The arguments, with containers flattened.
        var values: [Value] = []
    }

    private let handle: OpaquePointer
    private var inbox: [Message] = []
    /// The call whose reply shows that every match rule is in force.
    private var lastSubscription: UInt32?

    /// Subscribes to the signals that the match rules name. Nil if nothing listens at the address.
    init?(_ address: BusAddress, rules: [String]) {
        guard let handle = coffer_bus_open(address.text) else { return nil }
        self.handle = handle
        let (name, path) = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
        coffer_bus_call(handle, name, path, name, "Hello", nil, nil)
        for rule in rules { lastSubscription = coffer_bus_call(handle, name, path, name, "AddMatch", rule, nil) }
    }

    deinit { coffer_bus_close(handle) }

    /// Nil once the bus has gone away.
    var descriptor: Int32? {
        let descriptor = coffer_bus_descriptor(handle)
        return descriptor < 0 ? nil : descriptor
    }

    var isSubscribing: Bool { lastSubscription != nil && descriptor != nil }

    /// Asks for a property, and returns the number that the reply will bear.
    func ask(_ service: String, at path: String, interface: String, property: String) -> UInt32? {
        let serial = coffer_bus_call(
            handle, service, path, "org.freedesktop.DBus.Properties", "Get", interface, property)
        return serial == 0 ? nil : serial
    }

    /// What has arrived. A flood is cut short, and then leaves the descriptor readable.
    func receive() -> [Message] {
        let receiver = coffer_bus_receiver(
            context: Unmanaged.passUnretained(self).toOpaque(),
            signal: { context, path, interface, member in
                let head = Message.Head.signal(
                    path: String(cString: path), interface: String(cString: interface), member: String(cString: member))
                Bus.at(context).inbox.append(Message(head: head))
            },
            reply: { context, serial in
                let bus = Bus.at(context)
                if serial == bus.lastSubscription { bus.lastSubscription = nil }
                bus.inbox.append(Message(head: .reply(to: serial)))
            },
            value: { context, type, text, number in
                switch type {
                case .text: Bus.at(context).add(.text(String(cString: text)))
                case .flag: Bus.at(context).add(.flag(number != 0))
                case .number: Bus.at(context).add(.number(number))
                case .other: Bus.at(context).add(.other)
                }
            })
        for _ in 0..<64 {
            coffer_bus_exchange(handle, receiver)
            guard let descriptor, Self.wait(for: [descriptor], milliseconds: 0) else { break }
        }
        defer { inbox = [] }
        return inbox
    }

    /// Whether there is something to read before the time is up.
    @discardableResult
    static func wait(for descriptors: [Int32], milliseconds: Int32) -> Bool {
        var watched = descriptors.map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
        return poll(&watched, nfds_t(watched.count), milliseconds) > 0
    }

    private static func at(_ context: UnsafeMutableRawPointer) -> Bus {
        Unmanaged<Bus>.fromOpaque(context).takeUnretainedValue()
    }

    private func add(_ value: Value) {
        if let last = inbox.indices.last { inbox[last].values.append(value) }
    }
}
