#!/bin/bash
# Counts one shard as a task of a Slurm job array, and requeues itself until the shard is done.
#
#   sbatch --array=0-15 --cpus-per-task=64 --time=4:00:00 slurm-array.sh N K DIRECTORY [FLAG...]
#
# K is the number of shards, whichever of them --array names. All nodes must see DIRECTORY. The flags go
# to `queencount count`. Set QUEENCOUNT if the binary is not on the PATH.
#
#SBATCH --job-name=queencount
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -u

if [[ $# -lt 3 || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-15 slurm-array.sh N K DIRECTORY [FLAG...]" >&2
    exit 2
fi
n=$1 shards=$2 directory=$3
shift 3
queencount=${QUEENCOUNT:-queencount}
shard=$SLURM_ARRAY_TASK_ID
# The plain job id of an array's last task names the whole array.
task=${SLURM_ARRAY_JOB_ID}_$shard

warned=false step=
trap 'warned=true; [[ -z $step ]] || kill -USR1 "$step"' USR1
# Slurm signals the count itself. The script lives on to find out why.
trap : TERM

# SIGTERM means scancel as well as preemption, so only the job's record can tell them apart.
should_requeue() {
    local record
    record=$(scontrol --oneliner show job "$task") || return
    [[ $record == *" Reason=TimeLimit "* || $record =~ \ PreemptTime=[0-9] ]] && return
    $warned && [[ $record == *" JobState=RUNNING "* ]]
}

mkdir -p -- "$directory" || exit
"$queencount" selftest || exit

status=3
if ! $warned; then
    # Only a job step is told when a preemption's grace time starts.
    srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "$queencount" count "$n" \
        --shard "$shard/$shards" --journal "$directory/$shard-of-$shards.journal" "$@" &
    step=$!
    # A trapped signal ends a wait early.
    while kill -0 "$step" 2>/dev/null; do wait "$step"; done
    wait "$step"
    status=$?
fi

# 0 is done, and 1 and 2 are errors that another try would only repeat.
if ((status > 2)) && should_requeue; then
    echo "requeueing shard $shard/$shards" >&2
    scontrol requeue "$task"
fi
exit "$status"
