"""Starts players on one ledger, and kills each at a random moment.

Usage: kill_players.py LEDGER ANSWERS KILLS

A player writes each answer to ANSWERS as it gets it. Players are forked, so that they start fast.
"""

import json
import os
import signal
import sys
import time
from itertools import count
from random import Random

from housemath import InputError, game
from housemath._apps.house.service import house

CONCURRENT_PLAYERS = 4
BETS = [("dice", "under:50"), ("roulette", "red=0.01+straight:17=0.01"), ("blackjack", None)]
RACE_CODES = ("hand_open", "no_open_hand", "stale_step")  # Another player came first.


def play(db, answers, name):
    random, opened = Random(name), house(db)
    for number in count():
        try:
            if hand := opened.status().hand:
                answer = opened.act(random.choice(hand.allowed), step=hand.step)
            elif random.random() < 0.02:
                opened.rotate()
                continue
            else:
                answer = opened.bet(*random.choice(BETS), stake="0.02", key=f"{name}-{number}")
        except InputError as refusal:
            if refusal.code not in RACE_CODES:
                raise
        else:
            os.write(answers, f"{json.dumps(answer.to_dict())}\n".encode())


def main(db, answers, kills):
    random, file = Random(0), os.open(answers, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    game("blackjack").bet()
    for first in range(0, int(kills), CONCURRENT_PLAYERS):
        players = []
        for name in range(first, first + CONCURRENT_PLAYERS):
            if not (pid := os.fork()):
                play(db, file, name)
            players.append(pid)
        # On a busy machine too, the kills must fall among bets and not before them.
        size, deadline = os.fstat(file).st_size, time.monotonic() + 30
        while os.fstat(file).st_size == size and time.monotonic() < deadline:
            time.sleep(0.002)
        exit_codes = []
        for pid in random.sample(players, CONCURRENT_PLAYERS):
            time.sleep(random.uniform(0, 0.02))
            os.kill(pid, signal.SIGKILL)
            exit_codes.append(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        if set(exit_codes) != {-signal.SIGKILL}:
            sys.exit("a player failed before it was killed")


if __name__ == "__main__":
    main(*sys.argv[1:])
