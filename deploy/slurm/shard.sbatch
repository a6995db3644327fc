#!/bin/sh
# Plays one shard: sbatch --array 1-SHARDS shard.sbatch SHARDS FOLDER ENTRANTS GAMES [flags]
#SBATCH --job-name matchhall
#SBATCH --cpus-per-task 2
#SBATCH --time 4:00:00
#SBATCH --requeue
#SBATCH --open-mode append
set -eu

shards=$1 folder=$2 shard=${SLURM_ARRAY_TASK_ID:?this is an array job}
shift 2
# Slurm may let a task see cores that belong to other jobs.
case " $* " in
*" -j"* | *" --jobs"*) ;;
*) cores=${SLURM_CPUS_PER_TASK:-2} && set -- "$@" -j $((cores < 2 ? 1 : cores / 2)) ;;
esac
exec "${MATCHHALL:-matchhall}" local "$@" --shard "$shard/$shards" --data "$folder/shard-$shard"
