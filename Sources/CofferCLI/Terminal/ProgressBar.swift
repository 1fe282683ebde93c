import CofferKit
import Glibc
import Synchronization

/// Shows the rate and the time left, once work has gone on for long enough to need it.
final class ProgressBar: Sendable {
    private struct Timing {
        var stage = ""
        var start = 0
        var lastShown = 0
    }

    private let console: Console
    private let clock = Surroundings().uptime
    private let timing = Mutex(Timing())

    init(_ console: Console) { self.console = console }

    func show(_ progress: Monitor.Progress) {
        guard console.showsStatus else { return }
        let now = clock()
        timing.withLock { timing in
            if timing.stage != progress.stage {
                timing = Timing(stage: progress.stage, start: now, lastShown: now + 200)
            }
            guard now - timing.lastShown >= 100 else { return }
            timing.lastShown = now
            let line = Self.line(for: progress, after: Double(now - timing.start) / 1000)
            console.showStatus(String(line.prefix((Console.columns(of: STDERR_FILENO) ?? 80) - 1)))
        }
    }

    static func line(for progress: Monitor.Progress, after seconds: Double) -> String {
        let share = min(1, max(0, progress.done / Double(max(1, progress.total))))
        let filled = Int(share * 16)
        let bar = String(repeating: "#", count: filled) + String(repeating: "-", count: 16 - filled)
        let rate = progress.done / max(seconds, 0.001)
        let amounts =
            progress.countsBytes
            ? "\(byteCount(Int(progress.done))) of \(byteCount(progress.total)), \(byteCount(Int(rate)))/s"
            : "\(Int(progress.done)) of \(progress.total), \(Int(rate * 60))/min"
        let left = share > 0 ? ", \(duration(Int(min(1e7, seconds * (1 - share) / share).rounded(.up)))) left" : ""
        return "\(progress.stage) [\(bar)] \(Int(share * 100))% \(amounts)\(left)"
    }

    private static func duration(_ seconds: Int) -> String {
        seconds < 100 ? "\(seconds) s" : seconds < 6000 ? "\((seconds + 30) / 60) min" : "\((seconds + 1800) / 3600) h"
    }
}
