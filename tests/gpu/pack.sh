#!/usr/bin/env bash
# Usage: pack.sh BUILD_TREE ARCHIVE.tar.xz. Packs the GPU checks of `make cuda`'s build for a host that has only the
# driver, CUDA's libraries and cuDNN. MODELS names the weights to carry; the checks make up any that are left out.
set -euo pipefail
shopt -s nullglob

build=$(realpath "$1") archive=$(realpath -m "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/gpu-checks
mkdir -p "$bundle/lib"
cp "$(dirname "$0")/checks.sh" "$bundle"

cd "$build"
binaries=(bin/unshimmer test-bin/{gpu,gpu_degrade,gpu_streams,network}_test lib/unshimmer/{basic,evidence,face,recognise,restore}.so)
files=(share/unshimmer/models/catalogue.json test-bin/portrait.png)
for model in detector-2 dlib-head ${MODELS:-lttgan-256}; do files+=(share/unshimmer/models/"$model".safetensor[s]); done
cp -L --parents "${binaries[@]}" "${files[@]}" "$bundle"

# OpenVINO opens its reader of ONNX and its plugin for the processor at run time, so ldd does not list them.
installed=$(dirname "$(ldd "${binaries[@]}" | awk '$1 ~ /^libopenvino\.so/ && !seen++ { print $3 }')")
opened=("$installed"/libopenvino_onnx_frontend.so.???? "$installed"/openvino-*/libopenvino_intel_cpu_plugin.so)
cp -L "${opened[@]}" "$bundle/lib"

# Every library but the C library's and NVIDIA's.
ldd "${binaries[@]}" "${opened[@]}" | awk '$2 == "=>" { print $3 }' | sort -u |
    grep -v -E '/lib(c|m|dl|rt|pthread|resolv|cud[a-z]*|cublas[a-zA-Z]*|cufft|npp[a-z]*)\.so' |
    xargs -d '\n' -n 1 cp -L -t "$bundle/lib"

# Without their search paths, the binaries cannot lean on this machine's folders.
cd "$bundle"
for binary in "${binaries[@]}" lib/*.so*; do
    chmod u+w "$binary"
    cmake -P <(echo "file(RPATH_REMOVE FILE \"$bundle/$binary\")") >/dev/null
    strip "$binary"
done
XZ_OPT=${XZ_OPT:--T0} tar -C "$work" -caf "$archive" gpu-checks
du -h "$archive"
