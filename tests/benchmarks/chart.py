"""The chart in docs/performance.md: each system at the better of its two loads."""

from html import escape


def throughput_chart(figures):
    best = {}
    for label, row in figures.items():
        name, _, load = label.rpartition(" (")
        if load in ("64)", "256)"):
            best[name] = max(best.get(name, 0), row["runs_per_s"])
    marks = []
    for n, (name, rate) in enumerate(best.items()):
        top, width = 44 + 32 * n, 380 * rate / max(best.values())
        colour = "#4f46e5" if name.startswith("sayso") else "#94a3b8"
        label = {"langgraph": "LangGraph", "dbos": "DBOS"}.get(name, name)
        marks += [
            f'<text x="256" y="{top + 16}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="266" y="{top}" width="{width:.0f}" height="22" rx="3" fill="{colour}"/>',
            f'<text x="{274 + width:.0f}" y="{top + 16}">{rate:.0f}</text>',
        ]
    size = f'width="710" height="{56 + 32 * len(best)}"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14" fill="#0f172a">',
        f'<rect {size} fill="#fff"/>',
        '<text x="266" y="28" font-weight="bold">Gated runs a second</text>',
    ]
    return "\n".join([*head, *marks, "</svg>\n"])
