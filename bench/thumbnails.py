"""Making thumbnails of camera-sized JPEGs, beside one vipsthumbnail for them all."""

import resource
import statistics
from collections.abc import Iterator
from pathlib import Path

from measuring import RUNS, Result, faster, fresh_vault, shell

PHOTOS = 40
SIDE = 400


def make_photos(folder: Path) -> None:
    """12 megapixels each, with shapes at two scales and a sensor's grain, and the EXIF of a camera."""
    folder.mkdir()
    for band, cell in enumerate((900, 300, 40)):
        shell(f"vips perlin {band}.v 4600 3024 --cell-size {cell} --uchar")
    shell("vips bandjoin '0.v 1.v 2.v' bands.v && vips gaussnoise grain.v 4600 3024 --mean 0 --sigma 6")
    shell("vips add bands.v grain.v sum.v && vips cast sum.v cast.v uchar")
    shell("vips copy cast.v scene.v --interpretation srgb")
    for number in range(PHOTOS):
        shell(f"vips crop scene.v '{folder}/{number}.jpg[Q=92,subsample_mode=on]' {number * 13} 0 4032 3024")
    shell(f"rm ./*.v && exiftool -q -overwrite_original -ExposureTime=1/120 -AllDates='2024:07:31 09:30:00' {folder}")


def processor_seconds(command: str) -> float:
    """Of the command and all that it starts, so that the number of cores that it uses does not count."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    shell(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def camera_photos() -> Iterator[Result]:
    make_photos(Path("photos"))
    own, peer = [], []
    for _ in range(RUNS):
        fresh_vault()
        shell("coffer add --no-read photos")
        own.append(processor_seconds("coffer read"))
        shell("coffer preview 0.jpg --thumbnail > check.jpg")
        output = f"'{Path.cwd()}/small-%s.jpg[Q=80,strip,optimize_coding]'"
        peer.append(processor_seconds(f"VIPS_CONCURRENCY=1 vipsthumbnail photos/*.jpg -s {SIDE} -o {output}"))
    times = [statistics.median(own), statistics.median(peer)]
    yield faster(f"{PHOTOS} thumbnails, CPU time", "vipsthumbnail", times, 0.8)
