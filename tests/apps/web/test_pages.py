"""The calculators' answers, and every page in both languages, colour schemes and widths."""

import pytest
from playwright.sync_api import expect

from housemath._apps.web.forms import UPLOAD
from housemath._questions.audit.run import SAMPLE

WIDE, NARROW = {"width": 1200, "height": 800}, {"width": 360, "height": 700}
ON_RED = "session?game=roulette&bet=red&plan=flat&bankroll=9"
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => `${location.hash} ${fault.id}: ${fault.nodes[0].html}`)"""


@pytest.fixture(scope="module")
def page(serving, visiting, pyodide):
    with serving() as server, visiting(server.url, viewport=WIDE) as opened:
        yield opened


@pytest.mark.parametrize(
    ("link", "figures", "charts"),
    [
        ("price", ["exact: 1/37", "270.27"], 1),  # 10,000 staked at an edge of 1/37.
        ("price?game=betkyo/limbo&bet=1.23&stake=0.37", ["exact: 1485/1517"], 1),
        ("price?game=roulette&bet=top-line&set.zeros=2", ["exact: 3/38"], 1),
        ("price?game=dice&bet=over:75", ["exact: 2499/10000"], 1),
        ("price?game=baccarat&bet=&rounds=5", ["Banker pair", "14.3596%"], 1),
        ("outs?hand=QsQd&board=2h7h9c&against=AhKh", ["You are ahead"], 0),
        ("strategy?hand=T,6&up=9", ["Hit · best"], 0),
        ("rolls?expression=2d6&event=>=10", ["exact: 1/6"], 1),
        ("pulls?rate=50%25&pulls=3", ["exact: 7/8"], 1),
        ("odds?odds=%2B150", ["40%", "3/2"], 0),
        ("margin?prices=1.9+1.9", ["5.2632%"], 0),
        ("outs?hand=AhKh&board=2h7h9c&against=QsQd", ["exact: 1/3"], 0),
        ("equity?hands=AhKh;QsQd&board=2h7h9c", ["54.14%"], 1),
        ("session?game=roulette&bet=red&plan=flat&bankroll=1&goal=2", ["exact: 18/37"], 1),
        (f"{ON_RED}&on_loss=%2B50%25&stop_loss=2&rounds=2", ["stop-loss", "26.3696%"], 1),  # q².
        (f"{ON_RED}&bonus=2&bonus_times=1", ["wagering target", "bonus is worth", "1.95"], 1),
        (f"{ON_RED}&rounds=4&server=server&client=client", ["Plays every round", "No plan"], 1),
        ("luck", ["about 1 player in 20", "audit"], 1),
        ("luck?win_chance=50%25&rounds=10&wins=2", ["5.4688%"], 1),  # 56 in 1,024.
        ("luck?game=roulette&bet=red&rounds=2&longest=2", ["exact: 361/1369"], 1),
    ],
)
def test_calculators(page, link, figures, charts):
    page.go(link)
    answer = page.locator(".answer").inner_text()
    assert [figure for figure in figures if figure not in answer] == []
    assert page.locator(".chart svg").count() == charts


def test_the_form_offers_every_size_of_keno_ticket(page):
    page.go("price?game=stake/keno")
    offered = page.locator("[name=bet] option").all_inner_texts()
    assert offered == [*(f"Numbers marked: {spots}" for spots in range(1, 11)), "All bets"]


def test_a_dropped_history_is_audited(page):
    header, first, *rest = SAMPLE.read_text(encoding="utf-8").splitlines()
    page.go("audit")
    dropped = page.evaluate_handle(
        """text => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([text], "<b>bets.csv"));
            return dropped;
        }""",
        "\n".join([header, first, *rest, first]),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(page.locator(".answer")).to_contain_text("Nonce used twice")
    expect(page.locator(".answer")).to_contain_text(f"<b>bets.csv:{len(rest) + 3}")


def test_a_history_that_is_too_large_is_refused_unread(page):
    page.go("audit")
    files = "() => { const all = new DataTransfer(); all.items.add(%s); return all; }"
    large = page.evaluate_handle(files % f'new File([new Uint8Array({UPLOAD.most + 1})], "a.csv")')
    page.dispatch_event("main", "drop", {"dataTransfer": large})
    expect(page.get_by_role("alert")).to_contain_text(f"limit of {UPLOAD.most:,} bytes")


def every_page(page):
    hrefs = "all => all.map(link => link.hash.slice(2))"
    for section in page.locator(".sections a").evaluate_all(hrefs):
        page.go(section)
        yield from page.locator(".pages a").evaluate_all(hrefs) or [section]
    yield "verify?game=slots/orchard&server=s&client=c&nonce=1"


@pytest.mark.parametrize(
    ("language", "scheme", "size"), [("en", "light", WIDE), ("es", "dark", NARROW)]
)
def test_every_page_is_accessible(page, axe, language, scheme, size):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    if page.get_attribute("html", "lang") != language:
        page.click(".language")
    page.evaluate(axe)
    faults = []
    for name in every_page(page):
        page.go(name)
        if name == "audit":
            page.click("[name=sample]")
            page.wait_for_selector(".answer .facts", timeout=120_000)
            page.go(name)
        if name in ("dice", "baccarat", "slots/comet"):
            page.click(".slip .primary")
            page.wait_for_selector("[data-state=settled]")
        faults += page.evaluate(SERIOUS)
        assert page.locator("[role=alert]").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert not {"undefined", "NaN", "null"} & set(page.inner_text("body").split()), name
    assert faults == []
    help_link = page.locator("footer a").first.get_attribute("href")
    assert ("jugarbien.es" in help_link) == (language == "es")


def test_a_spanish_reader_meets_spanish_numbers_axes_and_refusals(page):
    if page.get_attribute("html", "lang") != "es":
        page.click(".language")
    page.go("rolls?expression=2d6&event=>=10")
    expect(page.locator(".facts")).to_contain_text("16,6667")
    expect(page.locator(".chart")).to_contain_text("Probabilidad")
    page.go("rolls?expression=2d6&dialect=other")
    expect(page.get_by_role("alert")).to_contain_text("No se reconoce 'other'")
    assert "400" in page.errors.pop()


def test_typed_numbers_keep_their_meaning_when_the_language_changes(page):
    if page.get_attribute("html", "lang") != "es":
        page.click(".language")
    page.go("margin")
    expect(page.locator("[name=prices]")).to_have_value("2,10 3,40 3,50")
    expect(page.locator(".facts")).to_contain_text("5,6022")
    page.go("pulls?rate=0,1%25")
    page.fill("[name=pulls]", "1.000")
    page.keyboard.press("Enter")
    expect(page.locator(".facts")).to_contain_text("63,2305")  # 1 - 0.999^1000
    page.click(".language")
    expect(page.locator("[name=pulls]")).to_have_value("1,000")
    expect(page.locator(".facts")).to_contain_text("63.2305%")
