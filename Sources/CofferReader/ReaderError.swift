import CofferMessages
import Glibc

/// A failure of the machinery and not of a document. Its description is a lower-case clause that holds no content.
package struct ReaderError: Error, CustomStringConvertible {
    package let description: String

    init(_ description: String) { self.description = description }

    package init(_ fault: WorkerFault) { description = Setback.fault(fault).clause(page: nil) }

    init(_ clause: String, errno code: Int32) {
        description = "\(clause) (\(String(cString: strerror(code)).lowercased()))"
    }
}
