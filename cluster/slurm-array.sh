#!/bin/bash
# Counts or audits one shard as a task of a Slurm job array, and requeues itself until the shard is done.
#
#   sbatch --array=0-15 --cpus-per-task=64 --time=4:00:00 slurm-array.sh [--offset I] N K DIRECTORY [FLAG...]
#   sbatch --array=0-15 --cpus-per-task=64 --time=4:00:00 slurm-array.sh [--offset I] audit JOURNAL K DIRECTORY [FLAG...]
#
# K is the number of shards, whichever of them --array names. The offset is added to each, since an array's indices end at
# 1000 by default. A shard that is running elsewhere is passed over. All nodes must see DIRECTORY and JOURNAL. The
# flags go to `queencount count` or `queencount audit`. Set QUEENCOUNT if the binary is not on the PATH.
#
#SBATCH --job-name=queencount
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -u

offset=0
[[ ${1:-} != --offset=* ]] || set -- --offset "${1#*=}" "${@:2}"
if [[ ${1:-} == --offset && $# -ge 2 ]]; then
    offset=$2
    shift 2
fi
# A path that starts with a dash would pass for a flag.
if [[ ${1:-} == audit && $# -ge 2 ]]; then
    job=(audit "${2/#-/./-}" --all)
    shift
else
    job=(count "${1:-}")
fi
if [[ $# -lt 3 || ! $offset =~ ^[0-9]{1,9}$ || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-15 slurm-array.sh [--offset I] {N | audit JOURNAL} K DIRECTORY [FLAG...]" >&2
    exit 2
fi
shards=$2 directory=${3/#-/./-}
shift 3
queencount=${QUEENCOUNT:-queencount}
shard=$((10#$offset + SLURM_ARRAY_TASK_ID))
journal=$directory/$shard-of-$shards.journal
# The plain job id of an array's last task names the whole array.
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
# By default Slurm binds no task to its cores, so a count would take all the node's.
cores=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}

warned=false step=
trap 'warned=true; [[ -z $step ]] || kill -USR1 "$step"' USR1
# Slurm signals the count itself. The script lives on to find out why.
trap : TERM

units_done() {
    local units
    units=$(grep -csE '^[0-9]+ .* [0-9a-f]{8}$' "$journal")
    echo "${units:-0}"
}

# Prints a time from a job's record, in a form that sorts, or nothing.
time_in() {
    [[ $2 =~ [[:space:]]$1=([0-9][-0-9T:]*) ]] && echo "${BASH_REMATCH[1]}"
}

# PreemptTime is also set by a suspension, and stays so. Resuming then makes SuspendTime as late or later.
is_preempted() {
    local preempted
    preempted=$(time_in PreemptTime "$1") || return
    [[ $1 != *JobState=CANCELLED* && $preempted > $(time_in SuspendTime "$1") && ! $preempted < $(time_in StartTime "$1") ]]
}

# SIGTERM means scancel as well as preemption, so only the job's record can tell them apart.
should_requeue() {
    local record
    record=$(TZ=UTC SLURM_TIME_FORMAT=standard scontrol show job "$task") || return
    # Its later lines hold paths, which can say anything.
    record=$(grep -E '^ *(JobState|StartTime|SuspendTime|PreemptEligibleTime|PreemptTime)=' <<<"$record")
    is_preempted " $record" && return
    [[ $record == *" Reason=TimeLimit "* ]] || { $warned && [[ $record == *"JobState=RUNNING "* ]]; } || return
    (($(units_done) > units_before)) && return
    echo "shard $shard/$shards finished no unit in its time, and would not in another try: give a longer --time" >&2
    return 1
}

mkdir -p "$directory" || exit
# A shard that skips one that has begun keeps to its format, and is refused if it would count something else.
for begun in "$directory"/*-of-"$shards".journal "$directory"/*.journal; do
    [[ ${job[0]} == count && -s $begun ]] && job+=("--skip-done=$begun") && break
done
units_before=$(units_done)
"$queencount" selftest --threads "$cores" || exit

status=3
if ! $warned; then
    # Only a job step is told when a preemption's grace time starts. It would inherit sbatch's --export=NONE.
    srun --export=ALL --cpus-per-task="$cores" "$queencount" "${job[@]}" --threads "$cores" \
        --unless-running --shard="$shard/$shards" --journal="$journal" "$@" &
    step=$!
    # A trapped signal ends a wait early.
    while kill -0 "$step" 2>/dev/null; do wait "$step"; done
    wait "$step"
    status=$?
    step=
fi

# 0 is done, and 1 and 2 are a difference or an error, which another try would only repeat.
if ((status > 2)) && should_requeue; then
    echo "requeueing shard $shard/$shards" >&2
    scontrol requeue "$task"
fi
exit "$status"
