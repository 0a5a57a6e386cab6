"""Restores only the person in a portrait, and leaves everyone else alone: restore_one_person.py CLIP PORTRAIT OUTPUT"""

import sys

import unshimmer


def main(clip: str, portrait: str, output: str) -> None:
    answer = unshimmer.verify(clip, portrait)
    tracks = [track["track"] for track in answer["tracks"] if track["decision"] == "match"]
    if not tracks:
        sys.exit(f"{answer['decision']}: {answer['reason']}")
    summary = unshimmer.restore(clip, output, track=tracks)
    print(f"{len(tracks)} of {len(answer['tracks'])} tracks match: restored {summary['frames']} frames")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except unshimmer.Error as error:
        sys.exit(str(error))
