"""What is measured: each workload, its sizes, and its peers."""

from typing import NamedTuple


class Row(NamedTuple):
    workload: str
    size: int
    peers: tuple = ()
    unit: str = "ns"


JITS = ("OTP", "V8", "LuaJIT")
KERNELS = {"integers": 10_000_000, "floats": 10_000_000, "lists": 2_000_000, "trees": 40, "maps": 1_000_000,
           "strings": 50_000}
SHAPES = {"nbody": 50_000, "sieve": 2_000_000, "words": 200, "search": 1_000_000, "records": 1_000_000,
          "parser": 1_000, "indirect": 3_000_000, "sorting": 200_000, "quicksort": 200_000}
# Each size is ten times the one before.
GROWTH = {
    "actors": (100_000, 1_000_000),
    "children": (10_000, 100_000),
    "programs": (3_000, 30_000),
    "evict_for_slots": (1_000, 10_000),
    "evict_for_bytes": (1_000, 10_000),
    "timers": (10_000, 100_000),
    "map_size": (10_000, 100_000),
    "message_size": (1_000, 10_000),
    "compile_one": (160_000, 1_600_000, 16_000_000),
    "compile_many": (160_000, 1_600_000, 16_000_000),
}

GROUPS = {
    "messaging": [
        *[Row(name, size, ("OTP",)) for name, size in (
            ("call", 300_000), ("request", 300_000), ("ring", 1_000_000), ("casts", 1_000_000), ("put", 200_000),
            ("put_terminate", 200_000), ("start", 100_000), ("restart", 10_000), ("latency", 1_000), ("latency", 16))],
        Row("memory", 1_000_000, ("OTP",), "B"),
        Row("rings_on_one", 2_000_000),
        Row("rings_on_two", 2_000_000),
        Row("http", 32, ("workerd",)),
    ],
    "kernels": [Row(name, size, (*JITS, "g++")) for name, size in {"fib": 32, **KERNELS}.items()],
    "shapes": [Row(name, size, JITS) for name, size in SHAPES.items()],
    "interpreter": [Row(f"interpreted_{name}", size, ("Lua 5.4",))
                    for name, size in {"fib": 32, **KERNELS, **SHAPES}.items()],
    "loading": [Row("compile", 100, ("OTP",)), Row("refuse", 17_000_000)],
    "growth": [Row(name, size) for name, sizes in GROWTH.items() for size in sizes],
    "limits": [
        *[Row(name, 100) for name in ("wall_loop", "wall_compare", "wall_json")],
        Row("shares", 100, unit=""),
        Row("rate", 100_000, unit=""),
        Row("idle", 1_000, unit=""),
    ],
}
