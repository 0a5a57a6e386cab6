#!/usr/bin/env bash
# Usage: install_test.sh TEST BUILD_FOLDER TOOLS_FOLDER [NVCC]. Each test is a function, which runs in an empty folder.
set -euxo pipefail

build=$2 tools=$3 nvcc=${4:-}
prefix="$build/installed/moved here"
samples=$prefix/share/unshimmer/samples
portrait=$prefix/share/unshimmer/demo/portrait.png
system_path=/usr/bin:/bin
export PATH="$prefix/bin:$tools:$system_path"
unset CC CXX LD_LIBRARY_PATH UNSHIMMER_PLUGIN_PATH

skip() {
    echo "$1"
    exit 77
}

build_sample() {
    cmake -S "$samples/$1" -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:2}"
    cmake --build build
}

# A checksum of a picture's pixels, after a filter.
pixels() { ffmpeg -v error -i "$1" -vf "format=rgb24,${2:-null}" -f md5 -; }

install_and_move() {
    rm -rf "$build/installed"
    # Naming the only component keeps this out of install_manifest.txt, which lists what the user installed.
    cmake --install "$build" --prefix "$build/installed/first" --component Unspecified
    mv "$build/installed/first" "$prefix"
    if grep -rlF "$build" "$prefix"; then return 1; fi # nothing may name the build tree
}

restores_and_recognises() {
    env -i "$prefix/bin/unshimmer" restore "$portrait" -o restored.png --json >restore.json
    grep -E '"faces": ?1\b' restore.json
    ln -s "$prefix/bin/unshimmer" linked
    env -i ./linked verify "$portrait" restored.png --json >verify.json
    grep -E '"score": ?(0\.[5-9]|1)' verify.json
}

cpp_sample() {
    build_sample cpp_plugin -DCMAKE_CXX_FLAGS="-Wall -Wextra"
    readelf --dynamic build/sharpen.so >dynamic.txt
    if grep -F '[libunshimmer' dynamic.txt; then return 1; fi
    detail() {
        unshimmer restore "$portrait" -o "$1.png" --plugins build --method "$samples/cpp_plugin/sharpen.json" \
            --set amount="$1" --json | grep -oP '"detail": ?\K[0-9.]+'
    }
    awk -v plain="$(detail 0)" -v sharp="$(detail 2)" 'BEGIN { exit !(plain > 0 && sharp > 1.5 * plain) }'
}

c_sample() {
    compiler=$(PATH=$system_path command -v cc) || skip "the system has no C compiler"
    build_sample c_plugin -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="-std=c99 -Wall -Wextra -Wpedantic"
    unshimmer run "$samples/c_plugin/invert.json" "$portrait" -o negative.png --plugins build
    expected=$(pixels "$portrait" negate) # apart, so that a failing ffmpeg fails the test
    [[ $(pixels negative.png) == "$expected" ]]
}

# Its host form. The kernel is among the checks that need a GPU.
cuda_sample() {
    [[ -n $nvcc ]] || skip "this build has no CUDA"
    build_sample cuda_plugin -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CXX_FLAGS="-Wall -Wextra"
    shade() { unshimmer run "$samples/cuda_plugin/vignette.json" "$portrait" --plugins build "$@"; }
    shade -o shaded.png
    shade -o same.png --set shaded.strength=0
    [[ $(pixels same.png) == "$(pixels "$portrait")" && $(pixels shaded.png) != "$(pixels "$portrait")" ]]
}

embedding_sample() {
    build_sample embed -DCMAKE_CXX_FLAGS="-Wall -Wextra"
    env -i build/embed "$portrait" last.png >faces.txt
    [[ $(grep -c '^frame [0-7]: track 1 ' faces.txt) == 8 ]]
    grep -x '8 frames, 8 faces' faces.txt
    [[ -s last.png ]]
}

python_module() {
    packages=("$prefix"/lib/python3*/site-packages)
    env -i PYTHONPATH="${packages[0]}" "$tools/python" -B "$samples/python/restore_one_person.py" \
        "$portrait" "$portrait" restored.png
    [[ -s restored.png && -f ${packages[0]}/unshimmer/py.typed && -f ${packages[0]}/unshimmer/_native.pyi ]]
}

# Runs the page's shell blocks but the first, which installs.
plugin_tutorial() {
    awk '/^ *```sh/ { inside = ++blocks > 1; indent = index($0, "`"); next }
         /^ *```/ { inside = 0 }
         inside { print substr($0, indent) }' "$prefix/share/doc/unshimmer/plugins.md" >steps.sh
    prefix=$prefix bash -eux steps.sh
    [[ $(pixels mine/blocky.png) != "$(pixels "$portrait")" && -s mine/blocky.png && -s mine/negative.png ]]
}

# Stands in for Slurm, which only sets these variables.
slurm_script() {
    task() {
        SLURM_ARRAY_TASK_ID=$1 SLURM_ARRAY_TASK_MIN=$2 SLURM_ARRAY_TASK_MAX=2 SLURM_ARRAY_TASK_COUNT=$((3 - $2)) \
            "$prefix/share/unshimmer/slurm/shards.sbatch" degrade "all clips" -o out-%a --method elastic
    }
    mkdir "all clips"
    for name in a b c; do cp "$portrait" "all clips/$name.png"; done
    task 1 1
    if task 2 2; then return 1; fi # alone, it cannot know how many shards there are
    SHARDS=2 task 2 2
    [[ $(echo out-*/*) == "out-1/a.png out-1/c.png out-2/b.png" ]]
}

man_page() {
    command -v groff || skip "there is no groff"
    groff -man -Tascii -ww -P-cbou -rLL=200n "$prefix/share/man/man1/unshimmer.1" >page.txt 2>warnings.txt
    [[ ! -s warnings.txt ]]
    grep -F 'unshimmer restore INPUT --output OUTPUT' page.txt
    options=$(unshimmer identify --help | grep -oP -- '--[a-z-]+')
    for option in $options; do grep -qF -- "$option" page.txt; done
}

completion() {
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/unshimmer"
    offered() {
        COMP_WORDS=(unshimmer "$@") COMP_CWORD=$#
        _unshimmer
        echo "${COMPREPLY[*]}"
    }
    [[ $(offered rest) == restore ]]
    [[ $(offered identify clip.mp4 --gal) == --gallery ]]
    [[ $(offered degrade --gal) == "" ]]
    [[ $(offered restore cl) == "" ]]
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$1"
