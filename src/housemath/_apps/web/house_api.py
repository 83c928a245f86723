"""The house as a JSON API. Amounts travel as decimal text, never as JSON numbers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from housemath._apps.house.history import PAGE, History
from housemath._apps.house.replies import Quote, Rotation, Round, Status
from housemath._apps.house.service import House
from housemath._apps.web.guards import POST_DEPENDENCIES, json_reply
from housemath._apps.web.questions import Body, Settings
from housemath._core.result import Result


class QuoteRequest(Body):
    game: str = Field(examples=["dice"])
    bet: str | None = Field(None, examples=["under:50"], description="Or several: red=1+odd=0.50.")
    stake: str | None = Field(
        None, examples=["1.00"], description="Several roulette bets need none."
    )
    settings: Settings = Field({})


class BetRequest(QuoteRequest):
    key: str | None = Field(None, description="A bet repeated with its key is not played again.")
    client: str | None = Field(None, description="The client seed of a poker hand.")


class ActRequest(Body):
    action: str = Field(examples=["hit", "raise:6.00"])
    step: int = Field(description="The `step` of the hand that this answers.")


class RotateRequest(Body):
    client: str | None = Field(None, description="The next client seed; by default a random one.")


def routes(house: House) -> APIRouter:
    router = APIRouter(prefix="/api/house")
    # Writes to the ledger have their own thread, so that slow pricing never holds up a bet.
    write_thread, status_threads, pricing_threads = map(ThreadPoolExecutor, (1, 4, 8))

    async def answer(threads: Executor, work: Callable[[], Result]) -> Response:
        loop = asyncio.get_running_loop()
        in_context = copy_context().run  # The thread needs the request's language.
        return await loop.run_in_executor(threads, in_context, lambda: json_reply(work().to_dict()))

    def post(path: str, model: type) -> Callable[[Callable[..., Any]], Any]:
        return router.post(path, response_model=model, dependencies=POST_DEPENDENCIES)

    @router.get("/status", response_model=Status)
    async def status() -> Response:
        """The balance, the commitments, the next nonce and any open hand."""
        return await answer(status_threads, house.status)

    @post("/quote", Quote)
    async def quote(body: QuoteRequest) -> Response:
        """The chance and the expected cost of a bet, without placing it."""
        options = body.model_dump(exclude={"game", "bet"})
        return await answer(pricing_threads, partial(house.quote, body.game, body.bet, **options))

    @post("/bet", Round)
    async def bet(body: BetRequest) -> Response:
        """Play a round, or open a hand. At poker the stake is the stack taken to the table."""
        options = body.model_dump(exclude={"game", "bet"})
        return await answer(write_thread, partial(house.bet, body.game, body.bet, **options))

    @post("/act", Round)
    async def act(body: ActRequest) -> Response:
        """Answer the open hand."""
        return await answer(write_thread, partial(house.act, body.action, step=body.step))

    @post("/rotate", Rotation)
    async def rotate(body: RotateRequest | None = None) -> Response:
        """Reveal the server seed, and start the next."""
        return await answer(
            write_thread, partial(house.rotate, client=body.client if body else None)
        )

    @post("/refill", Status)
    async def refill() -> Response:
        """Add 1,000 chips."""
        return await answer(write_thread, house.refill)

    @router.get("/history", response_model=History)
    async def history(
        limit: Annotated[int, Query(ge=1, le=PAGE.most)] = 50,
        before: Annotated[int | None, Query(ge=1)] = None,
    ) -> Response:
        """The last settled rounds, or the last before a round's number, and all the totals."""
        return await answer(pricing_threads, partial(house.history, limit=limit, before=before))

    @router.get("/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    def export() -> Response:
        """Every settled round, as the table that `audit` reads."""
        texts = (batch.text for batch in house._csv_chunks())
        # Read now, so that a fault of the ledger is refused before the reply starts.
        header = next(texts)
        return StreamingResponse(
            chain([header], texts),
            media_type="text/csv",
            headers={"Content-Disposition": 'attachment; filename="housemath-bets.csv"'},
        )

    return router
