"""The cases' inputs. Each is made once, from the demo's portrait and clip."""

from pathlib import Path

from bench import ROOT, Command, output_of

FFMPEG: Command = [ROOT / ".env/bin/ffmpeg", "-v", "error", "-y"]
PORTRAIT, CLIP = ROOT / "share/demo/portrait.png", ROOT / "share/demo/clip.mp4"
FRAMES, PHOTOGRAPHS = 250, 1000


def video(work: Path, height: int, faces: int) -> Path:
    """Copies of the demo's clip over a pan across tiles of the portrait's lower half, with a little noise."""
    path = work / f"{height}p-{faces}-faces.mp4"
    if path.exists():
        return path
    width = height * 16 // 9
    tiles = "[0]crop=512:256:0:256,scale=768:384,format=yuv420p,loop=8:1,tile=3x3"
    scene = f"{tiles},loop=-1:1,setpts=N/25/TB,fps=25,crop={width}:{height}:n:0"
    for face in range(faces):
        scene += f"[under{face}];[under{face}][1]overlay={160 + 560 * face}:{120 + 80 * face}"
    partial = work / "partial.mp4"
    sources: Command = ["-i", PORTRAIT, "-stream_loop", -1, "-i", CLIP]
    encoding: Command = ["-frames:v", FRAMES, "-preset", "veryfast", "-crf", 20]
    output_of([*FFMPEG, *sources, "-filter_complex", f"{scene},noise=alls=4:allf=t", *encoding, partial])
    return partial.rename(path)


def photographs(work: Path) -> Path:
    """JPEG files of 512 x 512 px: the portrait, each time with another tilt and size."""
    folder = work / "photographs"
    if folder.exists():
        return folder
    partial = work / "partial"
    partial.mkdir(exist_ok=True)
    moves = "loop=-1:1,rotate=0.15*sin(n),zoompan=z=1.15+0.15*sin(on/7):d=1:s=512x512,format=yuvj420p"
    output_of([*FFMPEG, "-i", PORTRAIT, "-vf", moves, "-frames:v", PHOTOGRAPHS, "-q:v", 3, partial / "%04d.jpg"])
    return partial.rename(folder)
