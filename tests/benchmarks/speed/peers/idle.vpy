# The shape of idle.json, on frames of one pixel. vspipe sets `frames` and `threads`. VapourSynth has no lists.
from vapoursynth import GRAY8, core

core.num_threads = int(threads)


def join(faces):
    return core.std.CopyFrameProps(faces, video)


def window(faces, length):
    return core.std.AverageFrames(faces, [1] * length)


video = core.std.BlankClip(width=1, height=1, format=GRAY8, length=int(frames))
found = core.std.SetFrameProp(video, "faces", intval=2)
tracked = window(join(window(join(found), 7)), 9)
fused = window(join(join(tracked)), 5)
join(core.std.SetFrameProp(fused, "restored", intval=1)).set_output()
