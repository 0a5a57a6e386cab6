#!/usr/bin/env bash
# Runs an unshimmer command on a folder, one shard in each task of a Slurm array:
#
#   sbatch --array=1-8 shards.sbatch restore clips -o restored --resume --report report-%a.json
#
# %a in an argument becomes the shard's number. To run some shards again, say how many there are in all:
#
#   SHARDS=8 sbatch --array=3,7 shards.sbatch ...
#
#SBATCH --job-name=unshimmer
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=1G
#SBATCH --output=unshimmer-%A-%a.log
set -euo pipefail

refuse() {
    echo "shards.sbatch: $1" >&2
    exit 2
}

[[ -v SLURM_ARRAY_TASK_ID ]] || refuse "submit this with sbatch --array=1-N"
shard=$SLURM_ARRAY_TASK_ID
if [[ ! -v SHARDS ]]; then
    ((${SLURM_ARRAY_TASK_MIN:-0} == 1 && SLURM_ARRAY_TASK_MAX == SLURM_ARRAY_TASK_COUNT)) ||
        refuse "the array is not 1-N, so set SHARDS to the number of shards"
    SHARDS=$SLURM_ARRAY_TASK_COUNT
fi
(($# > 0)) || refuse "give it a command, such as: restore clips -o restored"

# exec, so that the signal at the time limit reaches the program, which then stops in good order.
arguments=("${@//%a/$shard}")
exec unshimmer "$1" --shard "$shard/$SHARDS" --threads "${SLURM_CPUS_PER_TASK:-1}" "${arguments[@]:1}"
