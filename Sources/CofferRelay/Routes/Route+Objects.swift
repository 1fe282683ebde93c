import CofferHTTP

extension Route {
    static let objects = [
        Route("GET /v1/objects", query: ["after": .escapedKey, "prefix": .escapedFolder], .owner) { call in
            let (prefix, after) = (call.values["prefix"] ?? "", call.values["after"] ?? "")
            return try Response(call.records.objects(of: call.caller(), prefix: prefix, after: after))
        },
        Route("GET /v1/objects/{key}", .pairing) { call in
            try call.download { try call.records.object(call.text("key"), of: call.caller()) }
        },
        Route("PUT /v1/objects/{key}", .pairing, body: .bytes(limit: Records.largestObject)) { call in
            let (key, caller) = (try call.text("key"), try call.caller())
            if caller.isGuest, call.length > Records.largestFromGuest {
                throw Reception.Excess(limit: Records.largestFromGuest)
            }
            return try call.uploading(within: call.records.checkObject(key, size: call.length, for: caller)) {
                try call.records.put($0, as: key, for: caller)
                return .done
            }
        },
        Route("DELETE /v1/objects/{key}", .pairing) { call in
            try call.records.change(by: call.caller()) { try Records.deleteObject(call.text("key"), in: $0) }
            return .done
        },
    ]
}
