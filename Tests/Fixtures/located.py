"""Writes pictures and videos that hold one position in many ways into the current folder, and camera.nef beside it.

exiftool and ffmpeg do the tagging. What neither writes (motion photos, multi-picture files, Samsung's records) is
put together here from their files.
"""

import struct
import subprocess
import zlib
from pathlib import Path

PLACE = "Zzyzxville"
ISO6709 = "+48.8583+002.2945/"
GPS = ["-GPSLatitude=48.8583", "-GPSLatitudeRef=N", "-GPSLongitude=2.2945", "-GPSLongitudeRef=E"]
EXIF = [*GPS, f"-GPSAreaInformation={PLACE}", "-Make=Acmecam", "-DateTimeOriginal=2021:02:03 04:05:06"]
EXIF += ["-Orientation#=6", "-UserComment=at 48.8583, 2.2945"]
XMP = ["-XMP:GPSLatitude=48.8583", "-XMP:GPSLongitude=2.2945", f"-XMP:City={PLACE}", f"-XMP:Location={PLACE}"]
XMP += [f"-XMP:LocationShownCity={PLACE}", "-XMP-drone-dji:Latitude=48.8583", "-XMP:Description=Kept & <caption>"]
IPTC = [f"-IPTC:City={PLACE}", f"-IPTC:Sub-location={PLACE}", "-IPTC:By-line=Ansel"]
MOVIE = [f"-{group}:GPSCoordinates=48.8583, 2.2945" for group in ("Keys", "UserData", "ItemList")]
MOVIE += [f"-Keys:LocationName={PLACE}", "-Keys:Make=Acmecam", "-UserData:Model=Acmecam", *XMP]
PICTURE = "-f lavfi -i testsrc=s=64x48:r=5:d=1"
SOUND = "-f lavfi -i sine=d=1:r=8000"
H264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p"


def ffmpeg(arguments: str) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *arguments.split()], check=True)


def exiftool(*jobs: list[str]) -> None:
    arguments = [word for job in jobs for word in [*job, "-execute"]][:-1]
    subprocess.run(["exiftool", *arguments, "-common_args", "-q", "-q", "-m", "-overwrite_original"], check=True)


def read(name: str) -> bytes:
    return Path(name).read_bytes()


def write(name: str, data: bytes) -> None:
    Path(name).write_bytes(data)


def segment(marker: int, data: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def box(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data) + 8) + kind + data


def samsung(*records: tuple[int, bytes, bytes]) -> bytes:
    blocks = [struct.pack("<HHI", 0, kind, len(name)) + name + data for kind, name, data in records]
    directory = b"SEFH" + struct.pack("<II", 107, len(blocks))
    for index, block in enumerate(blocks):
        directory += block[:4] + struct.pack("<II", sum(map(len, blocks[index:])), len(block))
    return b"".join(blocks) + directory + struct.pack("<I", len(directory)) + b"SEFT"


def multi_picture(first: bytes, second: bytes) -> bytes:
    length = len(first) + 90
    index = b"MM\0*" + struct.pack(">IH", 8, 3) + struct.pack(">HHI4s", 0xB000, 7, 4, b"0100")
    index += struct.pack(">HHIIHHIII", 0xB001, 4, 1, 2, 0xB002, 7, 32, 50, 0)
    index += struct.pack(">8I", 0x20030000, length, 0, 0, 0x10001, len(second), length - 10, 0)
    return first[:2] + segment(0xE2, b"MPF\0" + index) + first[2:] + second


def with_maker_note(jpeg: bytes) -> bytes:
    """Panasonic's, with a city."""
    city = PLACE.encode() + b"\0\0"
    note = b"Panasonic\0\0\0" + struct.pack("<HHHIII", 1, 0x6D, 7, len(city), 96, 0) + city
    tiff = b"II*\0" + struct.pack("<IHHHIIHHIII", 8, 2, 271, 2, 10, 38, 34665, 4, 1, 48, 0) + b"Panasonic\0"
    tiff += struct.pack("<HHHIII", 1, 37500, 7, len(note), 66, 0) + note
    return jpeg[:2] + segment(0xE1, b"Exif\0\0" + tiff) + jpeg[2:]


def with_raw_profile(png: bytes, name: str, profile: bytes) -> bytes:
    text = f"\n{name}\n{len(profile):8}\n{profile.hex()}\n".encode()
    chunk = f"zTXtRaw profile type {name}\0\0".encode() + zlib.compress(text)
    return png[:33] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]


def with_camm_track(movie: bytes) -> bytes:
    """Turns the subtitle track, whose one sample is as long as a position, into a camera motion track."""
    sample = struct.pack("<HHddd", 0, 5, 48.8583, 2.2945, 30)
    return movie.replace(b"\0\x1a" + b"#" * 26, sample).replace(b"tx3g", b"camm").replace(b"sbtl", b"camm")


def sensor_data(is_dng: bool) -> bytes:
    """A 64 by 48 Bayer picture. Without DNG's version it stands for a camera's own RAW format."""
    pixels = b"".join(struct.pack("<H", index * 19) for index in range(64 * 48))
    tags = {256: 64, 257: 48, 258: 16, 259: 1, 262: 32803, 273: 8, 277: 1, 278: 48, 279: len(pixels)}
    entries = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items()]
    entries += [struct.pack("<HHIHH", 33421, 3, 2, 2, 2), struct.pack("<HHI4B", 33422, 1, 4, 0, 1, 1, 2)]
    if is_dng:
        entries += [struct.pack("<HHI4B", 50706, 1, 4, 1, 4, 0, 0)]
        entries += [struct.pack("<HHII", 50740, 1, len(PLACE), 8 + len(pixels))]
    data = pixels + PLACE.encode()
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory


def make_plain_files() -> None:
    write("route.srt", f"1\n00:00:00,000 --> 00:00:01,000\nGPS(2.2945, 48.8583, 30) {PLACE}\n".encode())
    write("camm.srt", b"1\n00:00:00,000 --> 00:00:01,000\n" + b"#" * 26 + b"\n")
    stills = " ".join(f"-map 0 -frames:v 1 {name}" for name in ("plain.jpg", "plain.png", "a.tif", "a.webp", "a.bmp"))
    tag = f"-metadata location={ISO6709}"
    video = f"-map 0 -map 1 {H264}"
    ffmpeg(
        f"{PICTURE} {SOUND} -i route.srt -i camm.srt {stills} -map 0 a.gif -map 0 -c:v libwebp_anim moving.webp "
        "-map 0 -f apng moving.png -map 0 -frames:v 1 -cpu-used 8 -pix_fmt yuv420p a.avif "
        f"{video} {tag} -metadata creation_time=2021-02-03T04:05:06Z loci.mp4 {video} tagged.mp4 "
        f"{video} -c:a pcm_s16le -timecode 01:00:00:00 tagged.mov {video} {tag} -c:a adpcm_ima_qt xyz.mov "
        f"{video} {tag} -movflags use_metadata_tags+faststart keys.mp4 "
        f"{video} -map 2 -c:s mov_text subtitles.mp4 {video} -map 3 -c:s mov_text camm.mp4 "
        f"{video} -map 2 -c:s mov_text {tag} -g 2 -movflags frag_keyframe+empty_moov fragments.mp4 "
        f"{video} {tag} -g 2 -movflags dash+global_sidx dash.mp4"
    )
    subprocess.run(["heif-enc", "-q", "30", "-t", "32", "plain.png", "-o", "a.heic"], check=True, capture_output=True)
    subprocess.run(["convert", "plain.png", "plain.png", "-compress", "jpeg", "pages.tif"], check=True)
    subprocess.run(["convert", "plain.png", "-interlace", "plane", "progressive.jpg"], check=True)
    for name in ("a.jpg", "extended.jpg", "thumbnail.jpg", "micro.jpg", "a.png"):
        write(name, read("plain" + name[-4:]))
    write("raw.dng", sensor_data(is_dng=True))
    write("../camera.nef", sensor_data(is_dng=False))


def main() -> None:
    make_plain_files()
    pictures = ["a.jpg", "progressive.jpg", "a.png", "moving.png", "a.tif", "pages.tif", "a.webp", "moving.webp"]
    exiftool(
        [*EXIF, *XMP, *IPTC, "-Comment=48.8583N 2.2945E", *pictures, "a.gif", "a.heic", "a.avif", "raw.dng"],
        [*MOVIE, "tagged.mp4", "tagged.mov"],
        [*XMP, "-XMP:Instructions=" + "long " * 14000, f"-XMP:State={PLACE * 7000}", "extended.jpg"],
        ["-ThumbnailImage<=a.jpg", "thumbnail.jpg"],
        ["-XMP-GCamera:MicroVideo=1", f"-XMP-GCamera:MicroVideoOffset={len(read('loci.mp4'))}", *XMP, "micro.jpg"],
        ["-o", "block.exif", "a.jpg"],
        ["-o", "block.xmp", "a.jpg"],
    )
    ffmpeg("-loop 1 -i a.jpg -frames:v 2 -c copy frames.mov")
    plain, video = read("plain.jpg"), read("loci.mp4")
    records = samsung((0xAA1, b"MCC_Data", b"208"), (0xA30, b"MotionPhoto_Data", video), (1, b"Other", read("a.jpg")))
    write("micro.jpg", read("micro.jpg") + video)
    write("samsung.jpg", plain + records)
    write("motion.heic", read("a.heic") + box(b"mpvd", video))
    write("samsung.heic", read("a.heic") + box(b"sefd", records))
    write("pictures.jpg", multi_picture(plain, read("a.jpg")))
    write("maker.jpg", with_maker_note(plain))
    write("camm.mp4", with_camm_track(read("camm.mp4")))
    profiles = with_raw_profile(read("plain.png"), "exif", b"Exif\0\0" + read("block.exif"))
    write("profiles.png", with_raw_profile(profiles, "xmp", read("block.xmp")))
    # Places where no reader looks.
    stray = f"{ISO6709}{PLACE}".encode()
    write("stray.mp4", video + box(b"free", stray) + box(b"mdat", stray) + stray)
    write("stray.jpg", read("a.jpg")[:2] + segment(0xE9, stray) + read("a.jpg")[2:] + stray)
    write("stray.bmp", read("a.bmp") + stray)
    for name in ("plain.jpg", "plain.png", "route.srt", "camm.srt", "block.exif", "block.xmp", "a.bmp"):
        Path(name).unlink()


if __name__ == "__main__":
    main()
