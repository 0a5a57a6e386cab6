#!/usr/bin/env bash
# Restores the demo's clip into the folder given, and makes a picture of one raw frame, the fused face and the generated
# face, each with its score against the sharp portrait. It needs unshimmer and ffmpeg on the PATH.
set -euo pipefail
demo=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

unshimmer restore "$demo/clip.mp4" -o fused.mp4 --method fuse --faces fused --overwrite
unshimmer restore "$demo/clip.mp4" -o restored.mp4 --faces generated --overwrite
unshimmer verify "$demo/clip.mp4" "$demo/portrait.png" --json --html verify.html --overwrite > fused.json
unshimmer verify "$demo/clip.mp4" "$demo/portrait.png" --json --method gan > generated.json

# panel INPUT TITLE RESULT KEY: a filter that enlarges a face, and writes its title and that score below it.
panel() {
    local score
    score=$(sed -n "s/^  \"$4\": \(-\?[0-9.]*\),\?$/\1/p" "$3")
    LC_ALL=C printf "[%s]scale=384:384:flags=bicubic,pad=384:424:color=white," "$1"
    LC_ALL=C printf "drawtext=text='%s, score %.2f':fontsize=20:x=(w-tw)/2:y=394[p%s];" "$2" "$score" "$1"
}
panels=$(panel 0 "One raw frame" fused.json raw_score; panel 1 Fused fused.json score; panel 2 Generated generated.json score)
stills=clip.mp4-track1
ffmpeg -v error -y -i fused/$stills-raw.png -i fused/$stills-restored.png -i generated/$stills-generated.png \
    -filter_complex "${panels}[p0][p1][p2]hstack=3" comparison.png

echo "In $PWD: comparison.png, restored.mp4, fused.mp4 and verify.html"
