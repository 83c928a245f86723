import hashlib
import json
import subprocess
import sys

import pytest

import housemath
from housemath._core.limits import Limit
from housemath._questions.chain import links, rounds

# bustabit's game 12,306,896, from deduzzo/bustabit-scripts.
HASH = "94aa062026624e59a0ace092568d5f46e21b9bf1d5173609db8645dd62bdfc44"


def hash_repeatedly(game_hash, count, as_bytes):
    for _ in range(count):
        data = bytes.fromhex(game_hash) if as_bytes else game_hash.encode()
        game_hash = hashlib.sha256(data).hexdigest()
    return game_hash


def test_a_real_hash_reaches_the_published_end():
    result = housemath.chain("bustabit/crash", HASH, to_end=True)
    assert (result.links_to_end, result.rounds[1].number) == (2_306_896, 12_306_895)


@pytest.mark.parametrize("kernel", ["auto", "portable"])
@pytest.mark.parametrize("as_bytes", [True, False])
def test_the_walk_equals_hashlib(kernel, as_bytes, monkeypatch):
    monkeypatch.setenv("HOUSEMATH_SHA", kernel)
    monkeypatch.setattr(links, "LINKS_PER_CALL", 100)
    for count in (1, 100, 101, 777):
        end = hash_repeatedly(HASH, count, as_bytes)
        assert links.links_between(HASH, end, as_bytes, count) == count
        assert links.links_between(HASH, end, as_bytes, count - 1) is None


def test_a_long_list_is_printed_in_pieces_that_make_the_same_json():
    result = housemath.chain("stake/crash", HASH, count=5001)
    pieces = list(result._json())
    assert len(pieces) > 3
    assert "".join(pieces) == json.dumps(result.to_dict())


def test_the_era_decides_what_a_link_hashes():
    for era, as_bytes in (("2018", False), ("2025", True)):
        result = housemath.chain("bustabit/crash", HASH, count=3, settings={"era": era})
        assert result.rounds[2].hash == hash_repeatedly(HASH, 2, as_bytes)


def test_a_hash_from_another_chain_is_a_mismatch(cli):
    ran = cli("chain", "stake/crash", HASH, "--to-end", "--json")
    assert (ran.status, ran.json["reaches_end"], ran.json["links_to_end"]) == (1, False, None)


def test_an_end_of_ones_own(cli, monkeypatch):
    monkeypatch.setattr(rounds, "LINKS", Limit("links", 50))
    ran = cli("chain", "bcgame/crash", HASH, "--end", hash_repeatedly(HASH, 4, False), "--json")
    assert (ran.status, ran.json["links_to_end"], len(ran.json["rounds"])) == (0, 4, 4)
    assert cli("chain", "bcgame/crash", HASH, "--end", hash_repeatedly(HASH, 51, False)).status == 3


def test_games_that_need_a_signature_get_no_outcome():
    last = hash_repeatedly(HASH, 12_306_896 - 12_279_451, True)
    result = housemath.chain("bustabit/crash", last, count=2, to_end=True)
    assert [link.outcome is None for link in result.rounds] == [False, True]


def test_a_claim_is_checked_and_explained(cli):
    assert cli("chain", "bustabit/crash", HASH, "--claimed", "10.91x").status == 0
    ran = cli("chain", "bustabit/crash", HASH, "--claimed", "4.26", "--explain")
    assert ran.status == 1
    assert "the game before this one" in ran.out and "HMAC-SHA256(salt" in ran.out


def test_verify_takes_a_game_hash_alone(cli, refused):
    assert cli("verify", "bustabit/crash", HASH, "--json").json["outcome"] == "10.91"
    assert cli("verify", "bustabit/crash", HASH, "--claimed", "4.26").status == 1
    assert "a client seed and a nonce" in refused("verify", "stake/dice", HASH, "me")


def test_refusals_lead_to_the_right_command(refused):
    assert "housemath chain stake/crash" in refused("verify", "stake/crash", HASH, "me", 1)
    assert "housemath chain stake/crash" in refused("replay", "stake/crash", HASH, "me", "1..2")
    assert "verify" in refused("chain", "stake/dice", HASH)
    assert "--end" in refused("chain", "bcgame/crash", HASH, "--to-end")
    assert "64 hex digits" in refused("chain", "stake/crash", HASH[1:])
    assert "limit" in refused("chain", "stake/crash", HASH, "--count", 1_000_001)


def test_a_round_needs_only_the_standard_library():
    code = (
        f"import housemath, sys; housemath.chain('stake/crash', '{HASH}', explain=True);"
        "sys.exit(bool({'numpy', 'numba'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_chain_is_shown_in_spanish(cli):
    game_hash = "94aa062026624e59a0ace092568d5f46e21b9bf1d5173609db8645dd62bdfc44"
    ran = cli("chain", "bustabit/crash", game_hash, "--claimed", "2", "--lang", "es")
    assert ran.status == 1
    assert "Discrepancia. El hash da 10,91, no 2." in ran.out and "añade --to-end" in " ".join(
        ran.out.split()
    )
