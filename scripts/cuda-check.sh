#!/bin/bash
# Checks gitmsg on an NVIDIA machine after `./install.sh --cuda --with-training`.
# Usage: scripts/cuda-check.sh REPO [COMMITS], where REPO is any clone with a few hundred commits.
set -euo pipefail
commits=${2:-200}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet --no-checkout "$1" "$scratch/repo"
cd "$scratch/repo"
nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
TIMEFORMAT='  %R s'

echo "== Placement: on CUDA, gitmsg refuses a graph with any node on the CPU"
gitmsg eval --device cuda --system model --commits 1 >/dev/null
echo "  every node is on the card"

for device in cpu cuda; do
    echo "== $commits commits on $device"
    time gitmsg eval --device $device --system model --commits "$commits" --out "../$device.jsonl" | sed -n 1,2p
done

echo "== Agreement of the first drafts; the CPU rounds activations to 8 bits, so close calls differ"
python3 - ../cpu.jsonl ../cuda.jsonl <<'PYTHON'
import json
import sys

cpu, cuda = ([json.loads(row)["drafts"] for row in open(path)] for path in sys.argv[1:])
same = sum(ours[0] == theirs[0] for ours, theirs in zip(cpu, cuda)) / len(cpu)
among = sum(ours[0] in theirs for ours, theirs in zip(cpu, cuda)) / len(cpu)
print(f"  {same:.0%} are the same, and {among:.0%} of the CPU's are among CUDA's five")
sys.exit(same < 0.5)
PYTHON

git read-tree HEAD
git reset --quiet --soft HEAD^
for device in cpu cuda; do
    echo "== One draft on $device, in a new process"
    git config gitmsg.device $device
    time gitmsg suggest --print
done

echo "== Training"
git config gitmsg.device auto
time gitmsg train --steps 20 2>&1 | tee ../training.log
grep -q 'training on Cuda' ../training.log
echo "All checks passed."
