"""Summaries, tables and progress for people."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat

from reticent.audit.totals import Totals
from reticent.terminal import one_line, printable, say, warn

_PLAIN_PROGRESS_SECONDS = 5


def quoted(name: str | None, text: str | None) -> str:
    if text is None:
        return "(text not kept)"
    return one_line(f"{one_line(name, 30)}: {text}" if name else text, 110)


def table(rows: Iterable[Sequence[object]], notes: Sequence[str] = ()) -> None:
    """The first column is aligned left, and the rest right. A note follows its row."""
    cells = [["–" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for (first, *rest), note in zip(cells, chain(notes, repeat("")), strict=False):
        numbers = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        say("  ".join([first.ljust(widths[0]), *numbers, note]).rstrip())


def totals_table(*columns: Totals, header: Sequence[str] = ()) -> None:
    reasons = dict.fromkeys(
        reason for totals in columns for reason, _ in totals.silences.most_common()
    )
    table(
        [
            *([["", *header]] if header else []),
            ["Messages", *(f"{t.messages:,}" for t in columns)],
            ["Replies", *(f"{t.replies:,}" for t in columns)],
            ["  past the hard limit, exempt", *(f"{t.exempt:,}" for t in columns)],
            ["The bot's share", *(f"{t.share:.1%}" for t in columns)],
            [
                "Direct requests unanswered",
                *(f"{t.unanswered} of {t.direct_requests}" for t in columns),
            ],
            ["Silences", *(f"{t.silences.total():,}" for t in columns)],
            *([f"  {reason}", *(f"{t.silences[reason]:,}" for t in columns)] for reason in reasons),
        ]
    )


@contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[[], None]]:
    """On standard error: a bar in a terminal, and elsewhere a line now and then."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(what, total=total)
            yield lambda: bar.advance(task)
        return
    done, due = 0, time.monotonic() + _PLAIN_PROGRESS_SECONDS

    def step() -> None:
        nonlocal done, due
        done += 1
        if time.monotonic() > due:
            due = time.monotonic() + _PLAIN_PROGRESS_SECONDS
            warn(f"{what}: {done:,}" + (f" of {total:,}" if total else ""))

    yield step
