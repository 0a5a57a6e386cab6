#!/usr/bin/env bash
# Usage: checks.sh [TREE [LOGS]]. Runs every check that needs a GPU, from a build tree or from the unpacked bundle that
# holds this script, and prints a table. The status is 1 if one failed, 77 if none could run, and otherwise 0.
# PATIENCE=N multiplies the time limits, which add up to 89 s.
set -u

tree=$(realpath "${1:-$(dirname "$0")}")
logs=${2:-$tree/gpu-logs}
mkdir -p "$logs"
steps=()

libraries=$tree/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:${CUDA_PATH:-/usr/local/cuda}/lib64
sanitizer=$(PATH=$PATH:${CUDA_PATH:-/usr/local/cuda}/bin command -v compute-sanitizer)

# start NAME SECONDS COMMAND...
start() {
    local log=$logs/$1.log limit=$(($2 * ${PATIENCE:-1}))
    steps+=("$1")
    shift 2
    (
        SECONDS=0
        timeout -k 1 "$limit" env OPENCV_LOG_LEVEL=ERROR UNSHIMMER_TRACE="${log%.log}.trace.json" \
            LD_LIBRARY_PATH="$libraries" "$@" >"$log" 2>&1
        echo "$? $SECONDS" >"$log.status"
    ) &
}

# start_tests NAME SECONDS PROGRAM FILTER [WRAPPER...]
start_tests() { start "$1" "$2" "${@:5}" "$tree/test-bin/$3_test" --gtest_filter="$4"; }

# start_sanitized NAME SECONDS PROGRAM FILTER. OpenCV tries calls that may fail, so those are not reported.
start_sanitized() {
    if [[ -z $sanitizer ]]; then
        start "$1" "$2" echo "[  SKIPPED ] $1.IsClean (compute-sanitizer is not installed)"
    else
        start_tests "$@" "$sanitizer" --error-exitcode 9 --report-api-errors no
    fi
}

any_passed=false any_failed=false
report() {
    local log=$logs/$1.log status seconds passed skipped verdict
    read -r status seconds <"$log.status"
    passed=$(grep -c '^\[       OK \]' "$log")
    skipped=$(grep -c '^\[  SKIPPED \] [^ ]* (' "$log")
    if ((status == 124 || status == 137)); then
        verdict="TIMED OUT" any_failed=true
    elif ((status != 0)); then
        verdict=FAILED any_failed=true
    elif ((passed == 0)); then
        verdict=skipped
    else
        verdict=passed any_passed=true
    fi
    printf '%-20s %-10s %2d passed, %2d skipped, %2d s\n' "$1" "$verdict" "$passed" "$skipped" "$seconds"
    sed -n 's/^| /    /p; s/^========= \(ERROR SUMMARY.*\)/    \1/p' "$log"
    if [[ $verdict == FAILED || $verdict == "TIMED OUT" ]]; then
        grep -v -E '^(\| |\[(       OK |----------|==========| RUN      )\]|$)' "$log" | head -n 14 | cut -c 1-220 |
            sed 's/^/    ! /'
        grep '^\[ RUN' "$log" | tail -n 1 | sed 's/^/    ! last: /'
    fi
}

finish_steps() {
    wait
    for step in "${steps[@]}"; do report "$step"; done
    steps=()
}

LD_LIBRARY_PATH=$libraries "$tree/bin/unshimmer" devices || any_failed=true
echo

# Its kernels overlap only while no other process takes turns on the GPU.
start_tests streams 8 gpu_streams 'StreamsOnAGpu.*'
finish_steps

start_sanitized sanitized-streams 22 gpu_streams '*AFewRandom*:*SampleKernel*'
start_tests operations 22 network 'Operations.*/cuda_*:Inference.*/cuda_*-*NeverPins*:*ThreadCount*'
start_tests networks 22 gpu 'EachNetwork.*OnAGpu*:OnAGpu.*-*OutOfMemory*'
for node in Detect GanInvert Diffusion Embed; do start_tests "node-${node,,}" 22 gpu "EngineOnAGpu.$node*"; done
start_tests degrade 22 gpu_degrade 'OnAGpu/*'
start_sanitized sanitized-network 22 gpu 'EachNetwork.AgreesOnAGpu/lttgan'
start_sanitized sanitized-degrade 22 gpu_degrade 'OnAGpu/*NodeGives*'
finish_steps

# These need the GPU to themselves.
start_tests speed 33 gpu 'SpeedOnAGpu.*'
finish_steps
start_tests program 14 gpu 'ProgramOnAGpu.*'
finish_steps
start_tests degrade-speed 7 gpu_degrade 'DegradeOnAGpu.*'
finish_steps
start_tests out-of-memory 5 gpu '*OutOfMemory*'
finish_steps

echo "The logs are in $logs"
if $any_failed; then exit 1; fi
if ! $any_passed; then
    echo "Every check was skipped."
    exit 77
fi
