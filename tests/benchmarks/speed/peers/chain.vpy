# vspipe sets `frames`, `nodes` and `threads`. Reverse hands each frame on as it is, and is never optimised away.
from vapoursynth import GRAY8, core

core.num_threads = int(threads)
clip = core.std.BlankClip(width=1, height=1, format=GRAY8, length=int(frames))
for _ in range(int(nodes)):
    clip = core.std.Reverse(clip)
clip.set_output()
