import Foundation
import Testing

@testable import CofferRemotes

/// The expected signatures are the worked examples in the S3 API reference.
struct SigningTests {
    func headers(_ request: HTTPRequest, token: String? = nil) throws -> [String: String] {
        var credentials = Credentials()
        credentials[.accessKeyID] = "AKIAIOSFODNN7EXAMPLE"
        credentials[.secretAccessKey] = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"
        credentials[.sessionToken] = token
        return try S3Signer(credentials, region: "us-east-1").signed(
            request, host: "examplebucket.s3.amazonaws.com", at: Date(timeIntervalSince1970: 1_369_353_600)
        ).headers
    }

    @Test func signaturesMatchThePublishedExamples() throws {
        #expect(
            try headers(.get("/test.txt", range: 0..<10))["authorization"]
                == "AWS4-HMAC-SHA256 Credential=AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request,"
                + "SignedHeaders=host;range;x-amz-content-sha256;x-amz-date,"
                + "Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41")
        let list = try headers(HTTPRequest(method: "GET", path: "/", query: ["prefix": "J", "max-keys": "2"]))
        #expect(
            list["authorization"]?.hasSuffix("34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7") == true
        )
    }

    @Test func aSessionTokenIsSentAndSigned() throws {
        let headers = try headers(HTTPRequest(method: "GET", path: "/"), token: "a/token=")
        #expect(headers["x-amz-security-token"] == "a/token=")
        #expect(headers["authorization"]?.contains("x-amz-date;x-amz-security-token,") == true)
    }
}
