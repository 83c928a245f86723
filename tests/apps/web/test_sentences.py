"""The library's commonest sentences have a Spanish phrase. If one is reworded, renew its phrase."""

import json
import re
import subprocess

import deno

from housemath._apps.web.answers import answer
from housemath._apps.web.assets import STATIC
from housemath._apps.web.forms import form_fields
from housemath._games.registry import registry

BOOK = json.loads((STATIC / "lang" / "es-library.json").read_bytes())
SCRIPT = f"""
import {{ translator }} from "{(STATIC / "sentences.js").as_uri()}";
const [book, texts] = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(texts.map(translator(book, (number) => number.replace(".", ",")))));
"""
ROUND = {"game": "dice", "server": "ab" * 32, "client": "c", "nonce": "1"}
ROLLS = ["2d6", "1d20+5", "4d6kh3", "2d20kl1", "4d6dl1", "3d6!", "5d10>=8", "4dF", "2d6>=7", "2d"]
BANNERS = next(field["choices"] for field in form_fields("pulls") if field["name"] == "banner")
ASKED = [
    *(("dice", {"expression": roll}) for roll in ROLLS),
    *(("pulls", {"banner": banner}) for banner in BANNERS),
    *(("pulls", {"rate": rate}) for rate in ("5%", "5", "x")),
    *(("odds", {"text": text}) for text in ("x", "150", "150%")),
    *(("outs", {"hand": hand, "board": "2h7h9c"}) for hand in ("AK", "AhKx", "Ah2h")),
    *(("price", {"game": "dice", "bet": f"under:{it}"}) for it in ("150", "x", "50.123")),
    ("price", {"game": "roulette", "bet": "red", "settings": {"zeros": "3"}}),
    ("margin", {"prices": ["2"]}),
    ("session", {"game": "roulette", "bet": "red", "bankroll": "100"}),
    *(("verify", ROUND | it) for it in ({"nonce": "x"}, {"commitment": "abc"}, {"client": " c"})),
]


def spanish(*texts):
    command = [deno.find_deno_bin(), "eval", "--no-config", SCRIPT]
    run = subprocess.run(command, input=json.dumps([BOOK, texts]).encode(), capture_output=True)
    return json.loads(run.stdout)


def sentences():
    for game in registry().values():
        yield from (game.formula, game.evidence)
    for name, question in ASKED:
        reply = json.loads(answer(name, json.dumps(question)))
        result = reply.get("result", {})
        yield reply.get("message", "").partition("\n")[0]
        if name in ("dice", "pulls"):
            yield result.get("reading")
        yield from (*result.get("notes", ()), *result.get("warnings", ()))
        yield from ((result.get("banner") or {}).get(key) for key in ("note", "estimates"))


def test_the_commonest_sentences_are_translated():
    texts = sorted(set(filter(None, sentences())))
    assert [text for text, said in zip(texts, spanish(*texts), strict=True) if not said] == []


def test_phrases_nest_and_nothing_is_half_translated():
    assert spanish(
        "(The sum of 2 dice with 6 sides plus 1) times 2.5.",
        "The stake, 'add them up', is not a number. Write it in digits, like 12.",
        "Choose from: a, b. Something new.",
        "1 plus " * 80 + "something new",
    ) == [
        "(La suma de 2 dados de 6 caras más 1) por 2,5.",
        "El importe, 'add them up', no es un número. Escríbelo en cifras, como 12.",
        None,
        None,
    ]


def test_a_phrase_invents_no_slot_and_loses_no_number():
    for phrase, said in BOOK.items():
        given, used = (set(re.findall(r"\{(\w+)\}", text)) for text in (phrase, said))
        assert {slot for slot in given if slot[0] in "np"} <= used <= given, phrase
