"""Runs one workload once on hostel or on a peer, for its figure and its answer."""

import json
import subprocess

import http_load
import servers

SCRIPTS = {
    "OTP": ["erl", "-noshell", "+P", "2000000", "-pa", "build/bench", "-run", "workloads", "main"],
    "V8": ["node", "bench/peers/kernels.js"],
    "LuaJIT": ["luajit", "bench/peers/kernels.lua"],
    "Lua 5.4": ["lua5.4", "bench/peers/kernels.lua"],
}
SERVERS = {"hostel": servers.hostel, "workerd": servers.workerd}


def output_of(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
    return done.stdout


def google_benchmark(program, *arguments):
    printed = output_of([f"build/release/bin/{program}", "--benchmark_format=json", *arguments])
    return json.loads(printed)["benchmarks"] if printed else []


def measure(side, name, size):
    if name == "http":
        return http_load.measure(SERVERS[side], size)
    if side in SCRIPTS:
        figure, answer = output_of([*SCRIPTS[side], name.removeprefix("interpreted_"), str(size)]).split()
        return float(figure), answer
    [run] = google_benchmark("workload", f"cpp_{name}" if side == "g++" else name, str(size))
    return run["figure"], run["label"]
