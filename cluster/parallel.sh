#!/bin/bash
# Counts or audits in shards with GNU parallel, and merges them. The same command resumes.
#
#   parallel.sh [--shards LIST] N K DIRECTORY [OPTION...] [-- FLAG...]
#   parallel.sh [--shards LIST] audit JOURNAL K DIRECTORY [OPTION...] [-- FLAG...]
#
# It does all K shards, or those of a LIST such as 3,8-15, but for any that are running elsewhere. The options go to parallel,
# such as --sshloginfile hosts. The flags go to queencount, and may also stand in one word with N, as in "24 --squares".
# Each host runs one shard at a time, on all its cores, and must see DIRECTORY and JOURNAL at the same paths. Set
# QUEENCOUNT if the binary is not on the PATH.
set -eu

refuse() {
    echo "parallel.sh: $1" >&2
    exit 2
}

# On another host, a job starts in the home directory.
absolute() { [[ $2 == /* ]] && printf -v "$1" %s "$2" || printf -v "$1" %s "$PWD/$2"; }

list='' record='' directory=''
[[ ${1:-} != --shards=* ]] || set -- --shards "${1#*=}" "${@:2}"
if [[ ${1:-} == --shards ]]; then
    [[ ${2:-} =~ ^[0-9]{1,9}(-[0-9]{1,9})?(,[0-9]{1,9}(-[0-9]{1,9})?)*$ ]] || refuse "--shards takes a list such as 3,8-15"
    list=$2
    shift 2
fi
if [[ ${1:-} == audit && $# -ge 2 ]]; then
    absolute record "$2"
    job=(audit "$record" --all)
    shift
else
    read -r -a job <<<"count ${1:-}"
fi
[[ $# -ge 3 && $2 =~ ^[1-9][0-9]{0,8}$ && ${4:--} == -* ]] ||
    refuse "usage: [--shards LIST] {N | audit JOURNAL} K DIRECTORY [OPTION...] [-- FLAG...]"
shards=$2
absolute directory "$3"
shift 3
options=()
while (($#)) && [[ $1 != -- ]]; do
    options+=("$1")
    shift
done
job+=("${@:2}" --unless-running)
# The merge needs the journals that the count skips.
skipped=() flag=''
for word in "${job[@]}"; do
    [[ $word != -* ]] || flag=$word
    [[ $flag != --skip-done* || $word == --skip-done ]] || skipped+=("${word#--skip-done=}")
done

IFS=, read -r -a ranges <<<"${list:-0-$((shards - 1))}"
own=()
for range in "${ranges[@]}"; do
    first=$((10#${range%-*})) last=$((10#${range#*-}))
    ((first <= last && last < shards)) || refuse "$range names no shards of $shards: they go from 0 to $((shards - 1))"
    for ((shard = first; shard <= last; shard++)); do own[shard]=$shard; done
done

queencount=${QUEENCOUNT:-queencount}
[[ $queencount != */* ]] || absolute queencount "$queencount"
command -v "$queencount" >/dev/null || refuse "there is no $queencount: put it on the PATH, or set QUEENCOUNT"
command -v parallel >/dev/null || refuse "GNU parallel is not installed"
mkdir -p "$directory"
# A shard that skips one that has begun keeps to its format, and is refused if it would count something else.
for begun in "$directory"/*-of-"$shards".journal "$directory"/*.journal; do
    [[ ${job[0]} == count && -s $begun ]] && job+=("--skip-done=$begun") && break
done

# GNU parallel cuts a long job into broken pieces, and expands braces such as {} in it. So the job stands in a file that all hosts
# see, and each shard gets only that file and its own two flags. It prints queencount's own exit code, which another try would only
# repeat. It fails only if its host does, by being dead or lacking the binary or the directory. Then parallel tries it on
# another, up to a hundred times.
job_file=$(mktemp "$directory/.job.XXXXXXXX")
trap 'rm -f "$job_file"' EXIT
quoted() {
    local word quote="'\\''"
    for word; do printf " '%s'" "${word//\'/$quote}"; done
}
# shellcheck disable=SC2016 # The host's shell expands it.
{
    echo "trap : TERM; cd$(quoted "$PWD") 2>/dev/null"
    quoted "$queencount" "${job[@]}"
    echo ' "$@" >&2; code=$?; [ $code -le 3 ] && echo $code'
} >"$job_file"
done_well=$(
    for shard in "${own[@]}"; do
        printf '%s\0' "$job_file" "--shard=$shard/$shards" "--journal=$directory/$shard-of-$shards.journal"
    done | parallel --null --max-replace-args 3 --jobs 1 --line-buffer --retries 100 \
        --termseq TERM,3000,KILL,25 ${options[@]+"${options[@]}"} 'exec sh {}' | grep -cE '(^|[[:space:]])0$'
) || true

journals=("$directory"/*.journal)
[[ -e ${journals[0]} ]] ||
    refuse "no shard has begun. If no cause is given above, no host could run one. Flags for queencount go after --, and --shards first"
journals+=(${skipped[@]+"${skipped[@]}"})
if [[ -n $record ]]; then
    # This finds every difference. The gaps are those of the audit's journals alone.
    "$queencount" merge --quiet "$record" "${journals[@]}" >/dev/null || (($? == 3)) || exit 1
fi
# Whatever failed above, the merge says what is missing. That is no fault of a list whose own shards went well.
"$queencount" merge "${journals[@]}" || {
    code=$?
    [[ $code == 3 && -n $list && $done_well == "${#own[@]}" ]] || exit "$code"
}
