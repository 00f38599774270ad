"""Say where time went, from what a site that runs on `traced_settings` wrote down.

Times are by `time.monotonic`, which all the processes of a machine share.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

SETTINGS = {"DJANGO_SETTINGS_MODULE": "benchmarks.load.traced_settings"}
SHOWN = 6  # kinds of request or job


class Span(msgspec.Struct, array_like=True):
    """One request in Django, or one run of a job."""

    name: str
    began: float
    computing: float
    ended: float = 0
    queries: int = 0
    waiting_to_write: float = 0  # for a write outside a transaction, or for SQLite to begin one
    waiting_for_queries: float = 0  # both include getting the interpreter back afterwards
    transactions: list[tuple[float, float]] = []

    @property
    def kind(self) -> str:
        return re.sub(r"(matches|tournaments)/(?!preview)[^/]+", r"\1/ID", self.name)


class Wait(NamedTuple):
    """What a player waited for."""

    began: float
    ended: float
    request: str  # as a span names it

    @property
    def seconds(self) -> float:
        return self.ended - self.began

    def overlap(self, began: float, ended: float) -> float:
        return max(0, min(ended, self.ended) - max(began, self.began))


def read(folder: Path, since: float) -> list[Span]:
    spans = []
    for file in folder.glob("*.spans"):
        whole_lines = file.read_bytes().rpartition(b"\n")[0]
        spans += msgspec.json.Decoder(Span).decode_lines(whole_lines)
    return [span for span in spans if span.ended >= since]


def of_request(wait: Wait, spans: list[Span]) -> str:
    """The parts of one request's time. They add up to the whole."""
    for span in spans:
        if span.name == wait.request and wait.began <= span.began <= wait.ended:
            break
    else:
        return "it never reached Django"
    parts = {
        "before a thread took it": span.began - wait.began,
        "computing": span.computing,
        "waiting to write": span.waiting_to_write,
        "waiting for other queries": span.waiting_for_queries,
        "on the way back": max(0, wait.ended - span.ended),
    }
    parts["waiting for the interpreter or a processor"] = max(0, wait.seconds - sum(parts.values()))
    return _listed(Counter(parts))


def during(wait: Wait, spans: list[Span]) -> list[str]:
    """What else the site did meanwhile. A span's processor time is taken to be spread evenly over it."""
    running: dict[str, float] = defaultdict(float)
    computing: dict[str, float] = defaultdict(float)
    in_transactions: dict[str, float] = defaultdict(float)
    for span in spans:
        if shared := wait.overlap(span.began, span.ended):
            running[span.kind] += shared
            computing[span.kind] += span.computing * shared / (span.ended - span.began)
            in_transactions[span.kind] += sum(wait.overlap(*times) for times in span.transactions)
    return [
        f"running meanwhile: {_listed(Counter(running))}",
        f"computing meanwhile: {_listed(Counter(computing))}",
        f"in transactions meanwhile: {_listed(Counter(in_transactions))}",
    ]


def totals(spans: list[Span]) -> list[str]:
    """A table of the kinds of request and job that computed most."""
    by_kind = defaultdict(list)
    for span in spans:
        by_kind[span.kind].append(span)
    costliest = sorted(by_kind, key=lambda kind: -sum(span.computing for span in by_kind[kind]))
    lines = ["| Request or job | Runs | Queries | Running | Computing | Waiting to write | In transactions | Longest |"]
    for kind in costliest[: 2 * SHOWN]:
        runs = by_kind[kind]
        transactions = [ended - began for span in runs for began, ended in span.transactions]
        seconds = [
            sum(span.ended - span.began for span in runs),
            sum(span.computing for span in runs),
            sum(span.waiting_to_write for span in runs),
            sum(transactions),
            max(transactions, default=0),
        ]
        cells = [kind, f"{len(runs):,}", f"{sum(span.queries for span in runs):,}", *map(_milliseconds, seconds)]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def longest_transactions(spans: list[Span]) -> str:
    lengths = sorted(ended - began for span in spans for began, ended in span.transactions)
    return ", ".join(_milliseconds(length) for length in reversed(lengths[-SHOWN:]))


def _listed(seconds: Counter[str]) -> str:
    largest = [f"{name} {_milliseconds(spent)}" for name, spent in seconds.most_common(SHOWN) if spent >= 0.001]
    return ", ".join(largest) or "nothing"


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}"
