import CofferKit

/// The exit codes. Scripts rely on them.
enum Exit: Int32 {
    case done = 0
    case failed = 1
    case usage = 2
    case locked = 3
    case damaged = 4
    case partly = 5
    case refused = 6

    init(_ error: CofferError) {
        let exits: [CofferError.Code: Exit] = [
            .invalid: .usage, .locked: .locked, .damaged: .damaged, .cancelled: .partly, .refused: .refused,
        ]
        self = exits[error.code] ?? .failed
    }
}
