import Glibc

/// A failed system call.
package struct SystemError: Error, CustomStringConvertible {
    package let code: Int32
    /// What was being done, as in "could not open".
    package let action: String
    package let path: FilePath

    package init(_ code: Int32, _ action: String, _ path: FilePath) {
        (self.code, self.action, self.path) = (code, action, path)
    }

    package var isAbsence: Bool { code == ENOENT || code == ENOTDIR }
    package var isFullDisk: Bool { code == ENOSPC || code == EDQUOT }
    /// Whether the file itself is gone or broken, as opposed to this process lacking memory, descriptors or rights.
    package var isDamage: Bool { isAbsence || [EIO, EBADMSG, EUCLEAN, EISDIR, ESPIPE, ELOOP].contains(code) }

    package var reason: String {
        if isFullDisk { return "the disk is full" }
        if code == ELOOP { return "it is a symbolic link that loops or may not be followed" }
        let text = String(cString: strerror(code))
        return text.prefix(1).lowercased() + text.dropFirst()
    }

    package var description: String { "could not \(action) \(path): \(reason)" }
}

/// Makes a system call, again if a signal interrupted it, and throws if it fails.
@discardableResult
package func systemCall<Result: SignedInteger>(
    _ action: String, _ path: @autoclosure () -> FilePath, _ call: () -> Result
) throws -> Result {
    while true {
        let result = call()
        let code = errno
        if result >= 0 { return result }
        if code != EINTR { throw SystemError(code, action, path()) }
    }
}
