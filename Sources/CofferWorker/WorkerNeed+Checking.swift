import CFontconfig
import CVideo
import CofferMessages
import Glibc

extension WorkerNeed {
    /// As seen from inside the sandbox, where a user's own fonts may be out of reach.
    var isMet: Bool {
        switch self {
        case .videoLibraries: coffer_video_load_libraries()
        case .anyFont: coffer_has_font("")
        case .standardFonts: coffer_has_font("Nimbus Sans")
        case .characterMaps: access("/usr/share/poppler/cMap", F_OK) == 0
        }
    }
}
