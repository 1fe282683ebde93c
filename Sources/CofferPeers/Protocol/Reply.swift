import CofferStore

/// The responder's answer to a handshake, a request or an object's bytes: see docs/peer-protocol.md.
enum Reply {
    /// A cause travels as its position here. `cancelled` never does, since it is not the initiator that cancelled.
    private static let causes: [StoreError.Cause] = [.other, .unreachable, .denied, .full, .interrupted]
    private static let clauseLimit = 500

    case done
    case absent
    /// That many bytes follow.
    case body(size: Int)
    case failed(StoreError)

    init(failure error: any Error) {
        switch error {
        case let error as StoreError where error.cause == .cancelled:
            self = .failed(StoreError(.interrupted, "the other device stopped serving"))
        case let error as StoreError: self = .failed(error)
        case let error as SystemError where error.isFullDisk: self = .failed(StoreError(.full, error.description))
        default: self = .failed(StoreError(.other, "\(error)"))
        }
    }

    init(decoding message: [UInt8]) throws {
        self = try ByteReader.decode(message) { reader in
            switch try reader.byte() {
            case 0: return .done
            case 1: return .absent
            case 2: return .body(size: try reader.number())
            case 3:
                guard let cause = Self.causes.dropFirst(Int(try reader.byte())).first else { throw MalformedData() }
                return .failed(StoreError(cause, Self.printable(try reader.text())))
            default: throw MalformedData()
            }
        }
    }

    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            switch self {
            case .done: writer.byte(0)
            case .absent: writer.byte(1)
            case .body(let size):
                writer.byte(2)
                writer.number(size)
            case .failed(let error):
                writer.byte(3)
                writer.byte(UInt8(Self.causes.firstIndex(of: error.cause) ?? 0))
                writer.text(Self.printable(error.description))
            }
        }
    }

    /// The clause ends up on a terminal, so it is kept short and free of control characters.
    private static func printable(_ clause: String) -> String {
        let scalars = clause.unicodeScalars.prefix(clauseLimit).map { scalar -> Unicode.Scalar in
            [.control, .format].contains(scalar.properties.generalCategory) ? "?" : scalar
        }
        return String(String.UnicodeScalarView(scalars))
    }
}
