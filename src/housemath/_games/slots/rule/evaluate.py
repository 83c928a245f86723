"""What `[pays]` wins in a window: by lines, by ways, anywhere or by clusters.

A tile's `matches` is the bit set of the pay entries that it can count for, so a run lasts while
the `&` of its cells keeps the entry's bit.
"""

from housemath._engine.draws import Draws
from housemath._games.slots.rule.limits import plus, scaled, times
from housemath._games.slots.rule.tables import (
    BIT_MODULUS,
    CLUSTERS,
    LINES,
    LINES_IN_GROUP,
    WAYS,
    WIN_BITS,
    ModeRow,
    Settings,
    is_elaborate,
)
from housemath._games.slots.rule.window import Cells, Window, mark, needs_cells, record_win
from housemath._games.slots.tiles import HIGHEST, PRODUCT, stacked

# Which of the cells that match an entry are meant.
_ALL, _WILDS, _ALONE_WILDS = range(3)


def evaluate(draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells) -> int:
    if mode.evaluation == LINES:
        return _line_wins(draws, settings, mode, window, cells)
    total = 0
    if not is_elaborate(settings) or mode.evaluation == WAYS:
        entries = _candidate_entries(settings, mode, cells)
    else:
        entries = _frequent_entries(settings, mode, cells)
    while entries:
        entry = _lowest_bit(settings, entries)
        entries &= entries - 1
        if not is_elaborate(settings) or mode.evaluation == WAYS:
            pay = _way_win(draws, settings, mode, window, cells, entry)
        elif mode.evaluation == CLUSTERS:
            pay = _cluster_wins(draws, settings, mode, window, cells, entry)
        else:
            pay = _anywhere_win(draws, settings, mode, window, cells, entry)
        total = plus(total, pay)
    return total


def _lowest_bit(settings: Settings, bits: int) -> int:
    return settings.bit_index[(bits & -bits) % BIT_MODULUS]


def _counts(settings: Settings, tile: int, entry: int, meant: int) -> int:
    """1 if a tile is among those that are `meant` for an entry, or else 0."""
    row = settings.tiles[tile]
    if meant == _ALL:
        return row.matches >> entry & 1
    return (row.matches & ~row.naturals) >> entry & (row.alone if meant == _ALONE_WILDS else 1)


def _line_wins(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells
) -> int:
    total = group = 0
    while group * LINES_IN_GROUP < mode.lines:
        if not mode.from_left:
            lines = (1 << min(mode.lines - group * LINES_IN_GROUP, LINES_IN_GROUP)) - 1
        elif mode.rows == 3:  # As a constant, the usual height lets a compiler unroll the loops.
            lines = _candidate_lines(settings, mode, cells, group, 3)
        else:
            lines = _candidate_lines(settings, mode, cells, group, mode.rows)
        while lines:
            line = group * LINES_IN_GROUP + _lowest_bit(settings, lines)
            lines &= lines - 1
            total = plus(total, _line_win(draws, settings, mode, window, cells, line))
        group += 1
    return total


def _candidate_lines(settings: Settings, mode: ModeRow, cells: Cells, group: int, rows: int) -> int:
    """The bit set of a group's lines that may win. Most lines lose within three reels.

    `seconds` and `thirds` are the lines on which reels 2 and 3 do not rule out the `first` cell.
    Branches here would be mispredicted, so `& -int(condition)` keeps a set or clears it.
    """
    lines, tiles = 0, settings.tiles
    through, at = settings.line_sets, mode.first_line_set + 3 * rows * group
    for top in range(rows):
        first = tiles[cells[top]].matches
        seconds, thirds = 0, -int(first & mode.paying_two != 0)
        for row in range(rows):
            seconds |= through[at + rows + row] & -int(
                first & tiles[cells[rows + row]].matches != 0
            )
            third = tiles[cells[2 * rows + row]].matches
            thirds |= through[at + 2 * rows + row] & -int(first & third != 0)
        lines |= through[at + top] & (-int(first & mode.paying_one != 0) | seconds & thirds)
    return lines


def _line_win(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells, line: int
) -> int:
    """Follow the line's table, which `line_pay.py` makes. Stopping early would be slower."""
    first, after = mode.first_line + line * settings.reels, mode.first_step
    wins = bits = total = 0
    for reel in range(settings.reels):
        draws.show("read", reel * (after != mode.finished))
        step = settings.steps[after + cells[settings.lines[first + reel]]]
        after, wins, bits = step.after, wins | step.wins << bits, bits + step.bits
    while wins:
        win, wins = wins & (1 << WIN_BITS) - 1, wins >> WIN_BITS
        row = settings.wins[win]
        total += record_win(draws, settings, window, win, row.pay)
        draws.show("line", line + 1)
        meant = _ALL if row.has_natural else _ALONE_WILDS
        for reel in range(
            row.first_reel, row.end_reel if needs_cells(draws, settings, mode) else 0
        ):
            cell = settings.lines[first + reel]
            if _counts(settings, cells[cell], row.entry, meant):
                mark(draws, window, reel, cell - reel * mode.rows)
    return total


def _candidate_entries(settings: Settings, mode: ModeRow, cells: Cells) -> int:
    """The bit set of the entries that can win by ways, given the first three reels."""
    rows, first, second, third = mode.rows, 0, 0, 0
    for row in range(rows):
        first |= settings.tiles[cells[row]].matches
        second |= settings.tiles[cells[rows + row]].matches
        third |= settings.tiles[cells[2 * rows + row]].matches
    return first & (mode.paying_one | second & (mode.paying_two | third))


def _way_win(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells, entry: int
) -> int:
    """An entry's ways are the product of its matching cells on each reel of its run."""
    run, ways = 0, 1
    while run < settings.reels:
        draws.show("read", run)
        matching = 0
        for cell in range(run * mode.rows, (run + 1) * mode.rows):
            matching += _counts(settings, cells[cell], entry, _ALL)
        if not matching:
            break
        run, ways = run + 1, ways * matching
    win = settings.entries[mode.first_entry + entry].first_win + run
    if not settings.wins[win].pay:
        return 0
    worth = paths = ways
    if is_elaborate(settings) and not mode.plain_wilds:
        ways = worth = 0
        for meant in range(3):  # All paths, less those of wilds, plus those that need no natural.
            paths, value = _paths(settings, mode, cells, entry, run, meant)
            sign = -1 if meant == _WILDS else 1
            ways, worth = ways + sign * paths, worth + sign * value
        if not ways:
            return 0
    pay = scaled(settings.wins[win].pay, worth, mode.wild_scale)
    record_win(draws, settings, window, win, pay)
    draws.show("ways", ways)
    for reel in range(run if needs_cells(draws, settings, mode) else 0):
        # A wild is in a paid path if another reel has a natural, or in `paths` that need none.
        joins = mode.plain_wilds or _has_natural_beside(settings, mode, cells, entry, run, reel)
        for row in range(mode.rows):
            tile = settings.tiles[cells[reel * mode.rows + row]]
            if (tile.matches if joins or (tile.alone and paths) else tile.naturals) >> entry & 1:
                mark(draws, window, reel, row)
    return pay


def _has_natural_beside(
    settings: Settings, mode: ModeRow, cells: Cells, entry: int, run: int, reel: int
) -> int:
    naturals = 0
    for cell in range(run * mode.rows):
        naturals |= settings.tiles[cells[cell]].naturals * (cell // mode.rows != reel)
    return naturals >> entry & 1


def _paths(
    settings: Settings, mode: ModeRow, cells: Cells, entry: int, run: int, meant: int
) -> tuple[int, int]:
    """The number of paths through the cells that are `meant`, and the sum of their multipliers.

    Paths are counted up to each `level` of multiplier in turn, which gives those whose highest is
    that level. A sum or a product follows from one pass over all of them.
    """
    by_level = mode.wild_stacking == HIGHEST
    level = counted = worth = 0
    while True:
        paths, total, product, higher = 1, 0, 1, 0
        for reel in range(run):
            count = multipliers = factors = 0
            for cell in range(reel * mode.rows, (reel + 1) * mode.rows):
                if not _counts(settings, cells[cell], entry, meant):
                    continue
                multiplier = settings.tiles[cells[cell]].multiplier
                if multiplier > level:
                    higher = min(higher or multiplier, multiplier)
                else:
                    count, multipliers = count + 1, multipliers + multiplier
                    factors += multiplier or 1
            paths, total = paths * count, plus(times(total, count), times(paths, multipliers))
            product = times(product, factors) if mode.wild_stacking == PRODUCT else 0
        if level and not by_level:
            return paths, product if mode.wild_stacking == PRODUCT else worth + total
        worth, counted = plus(worth, times(paths - counted, level or mode.wild_scale)), paths
        if not higher:
            return paths, worth
        level = higher if by_level else 1 << 62


def _frequent_entries(settings: Settings, mode: ModeRow, cells: Cells) -> int:
    """The bit set of the entries that may have enough cells to pay anywhere or in a cluster.

    All entries are counted at once, with one bit set for each binary digit (bit slicing).
    """
    ones = twos = fours = eights = 0  # `eights` stays set once a count has reached 8.
    for cell in range(settings.reels * mode.rows):
        carry = settings.tiles[cells[cell]].matches
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, eights = fours ^ carry, eights | fours & carry
    if mode.shortest >= 8:
        return eights
    if mode.shortest >= 5:
        return eights | fours & (twos | ones)
    return eights | fours if mode.shortest == 4 else mode.paying


def _with_wild(settings: Settings, mode: ModeRow, entry: int, so_far: int, tile: int) -> int:
    """The multiplier of a win that one more tile joins."""
    if settings.entries[mode.first_entry + entry].is_wild:
        return 0
    if mode.wild_stacking == PRODUCT:
        times(so_far, settings.tiles[tile].multiplier)
    return stacked(mode.wild_stacking, so_far, settings.tiles[tile].multiplier)


def _pay_count(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, win: int, multiplier: int
) -> int:
    pay = scaled(settings.wins[win].pay, multiplier or mode.wild_scale, mode.wild_scale)
    return record_win(draws, settings, window, win, pay)


def _anywhere_win(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells, entry: int
) -> int:
    count = naturals = multiplier = 0
    for cell in range(settings.reels * mode.rows):
        count += _counts(settings, cells[cell], entry, _ALL)
        naturals |= settings.tiles[cells[cell]].naturals >> entry & 1
    if count < settings.entries[mode.first_entry + entry].shortest:
        return 0
    meant, count = _ALL if naturals else _ALONE_WILDS, 0
    for cell in range(settings.reels * mode.rows):
        if _counts(settings, cells[cell], entry, meant):
            count, multiplier = (
                count + 1,
                _with_wild(settings, mode, entry, multiplier, cells[cell]),
            )
    win = settings.entries[mode.first_entry + entry].first_win + count
    if not settings.wins[win].pay:
        return 0
    pay = _pay_count(draws, settings, mode, window, win, multiplier)
    for reel in range(settings.reels):
        for row in range(mode.rows):
            if _counts(settings, cells[reel * mode.rows + row], entry, meant):
                mark(draws, window, reel, row)
    return pay


def _cluster_wins(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells, entry: int
) -> int:
    """Flood fill from each natural. `spare` flags the cells left to reach, then lists a cluster."""
    rows, size, spare = mode.rows, settings.reels * mode.rows, window.spare
    left = total = 0
    for cell in range(size):
        spare[cell] = _counts(settings, cells[cell], entry, _ALL)
        left += spare[cell]
    for start in range(size):
        if left < settings.entries[mode.first_entry + entry].shortest:
            break
        if not (spare[start] and settings.tiles[cells[start]].naturals >> entry & 1):
            continue
        spare[start], spare[size] = 0, start
        found, done, multiplier = 1, 0, 0
        while done < found:
            cell, done = spare[size + done], done + 1
            multiplier = _with_wild(settings, mode, entry, multiplier, cells[cell])
            above = cell - 1 if cell % rows else -1
            below = cell + 1 if (cell + 1) % rows else -1
            for beside in (cell - rows, above, below, cell + rows):
                if 0 <= beside < size and spare[beside]:
                    spare[beside], spare[size + found] = 0, beside
                    found += 1
        left -= found
        win = settings.entries[mode.first_entry + entry].first_win + found
        if settings.wins[win].pay:
            total = plus(total, _pay_count(draws, settings, mode, window, win, multiplier))
            for place in range(size, size + found):
                mark(draws, window, spare[place] // rows, spare[place] % rows)
    return total
