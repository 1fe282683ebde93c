import CofferJSON
import CofferKit
import CofferPeers
import CofferStore
import CofferSync
import Glibc

/// One pairing, which goes on between the page's requests.
final class Pairing: Sendable {
    private enum Stage: Sendable {
        case starting, waiting
        case asking(String)
        case joined(String)
        case failed(CofferError)
    }

    let answer = Shared<Bool?>(nil)
    let isStopped = Shared(false)
    private let stage = Shared(Stage.starting)
    private let code: String
    private let image: String?

    /// Returns once the code can be used.
    init(_ space: Space, phrase: RecoveryPhrase, listeningOn address: NetworkAddress?, while open: OpenSpace) throws {
        let host = try PairingHost(for: space, phrase: phrase, listener: PairingHost.listener(on: address), via: nil)
        (code, image) = (host.code.text, space.vault.dataURL(ofQR: host.code.text))
        let monitor = Monitor(isCancelled: { [isStopped] in isStopped.value || open.hasEnded })
        Threads.detach { [stage, answer] in
            do {
                let name = try host.run(monitor: monitor) {
                    stage.value = .waiting
                } approve: { name in
                    stage.value = .asking(name)
                    while answer.value == nil, !monitor.isCancelled(), !host.hasExpired { usleep(100_000) }
                    stage.value = .waiting
                    return answer.value == true && !monitor.isCancelled()
                }
                stage.value = .joined(name)
            } catch {
                stage.value = .failed(CofferError(error))
            }
        }
        while case .starting = stage.value { usleep(20_000) }
    }

    /// An answer counts only once the user has been shown who asks.
    var isAsking: Bool { if case .asking = stage.value { true } else { false } }

    var json: JSON {
        switch stage.value {
        case .starting, .waiting: ["state": JSON("waiting"), "code": JSON(code), "image": JSON(image)]
        case .asking(let name): ["state": JSON("asking"), "name": JSON(name)]
        case .joined(let name): ["state": JSON("joined"), "name": JSON(name)]
        case .failed(let error): ["state": JSON("failed"), "problem": JSON(error.description)]
        }
    }
}
