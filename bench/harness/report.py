"""Figures and verdicts as lines of text."""


def figure(amount, unit="ns"):
    if not unit:
        return f"{amount:.3f}"
    for scale, larger in ((1e9, "s"), (1e6, "ms"), (1e3, "µs")):
        if unit == "ns" and amount >= scale * 0.9995:
            return f"{amount / scale:.3g} {larger}"
    return f"{amount:.1f} {unit}" if amount < 10 else f"{amount:.0f} {unit}"


def ratio(value):
    return f"{value:.0f}×" if value >= 20 else f"{value:.2f}×"


def row_line(row):
    own = row["medians"]["hostel"]
    peers = [f"{peer} {figure(theirs, row['unit'])} ({ratio(theirs / own)})"
             for peer, theirs in row["medians"].items() if peer != "hostel"]
    return f"{row['workload']:<22}{row['size']:>11,}  {figure(own, row['unit']):>9}  {'  '.join(peers)}".rstrip()


def verdict_line(verdict):
    line = f"{verdict['title']:<52}{ratio(verdict['ratio']):>7}"
    if verdict["met"] is None:
        return line
    bound = f"at most {verdict['most']:.3g}" if verdict["least"] is None else f"at least {verdict['least']:.3g}"
    return f"{line}  {bound:<16}{'met' if verdict['met'] else 'MISSED'}"
