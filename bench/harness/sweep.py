"""Times every instruction, C++ operation, subcommand and route at two sizes, and flags each that
grows faster than its job."""

import argparse
import json
import re
import tempfile
from pathlib import Path

import report
import sides
import sweep_commands
import sweep_routes
from targets import MOST_GROWTH

SMALL, LARGE = 1_000, 10_000  # As in ../sweep/main.cpp.
JOB_GROWTH = {"constant": 1, "linear": LARGE / SMALL}


def timings(pattern, seconds):
    """Yields a name, a job, a size and nanoseconds; for some names, more than once."""
    for run in sides.google_benchmark("sweep", f"--benchmark_filter={pattern}", f"--benchmark_min_time={seconds}",
                                      "--benchmark_repetitions=3"):
        if run["run_type"] == "iteration":
            name, size, *_ = run["run_name"].split("/")
            # The first counts other processes' turns, and the second a worker that spins for want of work.
            yield name, run["label"], int(size), min(run["real_time"], run["cpu_time"])
    for sweep in (sweep_commands.sweep, sweep_routes.sweep):
        for size in (SMALL, LARGE):
            with tempfile.TemporaryDirectory() as folder:
                for name, job, cost in sweep(size, Path(folder), re.compile(pattern).search):
                    yield name, job, size, cost


def measure(pattern, seconds):
    costs = {}
    for name, job, size, cost in timings(pattern, seconds):
        costs.setdefault((name, job), {SMALL: [], LARGE: []})[size].append(cost)
    for (name, job), by_size in costs.items():
        small, large = min(by_size[SMALL]), min(by_size[LARGE])
        yield {"name": name, "job": job, "small": small, "large": large, "growth": large / small,
               "flagged": large / small > MOST_GROWTH * JOB_GROWTH[job]}


def measure_and_confirm(pattern):
    """A short run also times cold caches, so what it flags gets a longer one."""
    rows = {row["name"]: row for row in measure(pattern, 0.01)}
    if suspects := [name.replace("?", "[?]") for name, row in rows.items() if row["flagged"]]:
        rows |= {row["name"]: row for row in measure(f"^({'|'.join(suspects)})(/1|$)", 0.15) if row["name"] in rows}
    return list(rows.values())


def line(row):
    return (f"{row['name']:<56}{report.figure(row['small']):>10}{report.figure(row['large']):>10}"
            f"{report.ratio(row['growth']):>8}  {row['job']}{'  FASTER THAN ITS JOB' * row['flagged']}")


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench --sweep", description=__doc__)
    parser.add_argument("pattern", nargs="?", default=".", help="a regular expression for the names; by default, all")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures there")
    options = parser.parse_args()
    rows = measure_and_confirm(options.pattern)
    flagged = [row for row in rows if row["flagged"]]
    print(f"{'':<56}{SMALL:>10,}{LARGE:>10,}{'growth':>8}  job", *map(line, rows), sep="\n")
    print(f"\n{len(flagged)} of {len(rows)} grow over {MOST_GROWTH} times as fast as their jobs.",
          *map(line, flagged), sep="\n")
    if options.json:
        options.json.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
