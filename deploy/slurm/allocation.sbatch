#!/usr/bin/env bash
# Runs one test on a cluster that lasts as long as this job, with a worker in each task.
#   sbatch --ntasks 8 --cpus-per-task 16 allocation.sbatch GRAPH --model M [FLAGS OF TEST...]
# Every node must see the current directory, and graphspace on PATH.
#SBATCH --job-name graphspace
#SBATCH --output graphspace-%j.out
#SBATCH --error graphspace-%j.log
set -euo pipefail
cpus=${SLURM_CPUS_PER_TASK:-1}

work=$(mktemp -d "$PWD/graphspace-$SLURM_JOB_ID.XXXXXX")
trap 'jobs -pr | xargs -r kill; wait; rm -rf "$work"' EXIT

# Other users can reach any port, even on loopback.
graphspace secret new -o "$work/secret"
secret=(--secret-file "$work/secret")

# Some systems give their own name a loopback address. With no host, the coordinator chooses one.
host=$(getent ahostsv4 "$(hostname)" | awk '$1 !~ /^127\./ && !seen++ {print $1}' || true)
graphspace coordinator "${secret[@]}" --once --listen :0 --gossip :0 --advertise "$host" \
  --address-file "$work/address" --state "$work/state" &
coordinator=$!
srun --cpus-per-task "$cpus" --kill-on-bad-exit=0 --wait=0 \
  graphspace worker "${secret[@]}" --join "@$work/address" --threads "$cpus" --wait 2m &
workers=$!
graphspace test "$@" "${secret[@]}" --coordinator "@$work/address" --wait 2m &
test=$!

# With no workers left, the test would hold the allocation until its time limit.
while kill -0 $workers 2>/dev/null && kill -0 $test 2>/dev/null; do sleep 1; done
if ! timeout 60 tail --pid $test -f /dev/null; then
  echo "no worker is left, so the test cannot finish" >&2
  exit 1
fi
wait $test
wait $coordinator
