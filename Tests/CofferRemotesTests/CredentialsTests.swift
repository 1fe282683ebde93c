import CofferRemotes
import Testing

struct CredentialsTests {
    func parse(_ text: String) throws -> [String: String] { try WebStores.credentials(parsing: Array(text.utf8)) }

    @Test(arguments: [
        "access_key_id=ID\nsecret_access_key=a/b+c=",
        "# mine\r\nAccess Key ID: ID\r\n\r\nSecret Access Key:\ta/b+c=  \r\n",
        "#!/bin/sh\nexport AWS_ACCESS_KEY_ID=\"ID\" # old\nexport AWS_SECRET_ACCESS_KEY='a/b+c=';\n",
        "$Env:AWS_ACCESS_KEY_ID=\"ID\"\n$Env:AWS_SECRET_ACCESS_KEY=\"a/b+c=\"",
        "[work]\naws_access_key_id = X\naws_secret_access_key = Y\n[default]\n; c\naws_access_key_id = ID # c\n"
            + "aws_secret_access_key = a/b+c=",
        "[disk]\ntype = local\n[b2]\ntype = s3\nprovider = Other\naccess_key_id = ID\nsecret_access_key = a/b+c=\nregion =",
        #"{"AccessKey": {"AccessKeyId": "ID", "SecretAccessKey": "a\/b+c=", "Age": 3}}"#,
        "\u{feff}Access key ID,Secret access key\r\nID,a/b+c=\r\n",
    ])
    func keysAreReadInEveryUsualForm(text: String) throws {
        #expect(try parse(text) == ["access_key_id": "ID", "secret_access_key": "a/b+c="])
    }

    @Test(arguments: [
        "ada:pä ss#1\n", "username: ada\npassword: pä ss#1", "WEBDAV_USER=ada\nWEBDAV_PASSWORD=\"pä ss#1\"",
        #"{"loginName": "ada", "appPassword": "pä ss#1"}"#,
        // The password is what `rclone obscure` printed.
        "[cloud]\ntype = webdav\nurl = https://h.invalid\nuser = ada\npass = NVRbWpZQQ3g_dv8tHEHvBTwqnhH5CB56",
    ])
    func aLoginIsReadInEveryUsualForm(text: String) throws {
        #expect(try parse(text) == ["user": "ada", "password": "pä ss#1"])
    }

    @Test func aPasswordIsKeptAsItIs() throws {
        for password in ["a #b", "a=b:c", "\"a", "'a'b", "a\\b", "a,b"] {
            #expect(try parse("user=ada\npassword=\(password)")["password"] == password)
            #expect(
                try parse("user:\(password)\nallow_http=true") == [
                    "user": "user", "password": password, "allow_http": "true",
                ])
        }
        #expect(try parse(#"password="a\"b\\c\d""#)["password"] == #"a"b\c\d"#)
    }

    @Test(arguments: ["", "\u{feff}"], [false, true])
    func utf16IsReadInEitherOrder(mark: String, isBigEndian: Bool) throws {
        let bytes = (mark + "user=ada\r\npassword=pä😀\r\n").utf16.flatMap { unit -> [UInt8] in
            withUnsafeBytes(of: isBigEndian ? unit.bigEndian : unit.littleEndian) { Array($0) }
        }
        #expect(try WebStores.credentials(parsing: bytes) == ["user": "ada", "password": "pä😀"])
    }

    @Test(arguments: [
        "", "hunter2", "user=hunter2", "{\"password\": \"hunter2\"", "password=hunter2\npassword=other",
        "[a]\npassword=hunter2\n[b]\npassword=other", "type=webdav\npass=hunter2", "a:hunter2\nb:other", "abc\0hunter2",
    ])
    func whatIsMissingOrAmbiguousIsRefusedAndNotRepeated(text: String) {
        #expect(!expectFailure(.other) { try parse(text) }.contains("hunter2"))
    }
}
