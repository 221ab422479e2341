"""Runs each workload on hostel and on its peers in turn, and holds the medians to the targets."""

import argparse
import json
import statistics
import sys
from pathlib import Path

import report
import sides
import targets
from table import GROUPS


def compare(row, rounds):
    figures = {side: [] for side in ("hostel", *row.peers)}
    answers = {}
    for _ in range(rounds):
        for side, so_far in figures.items():
            figure, answers[side] = sides.measure(side, row.workload, row.size)
            so_far.append(figure)
        if len(set(answers.values())) != 1:
            sys.exit(f"{row.workload}: the answers differ: {answers}")
    return {"workload": row.workload, "size": row.size, "unit": row.unit, "answer": answers["hostel"],
            "medians": {side: statistics.median(each) for side, each in figures.items()}, "rounds": figures}


def read_options():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__,
                                     epilog="scripts/bench --sweep times every operation instead.")
    parser.add_argument("names", nargs="*", help=f"workloads, or the groups {', '.join(GROUPS)}; by default, all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures and verdicts there")
    parser.add_argument("--chart", metavar="FILE", help="also draw the ratios there, as SVG")
    parser.add_argument("--read", type=Path, metavar="FILE", help="measure nothing: take what --json wrote")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if unknown := set(options.names) - {*GROUPS, *(row.workload for rows in GROUPS.values() for row in rows)}:
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    return options


def main():
    options = read_options()
    if options.read:
        measured = json.loads(options.read.read_text())["rows"]
    else:
        measured = (compare(row, options.rounds) for group, rows in GROUPS.items() for row in rows
                    if not options.names or {group, row.workload} & set(options.names))
    rows = []
    for row in measured:
        print(report.row_line(row), flush=True)
        rows.append(row)

    against_peers = targets.judge(targets.AGAINST_PEERS, rows)
    verdicts = against_peers + targets.judge(targets.AGAINST_ITSELF, rows)
    print("", *map(report.verdict_line, verdicts), sep="\n")
    if options.json:
        options.json.write_text(json.dumps({"rows": rows, "verdicts": verdicts}, indent=1) + "\n")
    if options.chart:
        import chart  # Only this needs Matplotlib.

        chart.draw(against_peers, options.chart)


if __name__ == "__main__":
    main()
