import CofferTestSupport
import Testing

@testable import CofferPlatform

struct PAMTests {
    private let folder: Scratch
    private let passwordRule: String

    /// `other` lets everybody in, so that falling back to it would show.
    init() throws {
        folder = try Scratch()
        try folder.write("other", "auth required pam_permit.so\naccount required pam_permit.so\n")
        let script = try folder.write("check", #"test "$(tr -d '\0')" = sesame && test "$PAM_USER" = "$(id -un)""#)
        passwordRule = "auth required pam_exec.so quiet expose_authtok /bin/sh \(script)\n"
    }

    private func cause(_ rules: String, answer: String? = nil) throws -> PlatformError.Cause? {
        let service = try folder.write("coffer", rules)
        return try failure { try PAM.authenticate(service: service) { _ in answer.map { Array($0.utf8) } } }?.cause
    }

    @Test func theConversationShowsNoticesAndAsksForThePassword() throws {
        var messages: [PAM.Message] = []
        let service = try folder.write("coffer", "auth optional pam_echo.so Touch the reader\n" + passwordRule)
        try PAM.authenticate(service: service) { message in
            messages.append(message)
            return if case .secret = message { Array("sesame".utf8) } else { nil }
        }
        #expect(messages == [.notice("Touch the reader"), .secret("Password: ")])
    }

    @Test(arguments: ["wrong", "", "sesame\0more", nil])
    func anyOtherAnswerIsRefused(answer: String?) throws {
        #expect(try cause(passwordRule, answer: answer) == .refused)
    }

    @Test func givingUpIsFinal() throws {
        let rules = passwordRule.replacing("required", with: "optional") + "auth required pam_permit.so\n"
        #expect(try cause(rules, answer: "wrong") == nil)
        #expect(try cause(rules) == .refused)
    }

    @Test func theAccountIsCheckedOnlyByTheServicesOwnRules() throws {
        try folder.write("other", "account required pam_deny.so\n")
        #expect(try cause("auth required pam_permit.so\n") == nil)
        #expect(try cause("auth required pam_permit.so\naccount required pam_deny.so\n") == .refused)
        #expect(try cause("auth required pam_permit.so\naccount required pam_debug.so acct=new_authtok_reqd\n") == nil)
    }

    @Test func nothingFallsBackToTheServiceOther() throws {
        try folder.write("Capital", "auth required pam_deny.so\n")
        for service in [folder["missing"], folder["Capital"], folder.path, folder["other"] + "\0x"] {
            #expect(try failure { try PAM.authenticate(service: service) { _ in nil } }?.cause == .other)
        }
        #expect(try cause("") == .other)
        #expect(try cause("# auth required pam_deny.so\naccount required pam_permit.so\n") == .other)
        let accountRules = try folder.write("accounts", "account required pam_permit.so\n")
        #expect(try cause("@include \(accountRules)\n") == .other)
        #expect(try cause("auth include \(accountRules)\n") == .other)
        #expect(try cause("@include \(folder["coffer"])\n") == .other)
        for name in ["", "../other", "coffer-has-no-such-service"] {
            #expect(try failure { try PAMService(name) }?.cause == .other)
        }
    }

    @Test func includedRulesCount() throws {
        let (common, accounts) = (try folder.write("common", passwordRule), folder["accounts"])
        try folder.write("accounts", "account required pam_deny.so\n")
        #expect(try cause("@include \(common)\n", answer: "sesame") == nil)
        #expect(try cause("@include common\n", answer: "sesame") == .other)
        #expect(try cause("auth include \(common)\n", answer: "wrong") == .refused)
        #expect(try cause("@include \(common)\n@include \(accounts)\n", answer: "sesame") == .refused)
    }

    @Test func aMissingModuleIsNotTheUsersFailure() throws {
        #expect(try cause("auth required \(folder["missing.so"])\n") == .other)
    }
}
