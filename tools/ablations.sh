#!/bin/bash
# Trains arms of share/graphs/ablations at equal budgets, and scores each on faces that none of them saw.
#   ablations.sh TRAINING_CROPS TEST_CROPS JUDGE.onnx WORK ARM[:SEED]... [-- OPTIONS OF `unshimmer train`]
# The judge is a recogniser that is in no loss. LPIPS needs `unshimmer model fetch vgg16`, and `lpips`.
set -euo pipefail
root=$(dirname "$0")/..
unshimmer=${UNSHIMMER:-$root/build/release/bin/unshimmer}
training=$1 test=$2 judge=$3 work=$4
shift 4
arms=()
while [[ $# -gt 0 && $1 != -- ]]; do arms+=("$1") && shift; done
[[ $# -eq 0 ]] || shift

score() {
    printf '%s ' "$1"
    "$unshimmer" evaluate "$work/$1" --reference "$test" --aligned --recogniser "$judge" --json | tr -d ' \n'
    echo
}

if [[ ! -d $work/input ]]; then
    "$unshimmer" degrade "$test" -o "$work/input" --method elastic >&2
    score input
fi
for arm in "${arms[@]}"; do
    graph=$root/share/graphs/ablations/${arm%:*}.json seed=0 network=lttgan method=gan
    [[ $arm != *:* ]] || seed=${arm#*:}
    if grep -q train-atddpm "$graph"; then network=atddpm method=diffusion; fi
    "$unshimmer" train $network "$training" -o "$work/$arm.safetensors" --aligned --graph "$graph" --seed "$seed" \
        --resume "$@" >&2
    "$unshimmer" restore "$work/input" -o "$work/$arm" --aligned --plain --method $method \
        --model "$work/$arm.safetensors" --overwrite >&2
    score "$arm"
done
