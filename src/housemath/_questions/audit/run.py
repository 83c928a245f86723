"""`audit`: every bet of a history, its totals, and the evidence on its odds."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, localcontext
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Annotated, TypeAlias

from housemath._core.errors import InputError, Mismatch, one_of, quoted
from housemath._core.extras import require
from housemath._core.files import replacing
from housemath._core.formatting import counted
from housemath._core.limits import Limit
from housemath._core.numbers import read_count
from housemath._core.parameters import Count, Param, TextSettings
from housemath._core.progress import progress
from housemath._questions.audit.archive import IN_MEMORY, Archives
from housemath._questions.audit.entries import Source, column_names
from housemath._questions.audit.findings import KINDS, Total
from housemath._questions.audit.money import EXACT, Purse
from housemath._questions.audit.numerals import MARKS
from housemath._questions.audit.report import Audit
from housemath._questions.audit.rulebooks import Library
from housemath._questions.audit.seeds import Revealed, read_seed_list
from housemath._questions.audit.sources import Opener
from housemath._questions.audit.verdict import verdict

if TYPE_CHECKING:
    from housemath._questions.audit.checker import Ledger

File: TypeAlias = Path | Mapping[str, bytes]

FILES = Limit("files in an audit", 5000)
SAMPLE = Path(__file__).with_name("sample.csv")


def audit(
    *files: File,
    seeds: Path | Iterable[str] | None = None,
    game: str | None = None,
    map: Annotated[Mapping[str, str] | None, Param(metavar="KEY=COLUMN")] = None,
    decimals: Count | None = None,
    decimal_mark: Annotated[str | None, Param(choices=MARKS, example="point")] = None,
    settings: TextSettings = None,
    sample: bool = False,
    html: Path | None = None,
) -> Audit:
    """Check a whole bet history: each round, each payout, and the odds.

    Example: `housemath audit --sample`

    Args:
        files: Histories, which are merged: CSV, TSV, xlsx, JSON, JSON Lines or Stake's archive.
        seeds: A file of revealed server seeds, one a line.
        game: The game of rows that name none, or the site (`stake`) of rows that say only `dice`.
        map: The column for a key, like `nonce=Ronda`.
        decimals: The currency's decimals. By default 2, or 8 for a coin.
        decimal_mark: `point` or `comma`, for a file whose numbers read two ways.
        settings: Change a rule of the game.
        sample: Audit a small history that comes with housemath.
        html: Write the whole report as one file, to send to the site's support.

    Raises:
        Mismatch: A bet fails its check. The exception holds the whole result.

    In Python, a file is a `Path`, or an upload as `{name: its bytes}`. The report names no folder.

    >>> audit(sample=True).verified
    120
    """
    named = _named([*files, SAMPLE] if sample else files)
    library = Library(game, settings)
    places = None if decimals is None else read_count(decimals, "the number of decimals", most=18)
    mark = None if decimal_mark is None else MARKS[one_of(decimal_mark, "decimal mark", MARKS)]
    if html is not None:
        _check_html(html, [*files, seeds])

    from housemath._questions.audit.bulk import Bulk
    from housemath._questions.audit.checker import Checker, Ledger
    from housemath._questions.audit.repeats import Copies

    start = time.perf_counter()
    revealed = Revealed(listed := read_seed_list(seeds))
    names = column_names(map or {}, chained=library.chained)
    ledger = Ledger(library, revealed, places)
    with (
        SpooledTemporaryFile(IN_MEMORY) as store,
        localcontext(EXACT),
        progress("Checking bets") as advance,
    ):
        archives = Archives(store)
        sources = Opener(names, [*library.wanted, *_mapped(map)], archives).sources(named)
        shared = set.intersection(*(set(source.columns) for source in sources))
        copies = Copies(shared, ledger.renamed) if sources[1:] else None
        revealed.files = [source for source in sources if "server_seed" in source.columns]
        for source in sources:
            Bulk(Checker(ledger, source, mark, copies)).run(advance)
        notes = [*_column_notes(sources, library), *_seed_notes(ledger, listed)]
        result = _result([name for name, _ in named], ledger, archives, notes, start)
    if html is not None:
        with replacing(html) as draft:
            draft.write_text(result.to_html(), encoding="utf-8", errors="backslashreplace")
    if result.mismatched:
        raise Mismatch(result.verdict[0], result)
    return result


def _named(files: Sequence[File]) -> list[tuple[str, Path | bytes]]:
    named: list[tuple[str, Path | bytes]] = []
    for file in files:
        if isinstance(file, Path):
            named.append((file.name or str(file), file))
        elif isinstance(file, Mapping) and all(isinstance(it, bytes) for it in file.values()):
            named += [(Path(name.replace("\\", "/")).name, data) for name, data in file.items()]
        else:
            raise InputError(f"A history is read from a Path, not {quoted(file)}. Use Path(...).")
    if not named:
        raise InputError("Name a file with your bet history, or try ours with --sample.")
    FILES.check(len(named))
    return named


def _mapped(names: Mapping[str, str] | None) -> list[str]:
    return [key.strip().lower().replace("-", "_") for key, name in (names or {}).items() if name]


def _check_html(html: Path, inputs: Iterable[object]) -> None:
    if not isinstance(html, Path) or html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write the report to {html}: name a file that ends in .html.")
    if any(isinstance(path, Path) and path.resolve() == html.resolve() for path in inputs):
        raise InputError(f"{html} is one of the files to read. Name another for the report.")
    require("vl_convert", "plot")


def _result(
    names: list[str], ledger: "Ledger", archives: Archives, notes: list[str], start: float
) -> Audit:
    from housemath._questions.audit.evidence import weigh

    problems, unchecked = ledger.problems, ledger.problems.unchecked()
    skipped, mismatched = sum(group.bets for group in unchecked), problems.kinds.total()
    if not (bets := ledger.verified + mismatched + skipped):
        sports = ", other than sports bets, which have no seeds" * bool(archives.sports)
        raise InputError(
            f"There are no bets in {', '.join(names[:5])}{sports}. "
            "Choose a file with your bet history."
        )
    evidence = weigh(ledger.series, ledger.odds, len(ledger.purses), sorted(ledger.unpriced))
    repeats, missing = ledger.repeats + archives.repeats, ledger.nonces.missing()
    counts = {
        "Left out as repeats of bets already read: {}.": repeats,
        "Sports bets, which have no seeds and are not counted above: {}.": archives.sports,
        "Gaps in the nonces: {} missing. A file, or another game's bets, may be absent.": missing,
        "Nonces that repeat under a seed that is not revealed yet: {}.": ledger.hidden_reused,
    }
    places = {
        "Bets with the id of an earlier, different bet: {}. None was left out.": ledger.shared_ids,
        "Bets that an earlier file has under another id: {}. They were read once, but if the ids "
        "are the site's own, it used those nonces twice.": ledger.renamed,
        "Payouts that are not the amount times the payoutMultiplier: {}.": archives.unequal,
    }
    notes = [*(note.format(found) for note, found in places.items() if found.count), *notes]
    return Audit(
        files=tuple(names),
        bets=bets,
        verified=ledger.verified,
        mismatched=mismatched,
        unchecked=skipped,
        payouts_not_checked=ledger.unpaid.total(),
        without_commitment=ledger.without_commitment,
        sports_bets=archives.sports,
        repeats=repeats,
        shared_ids=ledger.shared_ids.count,
        missing_nonces=missing,
        kinds={kind: problems.kinds[kind] for kind in KINDS},
        problems=tuple(problems.listed),
        not_checked=unchecked,
        totals=tuple(
            _total(ledger, purse) for _, purse in sorted(ledger.purses.items()) if purse.bets
        ),
        evidence=evidence,
        verdict=tuple(verdict(ledger, evidence, bets)),
        notes=(*(note.format(f"{n:,}") for note, n in counts.items() if n), *notes),
        seconds=time.perf_counter() - start - ledger.rounds.compiling,
    )


def _total(ledger: "Ledger", purse: Purse) -> Total:
    from housemath._questions.audit.evidence import balance

    expected, priced, points = balance(ledger.series, ledger.odds, purse.index)
    rounded = Decimal(f"{expected:.12g}").quantize(purse.unit_for(purse.staked))
    return Total(
        currency=purse.name or None,
        bets=purse.bets,
        staked=purse.text(purse.staked),
        paid=purse.text(purse.paid),
        loss=purse.text(purse.staked - purse.paid),
        expected_loss=purse.text(rounded) if priced else None,
        priced_bets=priced,
        _balance=tuple(points),
    )


def _column_notes(sources: Sequence[Source], library: Library) -> Iterator[str]:
    seeded = ["server_seed", "commitment", "bet", "stake", "outcome", "payout"]
    usual = ["outcome"] if library.chained else seeded
    lacking = {key: None for s in sources for key in usual if s.unused and key not in s.columns}
    if lacking:
        yield (
            f"No column was found for: {', '.join(lacking)}. If the file has one under another "
            f"name, give it with --map {next(iter(lacking))}=COLUMN."
        )


def _seed_notes(ledger: "Ledger", listed: Sequence[str]) -> Iterator[str]:
    if listed and ledger.hidden and not ledger.revealed.used:
        yield (
            f"No commitment in the history fits the {counted(len(listed), 'seed')} of --seeds. "
            "List the revealed server seeds, not their hashes."
        )
