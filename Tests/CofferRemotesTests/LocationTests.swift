import Testing

@testable import CofferRemotes

/// Opening makes no connection, so none of these hosts is contacted.
struct LocationTests {
    let login = ["user": "ada", "password": "hunter2"]

    func opens(_ location: String, _ credentials: [String: String]) throws -> Bool {
        try WebStores.open(location, credentials: credentials) { true } != nil
    }

    @Test(arguments: ["/mnt/backup", "backup", "ftp://host.invalid/a", "file:///a", "s3", "a/https://b", ""])
    func otherLocationsAreNotForHere(location: String) throws {
        #expect(try !opens(location, login) && WebStores.needs(of: location, credentials: login) == nil)
    }

    @Test(arguments: [
        "https://", "https://h.invalid:0/a", "https://h.invalid:99999", "https://h .invalid/", "https://[::g]/",
        "https://h.invalid/a/../b", "https://h.invalid/apps/files/?dir=/a", "s3://", "s3:///a", "s3://../a",
        "s3://b/../a",
        "s3://b?secret=hunter2", "s3://b?region=a.invalid/", "s3://b?endpoint=ftp://h.invalid", "s3://b?endpoint=",
    ])
    func aMalformedLocationIsRefused(location: String) {
        #expect(!expectFailure(.other) { try opens(location, login) }.contains("hunter2"))
    }

    @Test(arguments: [
        "https://ada:hunter2@h.invalid/a", "davs://ada:hunter2/x@h.invalid", "https://a@b.org:hunter2@h.invalid",
        "s3://id:hunter2/x@bucket/a", "s3://b?endpoint=https://id:hunter2@h.invalid",
    ])
    func aPasswordInsideIsRefusedAndNotRepeated(location: String) {
        #expect(!expectFailure(.other, saying: "password") { try opens(location, login) }.contains("hunter2"))
    }

    @Test func credentialsMustBeThereAndSendable() throws {
        expectFailure(.other, saying: "user and password") { try opens("https://h.invalid", [:]) }
        expectFailure(.other, saying: "access_key_id") { try opens("s3://b", ["access_key_id": "id"]) }
        expectFailure(.other) { try opens("s3://b", ["access_key_id": "id\r\nx: y", "secret_access_key": "s"]) }
        #expect(try opens("https://ada@h.invalid", ["password": "hunter2"]))
    }

    @Test func plainHTTPIsForLoopbackUnlessAllowed() throws {
        for host in ["127.0.0.1", "127.8.9.1:80", "LOCALHOST:8080", "[::1]:8080"] {
            #expect(try opens("dav://\(host)/a", login))
        }
        let exposed = [
            "http://nas.invalid", "dav://192.0.2.1", "http://127.0.0.1.invalid", "http://localhost@nas.invalid",
            "s3://b?endpoint=http://nas.invalid",
        ]
        for location in exposed {
            expectFailure(.other, saying: "allow_http=true") { try opens(location, login) }
            #expect(try opens(location, login.merging(["allow_http": "true"]) { $1 }))
        }
    }

    @Test(arguments: [
        ("s3://b/p", [:], "https://b.s3.us-east-1.amazonaws.com"),
        ("s3://b.c", ["region": "eu-west-1"], "https://s3.eu-west-1.amazonaws.com/b.c"),
        ("s3://b?region=cn-north-1", ["region": "other"], "https://b.s3.cn-north-1.amazonaws.com.cn"),
        ("s3://b/p", ["endpoint": "h.invalid:9000"], "https://h.invalid:9000/b"),
        ("s3://b?endpoint=https%3A%2F%2Fh.invalid:443/s3/", ["endpoint": "x.invalid"], "https://h.invalid/s3/b"),
    ])
    func aBucketIsFoundFromTheLocationAndThenTheCredentials(text: String, keys: [String: String], url: String) throws {
        let location = try #require(try S3Location(text, credentials: Credentials(keys)))
        #expect(location.address.origin + location.bucketPath.percentEncoded == url)
    }

    @Test func needsAreWordsWithNoSecret() {
        let keys = ["access_key_id": "id", "secret_access_key": "hunter2", "endpoint": "h.invalid", "region": "fr"]
        #expect(
            WebStores.needs(of: "s3://b/p", credentials: keys)
                == "an access key id and secret for https://h.invalid, region fr")
        #expect(
            WebStores.needs(of: "webdav://h.invalid/a", credentials: login)
                == "the password of the user ada at https://h.invalid")
    }
}
