#!/usr/bin/env bash
# Runs one test as a job array, and leaves the result in DIR/result.json.
#   array.sh SHARDS DIR GRAPH --model M [FLAGS OF TEST...]
# Run it where you would run sbatch. Every node must see DIR, and graphspace on PATH.
# CPUS gives each task more cores, and Slurm's SBATCH_* variables set the rest.
# After a failure, run it again: finished shards are kept.
set -euo pipefail
if (($# < 3)); then
  echo "usage: $0 SHARDS DIR GRAPH --model M [FLAGS OF TEST...]" >&2
  exit 2
fi
shards=$1 dir=$2 cpus=${CPUS:-1}
shift 2

graphspace plan "$@" --shards "$shards" --output "$dir" 2> >(grep -v '^graphspace: next,' >&2)
cd "$dir"
mkdir -p logs
array=$(sbatch --parsable --job-name graphspace-shard --output logs/shard-%a.log \
  --array "0-$((shards - 1))" --cpus-per-task "$cpus" --wrap "graphspace shard . --threads $cpus")
# After any ending, so that the log names the shards that failed.
merge=$(sbatch --parsable --job-name graphspace-merge --output logs/merge.log \
  --dependency "afterany:${array%;*}" --wrap 'graphspace merge . --json >result.part && mv result.part result.json')
echo "Job $array computes the shards. Job $merge then writes $dir/result.json, or says why not in $dir/logs/merge.log."
