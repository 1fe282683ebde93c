"""Times whole commands beside their peers: run.py FOLDER_OF_PROGRAMS [BENCHMARK…]."""

import os
import sys
from pathlib import Path

import browsing
import protecting
import relaying
import scaling
import scanning
import storing
import syncing
import thumbnails
from measuring import scratch_folder

BENCHMARKS = {
    "large": storing.large_file,
    "text": storing.large_text,
    "small": storing.small_files,
    "sync": syncing.first_sync,
    "change": syncing.one_change,
    "scale": scaling.large_space,
    "audit": protecting.auditing,
    "hidden": protecting.unlocking,
    "grid": browsing.first_screen,
    "video": browsing.large_video,
    "thumbnails": thumbnails.camera_photos,
    "scan": scanning.scanned_pdf,
    "clients": relaying.many_clients,
    "download": relaying.large_download,
}


def main() -> int:
    programs, chosen = Path(sys.argv[1]).resolve(), sys.argv[2:] or list(BENCHMARKS)
    if unknown := set(chosen) - set(BENCHMARKS):
        raise SystemExit(f"there is no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    os.environ["PATH"] = f"{programs}:{os.environ['PATH']}"
    os.environ["COFFER_VAULT"] = "vault"
    os.environ.pop("COFFER_PASSPHRASE_FILE", None)
    print(f"Medians on {os.cpu_count()} cores, with a warm page cache and the agent unlocked.")
    misses = 0
    for name in chosen:
        with scratch_folder(Path(".build/bench").resolve()):
            for result in BENCHMARKS[name]():
                verdict = f"target {result.target}: {'met' if result.is_met else 'MISSED'}" if result.target else ""
                print(f"{result.work:34} {result.measured:56} {verdict}", flush=True)
                misses += not result.is_met
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
