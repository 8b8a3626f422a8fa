#!/bin/bash
# Counts in shards with GNU parallel, and merges them. The same command resumes.
#
#   parallel.sh N K DIRECTORY [OPTION...]
#
# The options go to parallel, such as --sshloginfile hosts. Each host runs one shard at a time, on all its
# cores, and must see DIRECTORY at the same path. Set QUEENCOUNT if the binary is not on the PATH.
set -eu

if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh N K DIRECTORY [OPTION...]" >&2
    exit 2
fi
n=$1 shards=$2
mkdir -p -- "$3"
directory=$(cd -- "$3" && pwd)
shift 3
queencount=${QUEENCOUNT:-queencount}

# Whatever fails here, the merge says what is missing.
seq 0 $((shards - 1)) | parallel --jobs 1 --line-buffer --quote "$@" \
    "$queencount" count "$n" --shard "{}/$shards" --journal "$directory/{}-of-$shards.journal" >&2 || true
exec "$queencount" merge "$directory"/*.journal
