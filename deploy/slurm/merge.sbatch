#!/bin/sh
# Merges the shards, and fails if a game is missing: sbatch merge.sbatch FOLDER
#SBATCH --job-name matchhall-merge
#SBATCH --time 1:00:00
set -eu

"${MATCHHALL:-matchhall}" merge "$1"/shard-*/ --data "$1/merged"
"${MATCHHALL:-matchhall}" report --data "$1/merged"
