from housemath._apps.betkyo_verifier import betkyo_verify
from housemath._apps.cli.output import WORDS, Output


def command(
    what: str,
    server: str | None = None,
    client: str | None = None,
    nonce: str | None = None,
    number: str | None = None,
    /,
    *,
    out: Output = WORDS,
) -> int:
    """Stand in for Betkyo's own verifier, with its arguments and output.

    Example: `housemath betkyo-verify sicbo my-server-seed my-client-seed 1`

    Args:
        what: commit, u, limbo, roulette, sicbo, koban or dice6.
        server: The server seed. It is all that commit needs.
        client: The client seed.
        nonce: The round's number.
        number: The cursor, for u and dice6; the flips, for koban.
    """
    return out.show(betkyo_verify(what, server=server, client=client, nonce=nonce, number=number))
