"""Programs, messages and configurations of a given size, for the sweep."""

import json
from pathlib import Path

WORKER = Path("bench/guests/worker.sst").resolve()


def source(functions):
    lines = (f"fn @f{i}(x: i64) -> i64 {{ load $x const_i64 {i} add_i64 ret 1 }}\n" for i in range(functions))
    return "sst v1\nfn @main(x: term) -> term { load $x ret 1 }\n" + "".join(lines)


def records(count):
    return json.dumps([{"id": i, "name": f"customer {i}"} for i in range(count)])


def written(path, text):
    path.write_text(text)
    return str(path)


def config(folder, count):
    """The path of one with that many scopes, programs and children."""
    programs = {f"p{i}": written(folder / f"p{i}.sst", f"{source(0)}// {i}\n") for i in range(count)}
    lines = [
        f"pool = {{ slots = {2 * count} }}",
        f"limits = {{ programs = {2 * count}, scopes = {2 * count} }}",
        *(f"[scopes.s{i}]" for i in range(count)),
        "[programs]",
        *(f'{name} = "{path}"' for name, path in {**programs, "worker": WORKER}.items()),
        "[supervisors.root]",
        "children = [",
        *(f'{{ id = "c{i}", program = "worker", arg = 0 }},' for i in range(count)),
        "]",
    ]
    return written(folder / "hostel.toml", "\n".join(lines))
