/// What the operator says about mail.
package struct MailSettings: Sendable {
    /// In lower case.
    let domain: String
    /// The name under which the operator's mail server writes its results. Without one nobody is verified.
    let authservID: String?

    package init(domain: String, authservID: String?) {
        (self.domain, self.authservID) = (domain.lowercased(), authservID)
    }
}
