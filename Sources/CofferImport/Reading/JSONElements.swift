/// Finds the elements of one array in a JSON object without parsing them, so that a bad element or a cut costs only
/// itself.
struct JSONElements {
    private(set) var elements: [ArraySlice<UInt8>] = []
    /// Whether the array's end was reached.
    private(set) var isComplete = false

    /// Only elements that are objects or arrays count.
    init(named name: String, in bytes: [UInt8]) {
        var (position, depth, start) = (0, 0, 0)
        var (isAtName, isInArray) = (false, false)
        while position < bytes.count, !isComplete {
            switch Unicode.Scalar(bytes[position]) {
            case "\"":
                let first = position + 1
                repeat {
                    position += bytes[position] == 0x5c ? 2 : 1
                } while position < bytes.count && bytes[position] != 0x22
                if depth == 1 { isAtName = bytes[first..<min(position, bytes.count)].elementsEqual(name.utf8) }
            case "{", "[":
                depth += 1
                if depth == 2 { isInArray = isAtName }
                if depth == 3 { start = position }
            case "}", "]":
                depth -= 1
                if isInArray, depth == 2 { elements.append(bytes[start...position]) }
                isComplete = isInArray && depth == 1
            default: break
            }
            position += 1
        }
    }
}
