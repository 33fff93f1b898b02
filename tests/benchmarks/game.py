"""The computer against an opponent that plays at random: `python -m tests.benchmarks.game`."""

import sys
import time
from collections import Counter

from dtengine.game import Player, PlayerType
from dtengine.game.players import choose
from dtengine.game.rules import GameRules, immigration
from dtengine.game.state import Game

TARGET = 0.8


def play(seed, computer, thinking):
    game = Game.new(GameRules(immigration(), seed=seed))
    while not game.result:
        if game.turn is computer:
            start = time.process_time()
            game = game.place(choose(PlayerType.COMPUTER, game))
            thinking.append(time.process_time() - start)
        else:
            game = game.place(choose(PlayerType.RANDOM, game)) if game.turn else game.step()
    return game.result


def main(games=100):
    outcomes, thinking = Counter(), []
    for seed in range(games):
        computer = Player.WHITE if seed % 2 else Player.BLACK
        winner, reason = play(seed, computer, thinking)
        verdict = "drawn" if not winner else "won" if winner is computer else "lost"
        outcomes[verdict, computer.key, reason] += 1
    for (verdict, side, reason), count in sorted(outcomes.items()):
        print(f"{count:4} {verdict} as {side} ({reason})")
    won = sum(count for (verdict, *_how), count in outcomes.items() if verdict == "won")
    mean = sum(thinking) / len(thinking)
    print(f"the computer won {won} of {games} games (target: {TARGET:.0%})")
    print(f"{len(thinking)} moves, in CPU seconds: {mean:.2f} each, {max(thinking):.2f} at most")
    return won >= TARGET * games and max(thinking) < 1


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
