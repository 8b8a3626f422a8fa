#!/bin/bash
# Counts or audits in shards with GNU parallel, and merges them. The same command resumes.
#
#   parallel.sh N K DIRECTORY [OPTION...]
#   parallel.sh audit JOURNAL K DIRECTORY [OPTION...]
#
# The options go to parallel, such as --sshloginfile hosts. Each host runs one shard at a time, on all its
# cores, and must see DIRECTORY and JOURNAL at the same paths. Set QUEENCOUNT if the binary is not on the PATH.
# In the place of N, "N FLAG..." as one word asks another question, such as "24 --squares".
set -eu

# On another host, a job starts in the home directory.
absolute() { [[ $2 == /* ]] && printf -v "$1" %s "$2" || printf -v "$1" %s "$PWD/$2"; }

record='' directory=''
if [[ ${1:-} == audit && $# -ge 2 ]]; then
    absolute record "$2"
    job=(audit "$record" --all)
    shift
else
    read -r -a job <<<"count ${1:-}"
fi
if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh N K DIRECTORY [OPTION...], or parallel.sh audit JOURNAL K DIRECTORY [OPTION...]" >&2
    exit 2
fi
shards=$2
absolute directory "$3"
shift 3
queencount=${QUEENCOUNT:-queencount}
[[ $queencount != */* ]] || absolute queencount "$queencount"
command -v parallel >/dev/null || { echo "parallel.sh: GNU parallel is not installed" >&2 && exit 2; }
mkdir -p "$directory"
# Shards that have not begun must keep to the format of those that have.
if [[ -z $record ]] && grep -qs '^queencount-journal 1 ' "$directory"/*.journal; then
    job+=(--journal-format=1)
fi

# Paths reach parallel as input. In its command it would expand their braces, such as {} and {#}.
# Whatever fails here, the merge says what is missing.
for ((shard = 0; shard < shards; shard++)); do
    printf '%s\0' "$queencount" "${job[@]}" "--shard=$shard/$shards" "--journal=$directory/$shard-of-$shards.journal"
done | parallel --null --max-replace-args $((${#job[@]} + 3)) --jobs 1 --line-buffer \
    --termseq TERM,3000,KILL,25 "$@" 'exec {}' >&2 || true

if [[ -n $record ]]; then
    # This finds every difference. The gaps are those of the audit's journals alone.
    "$queencount" merge --quiet "$record" "$directory"/*.journal >/dev/null || (($? == 3)) || exit 1
fi
exec "$queencount" merge "$directory"/*.journal
