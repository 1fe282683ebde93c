import CofferCrypto
import CofferStore
import FoundationEssentials

/// The vault's one readable file: its format version, its salt, and the costs that an unlock tries.
struct VaultHeader: Sendable {
    static let fileName = "vault.json"
    static let mostCosts = 8

    let salt: [UInt8]
    /// The newest is last.
    var costs: [PassphraseCost]

    init(cost: PassphraseCost) {
        (salt, costs) = (Random.bytes(Argon2id.saltSize), [cost])
    }

    /// Nil if the bytes are not a header, and an error if they are one of a newer format.
    init?(decoding bytes: [UInt8], at path: FilePath) throws {
        guard let version = try? JSONDecoder().decode(Version.self, from: Data(bytes)).format else { return nil }
        guard version <= formatVersion else { throw CofferError.newerFormat(version, in: "the vault at \(path)") }
        guard version == formatVersion, let stored = try? JSONDecoder().decode(Stored.self, from: Data(bytes)),
            let salt = [UInt8](hex: stored.salt.utf8), salt.count == Argon2id.saltSize,
            (1...Self.mostCosts).contains(stored.costs.count),
            let costs = try? stored.costs.map({ try PassphraseCost(mebibytes: $0.mebibytes, passes: $0.passes) })
        else { return nil }
        (self.salt, self.costs) = (salt, costs)
        guard stored.check == check else { return nil }
    }

    /// Tells this vault from an earlier one in the same folder.
    var shortName: [UInt8] { Array(SHA256.hash(salt).prefix(4)) }

    var encoded: [UInt8] {
        let costs = costs.map { #"{"mebibytes":\#($0.mebibytes),"passes":\#($0.passes)}"# }.joined(separator: ",")
        return Array(
            #"{"format":\#(formatVersion),"salt":"\#(salt.hex)","costs":[\#(costs)],"check":"\#(check)"}"#.utf8)
    }

    /// Tells a damaged file from a wrong passphrase. It has no key: a forged header only yields no slot.
    private var check: String {
        let values = ByteWriter.encode { writer in
            writer.raw(salt)
            writer.list(costs) { writer, cost in
                writer.number(cost.mebibytes)
                writer.number(cost.passes)
            }
        }
        return Array(SHA256.hash(values).prefix(8)).hex
    }

    private struct Version: Decodable {
        let format: Int
    }

    private struct Stored: Decodable {
        struct Cost: Decodable {
            let mebibytes: Int
            let passes: Int
        }

        let salt: String
        let costs: [Cost]
        let check: String
    }
}
