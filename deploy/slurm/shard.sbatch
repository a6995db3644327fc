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
exec "${MATCHHALL:-matchhall}" local "$@" --shard "$shard/$shards" --data "$folder/shard-$shard"
