"""Runs each workload on hostel and on its peers in turn, and prints the medians and ratios."""

import argparse
import json
import statistics
import subprocess
import sys

ERLANG = ["erl", "-noshell", "+P", "2000000", "-pa", "build/bench", "-run", "workloads", "main"]
SIDES = {
    "hostel": ["build/release/bin/workload"],
    "OTP": ERLANG,
    "V8": ["node", "bench/peers/kernels.js"],
    "LuaJIT": ["luajit", "bench/peers/kernels.lua"],
    "Lua 5.4": ["lua5.4", "bench/peers/kernels.lua"],
}
JITS = ["OTP", "V8", "LuaJIT"]
KERNELS = {"fib": 32, "integers": 10_000_000, "floats": 10_000_000, "lists": 2_000_000, "trees": 40, "maps": 1_000_000}

# Each row is a workload, its size, its unit and its peers.
ROWS = [
    ("call", 300_000, "ns", ["OTP"]),
    ("request", 300_000, "ns", ["OTP"]),
    ("ring", 1_000_000, "ns", ["OTP"]),
    ("casts", 1_000_000, "ns", ["OTP"]),
    ("put", 200_000, "ns", ["OTP"]),
    ("put_terminate", 200_000, "ns", ["OTP"]),
    ("start", 100_000, "ns", ["OTP"]),
    ("restart", 10_000, "ns", ["OTP"]),
    ("memory", 1_000_000, "B", ["OTP"]),
    ("latency", 1_000, "ns", ["OTP"]),
    ("latency", 16, "ns", ["OTP"]),
    ("compile", 100, "ns", ["OTP"]),
    *[(name, size, "ns", JITS) for name, size in KERNELS.items()],
    ("strings", 50_000, "ns", ["OTP", "V8"]),
    *[("interpreted_" + name, size, "ns", ["Lua 5.4"]) for name, size in KERNELS.items()],
    *[(name, size, "ns", []) for name in ("compile_one", "compile_many") for size in (1_000, 160_000, 1_600_000, 16_000_000)],
    ("refuse", 17_000_000, "ns", []),
    *[("children", size, "ns", []) for size in (10_000, 100_000)],
    *[(name, 2_000_000, "ns", []) for name in ("rings_on_one", "rings_on_two")],
    *[(name, 100, "ns", []) for name in ("wall_loop", "wall_compare", "wall_json")],
    ("shares", 100, "", []),
    ("rate", 100_000, "", []),
    ("idle", 1_000, "", []),
]


def measure(side, name, size):
    workload = name if side == "hostel" else name.removeprefix("interpreted_")
    done = subprocess.run([*SIDES[side], workload, str(size)], capture_output=True, text=True, check=True, timeout=300)
    figure, answer = done.stdout.split(maxsplit=1)
    return float(figure), answer.strip()


def compare(name, size, peers, rounds):
    figures = {side: [] for side in ["hostel", *peers]}
    answers = {}
    for _ in range(rounds):
        for side, so_far in figures.items():
            figure, answers[side] = measure(side, name, size)
            so_far.append(figure)
        if len(set(answers.values())) != 1:
            sys.exit(f"{name}: the answers differ: {answers}")
    return {side: statistics.median(all_rounds) for side, all_rounds in figures.items()}


def show(figure, unit):
    for scale, larger in ((1e6, "ms"), (1e3, "µs")):
        if unit == "ns" and figure >= scale:
            return f"{figure / scale:.3g} {larger}"
    return f"{figure:.0f} {unit}" if unit else f"{figure:.3f}"


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help="by default, all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", metavar="FILE", help="also write the medians there")
    options = parser.parse_args()
    if unknown := set(options.workloads) - {row[0] for row in ROWS}:
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    results = []
    for name, size, unit, peers in ROWS:
        if options.workloads and name not in options.workloads:
            continue
        medians = compare(name, size, peers, options.rounds)
        results.append({"workload": name, "size": size, "unit": unit, "medians": medians})
        against = [f"{peer} {show(medians[peer], unit)} ({medians[peer] / medians['hostel']:.2f}x)" for peer in peers]
        print(f"{name:<22}{size:>11,}  {show(medians['hostel'], unit):>9}  {'  '.join(against)}", flush=True)
    if options.json:
        with open(options.json, "w", encoding="utf-8") as file:
            json.dump(results, file, indent=1)


main()
