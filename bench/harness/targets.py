"""The ratios that hostel is held to, worked out from the medians."""

import itertools
import statistics
from typing import Callable, NamedTuple, Optional

from table import GROWTH, JITS, KERNELS, SHAPES

# What one thing may cost among ten times as many. Caches and trees account for less than this, and
# a search through all of them for more.
MOST_GROWTH = 2


class Target(NamedTuple):
    title: str
    ratio: Callable  # Takes `median(workload, side, size)`.
    least: Optional[float] = None
    most: Optional[float] = None


def faster(peer, *workloads, size=None):
    """The geometric mean of the peer's figure over hostel's."""
    return lambda median: statistics.geometric_mean(
        median(name, peer, size) / median(name, "hostel", size) for name in workloads)


def over(workload, size, other, other_size):
    return lambda median: median(workload, "hostel", size) / median(other, "hostel", other_size)


def interpreted(names):
    return [f"interpreted_{name}" for name in names]


AGAINST_PEERS = [
    Target("Blocking call, against OTP", faster("OTP", "call"), 6),
    Target("Guest's request, against OTP", faster("OTP", "request"), 3),
    Target("Hop in a ring, against OTP", faster("OTP", "ring"), 2),
    Target("Stream of casts, against OTP", faster("OTP", "casts"), 2),
    Target("put by call, against OTP", faster("OTP", "put"), 4),
    Target("put with terminate, against OTP", faster("OTP", "put_terminate"), 2),
    Target("Start, against OTP", faster("OTP", "start"), 5),
    Target("Restart, against OTP", faster("OTP", "restart"), 4),
    Target("Idle actor's memory, against OTP", faster("OTP", "memory"), 4),
    Target("p99 beside 1,000 spinners, against OTP", faster("OTP", "latency", size=1_000), 10),
    Target("Text to running code, against OTP", faster("OTP", "compile"), 100),
    Target("HTTP calls, against workerd", faster("workerd", "http"), 8),
    Target("fib, against the fastest peer", lambda median: min(faster(peer, "fib")(median) for peer in JITS), 2),
    *[Target(f"Six kernels, against {peer}", faster(peer, *KERNELS), least) for peer, least in zip(JITS, (2, 1, 1))],
    Target("Integer loop, against g++ -O2", faster("g++", "integers"), 1 / 1.3),
    Target("Floats, against g++ -O2", faster("g++", "floats"), 1 / 1.3),
    Target("Interpreted fib, against Lua 5.4", faster("Lua 5.4", "interpreted_fib"), 2),
    Target("Six kernels interpreted, against Lua 5.4", faster("Lua 5.4", *interpreted(KERNELS)), 2),
    *[Target(f"Other shapes, against {peer}", faster(peer, *SHAPES)) for peer in JITS],
    Target("Other shapes interpreted, against Lua 5.4", faster("Lua 5.4", *interpreted(SHAPES))),
]

AGAINST_ITSELF = [
    Target("Throughput of two workers, over one", over("rings_on_one", None, "rings_on_two", None), least=1.7),
    Target("p99 beside 1,000 spinners, over 16", over("latency", 1_000, "latency", 16), most=1.5),
    *[Target(f"{name}: each of {large:,}, over {small:,}", over(name, large, name, small), most=MOST_GROWTH)
      for name, sizes in GROWTH.items() for small, large in itertools.pairwise(sizes)],
    Target("Wake-ups of an idle runtime", lambda median: median("idle", "hostel", None), most=0),
]


def judge(targets, rows):
    """A verdict on each target whose workloads are among the rows."""
    medians = {(row["workload"], side, size): figure
               for row in rows for side, figure in row["medians"].items() for size in (row["size"], None)}
    verdicts = []
    for title, ratio_of, least, most in targets:
        try:
            ratio = ratio_of(lambda *key: medians[key])
        except KeyError:
            continue
        met = ratio >= least if least is not None else ratio <= most if most is not None else None
        verdicts.append({"title": title, "ratio": ratio, "least": least, "most": most, "met": met})
    return verdicts
