"""Spoils photographs with FFmpeg's filters, which share no code with what the recogniser and its calibration met."""

import shutil
import subprocess
import sys
from pathlib import Path

from .bench import Listed

# For FairFace's 224 px crops, which have about 80 px between the eyes.
FILTERS = {
    "blocks": "scale=28:28:flags=area,scale=224:224:flags=neighbor",
    "starved codec": "scale=72:72:flags=area",
    "motion": "avgblur=sizeX=16:sizeY=1",
    "defocus": "gblur=sigma=7",
    "noise": "scale=112:112,noise=alls=60:allf=t",
    "darkness": "lutrgb=r=val/16:g=val/16:b=val/16,noise=alls=4:allf=t",
    "mask": "drawbox=x=50:y=112:w=124:h=90:color=0x9cc3de:t=fill",
    "squeeze": "scale=112:224,setsar=1",
    "upside down": "hflip,vflip",
}


def damaged(faces: list[Listed], kind: str, folder: Path) -> list[Listed]:
    if not folder.exists():
        folder.mkdir()
        ffmpeg = [shutil.which("ffmpeg", path=Path(sys.executable).parent) or "ffmpeg", "-v", "error"]
        quantiser = "40" if kind == "starved codec" else "0"
        filters = FILTERS[kind] + ",pad=iw+64:ih+64:32:32,fillborders=32:32:32:32:smear,format=yuv420p"
        encode = f"-f image2pipe -i - -vf {filters} -c:v libx264 -g 1 -qp {quantiser} -preset veryfast -f h264 -"
        pictures = b"".join(file.read_bytes() for file, _ in faces)
        video = subprocess.run([*ffmpeg, *encode.split()], input=pictures, capture_output=True, check=True).stdout
        decode = ["-f", "h264", "-i", "-", "-start_number", "0", str(folder / "%d.png")]
        subprocess.run([*ffmpeg, *decode], input=video, check=True)
    return [(folder / f"{i}.png", name) for i, (_, name) in enumerate(faces)]
