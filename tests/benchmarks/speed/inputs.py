"""The cases' inputs. Each is made once, and all but one from the demo's portrait and clip."""

from pathlib import Path

from bench import ROOT, Absent, Bench, Command, output_of

FFMPEG: Command = [ROOT / ".env/bin/ffmpeg", "-v", "error", "-y"]
PORTRAIT, CLIP = ROOT / "share/demo/portrait.png", ROOT / "share/demo/clip.mp4"
FRAMES, SCENE_FRAMES, RATE, PHOTOGRAPHS = 250, 100, 25, 1000
NEAR_VISIT_S, FAR_VISIT_S, FAR_LEFT_PX = (2, 6), (4, 8), 760


def backdrop(height: int) -> str:
    """A filter that pans across tiles of the lower half of the first input, which is the portrait."""
    tiles = "[0]crop=512:256:0:256,scale=768:384,format=yuv420p,loop=8:1,tile=3x3"
    return f"{tiles},loop=-1:1,setpts=N/{RATE}/TB,fps={RATE},crop={height * 16 // 9}:{height}:n:0"


def film(path: Path, sources: Command, scene: str, *encoding: str | int, noise: int = 4) -> Path:
    partial = path.with_name("partial.mp4")
    usual: Command = ["-frames:v", FRAMES, "-preset", "veryfast", "-crf", 20]
    output_of([*FFMPEG, *sources, "-filter_complex", f"{scene},noise=alls={noise}:allf=t", *usual, *encoding, partial])
    return partial.rename(path)


def video(work: Path, height: int, faces: int) -> Path:
    """Copies of the demo's clip over the backdrop."""
    path = work / f"{height}p-{faces}-faces.mp4"
    if path.exists():
        return path
    scene = backdrop(height)
    for face in range(faces):
        scene += f"[under{face}];[under{face}][1]overlay={160 + 560 * face}:{120 + 80 * face}"
    return film(path, ["-i", PORTRAIT, "-stream_loop", -1, "-i", CLIP], scene)


def two_heads(bench: Bench) -> Path:
    """720p: Intel's clip of two people, enlarged and blurred."""
    path, source = bench.work / "two-heads.mp4", bench.data / "video/two_heads.mp4"
    if path.exists():
        return path
    if not source.exists():
        raise Absent(source)
    return film(path, ["-stream_loop", -1, "-i", source], "scale=1280:720,gblur=sigma=3", noise=0)


def ten_faces(bench: Bench) -> Path:
    """720p: the head of the demo's clip, with 20 px between its eyes, at ten places and ten times."""
    path = bench.work / "ten-faces.mp4"
    if path.exists():
        return path
    scene = backdrop(720)
    for face in range(10):
        head = f"[1]trim=start_frame={3 * face},setpts=PTS-STARTPTS,crop=176:176:54:0,scale=130:130[head{face}]"
        place = f"{70 + 250 * (face % 5)}:{140 + 300 * (face // 5)}"
        scene += f"[under{face}];{head};[under{face}][head{face}]overlay={place}"
    return film(path, ["-i", PORTRAIT, "-stream_loop", -1, "-i", CLIP], scene)


def shimmering(bench: Bench) -> Path:
    """720p: the backdrop through turbulence, from a fixed camera."""
    path, scene = bench.work / "shimmering.mp4", bench.work / "scene.png"
    if not path.exists():
        output_of([*FFMPEG, "-i", PORTRAIT, "-filter_complex", backdrop(720), "-frames:v", 1, scene])
        output_of(bench.unshimmer("degrade", scene, "-o", path, "--frames", SCENE_FRAMES))
    return path


def visits(bench: Bench) -> Path:
    """720p, encoded as a camera would. The portrait comes and goes under mild turbulence, and so does the clip."""
    path = bench.work / "visits.mp4"
    if path.exists():
        return path
    near = bench.work / "near.mp4"
    output_of(bench.unshimmer("degrade", PORTRAIT, "-o", near, "--frames", 25, "--strength", 2, "--overwrite"))
    scene = backdrop(720)
    for source, left, (comes, goes) in ((1, 120, NEAR_VISIT_S), (2, FAR_LEFT_PX, FAR_VISIT_S)):
        scene += f"[under{source}];[under{source}][{source}]overlay={left}:120:enable='between(t,{comes},{goes})'"
    sources: Command = ["-i", PORTRAIT, "-stream_loop", -1, "-i", near, "-stream_loop", -1, "-i", CLIP]
    return film(path, sources, scene, "-tune", "zerolatency", "-g", RATE)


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
