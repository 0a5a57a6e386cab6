#!/usr/bin/env bash
# usage: layers_test.sh CMAKE SOURCE
# The build's check of includes passes one that is allowed, and names each kind that is not.
set -euo pipefail
cmake=$1 script=$2/cmake/layers.cmake
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

check() {
    rm -rf "${root:?}"/*
    mkdir -p "$root/$(dirname "$1")"
    echo "#include $2" > "$root/$1"
    "$cmake" -D ROOT="$root" -P "$script" 2>&1
}
refuses() {
    if said=$(check "$@"); then echo "$1 could include $2"; exit 1; fi
    grep -q "$1" <<< "$said"
}

check nodes/face/paste.cpp '"lib/face/blend.hpp"'
refuses nodes/face/paste.cpp '"nodes/fusion/burst.hpp"'
refuses nodes/face/paste.cpp '"../fusion/burst.hpp"'
refuses cli/restore.cpp '<nodes/fusion/burst.hpp>'
refuses lib/face/blend.cpp '<unshimmer/plugin.hpp>'
refuses graph/json.cpp '"lib/face/blend.hpp"'
