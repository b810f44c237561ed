"""The table's rules once more, written from docs/push-your-luck.md with nothing taken from the engine."""

from typing import NamedTuple


class Table(NamedTuple):
    scores: tuple
    pot: int
    queue: tuple
    over: bool
    round: int
    lap: int
    playing: tuple


class Result(NamedTuple):
    player: int
    banked: int
    bust: bool
    lost: int


class PlainGame:
    """One game. `take_turn(game, seat)` gives (banked, bust, lost), and `draw_lot(seats)` one of those seats."""

    def __init__(self, game, take_turn, draw_lot):
        self.rules = {name: None if value == "none" else value for name, value in game.rules.items()}
        self.after_turn, self.has_pot = game.after_turn, "pot" in self.rules
        self.take_turn, self.draw_lot = take_turn, draw_lot
        self.seats = range(self.rules["players"])
        written = self.rules["head_start"]
        self.head_start = [int(each) for each in written.split("/")] if written else [0] * len(self.seats)
        self.scores, self.playing = list(self.head_start), [True] * len(self.seats)
        self.paid, self.worst_gaps = [0] * len(self.seats), [0] * len(self.seats)
        self.results, self.leader, self.lead_changes = [], None, 0
        self.round = self.lap = self.pot = 0
        self.over = False

    def play(self):
        self.watch_the_lead(by_a_turn=False)
        rounds = len(self.seats) if self.rules["rounds"] == "players" else self.rules["rounds"]
        while not self.over and self.round < rounds:
            self.collect_antes()
            if not self.over:
                self.play_round()
        return self

    @property
    def still_in(self):
        return [seat for seat in self.seats if self.playing[seat]]

    @property
    def winners(self):
        best = max(self.scores[seat] for seat in self.still_in)
        return [seat for seat in self.still_in if self.scores[seat] == best]

    @property
    def full_pot(self):
        if not self.has_pot:
            return 0
        return self.rules["ante"] * len(self.still_in) if self.rules["pot"] == "auto" else self.rules["pot"]

    @property
    def is_comeback(self):
        winner, *others = self.winners
        return not others and self.worst_gaps[winner] > 0 and self.worst_gaps[winner] >= self.scores[winner] / 3

    def net(self, seat):
        return self.scores[seat] - self.head_start[seat] - self.paid[seat]

    def collect_antes(self):
        if not self.has_pot or self.rules["stakes"] == "seeded":
            return
        purse, ante = self.rules["purse"], self.rules["ante"]
        able = [seat for seat in self.still_in if purse is None or purse + self.net(seat) >= ante]
        if able:
            self.playing = [seat in able for seat in self.seats]
            self.watch_the_lead(by_a_turn=False)
        self.over = len(able) < 2
        if not self.over:
            for seat in able:
                self.paid[seat] += ante

    def opener(self):
        starter = self.rules["starter"] if self.round > 1 else "same"
        if starter == "random":
            return self.draw_lot(self.still_in)
        if starter == "loser":
            return min(self.still_in, key=self.scores.__getitem__)
        return (self.round - 1) % len(self.seats) if starter == "rotate" else 0

    def play_round(self):
        self.round, self.lap, self.pot = self.round + 1, 0, self.full_pot
        opener = self.opener()
        first_lap = sorted(self.still_in, key=lambda seat: (seat - opener) % len(self.seats))
        while self.lap != self.rules["laps"]:
            self.lap += 1
            queue = list(first_lap)
            if self.rules["order"] == "snake" and self.lap % 2 == 0:
                queue.reverse()
            if self.rules["order"] == "leader-first" and self.lap > 1:
                queue.sort(key=lambda seat: -self.scores[seat])
            while queue:
                seat = queue[0]
                queue = self.play_turn(seat, queue[1:])
                emptied = self.has_pot and self.pot == 0
                reached = self.rules["target"] and max(self.scores) >= self.rules["target"]
                if reached and self.rules["last_turn"]:
                    self.play_last_turns(seat, emptied)
                elif reached and (emptied or not queue or not self.rules["equal_turns"]):
                    self.over = True
                if self.over or emptied:
                    return

    def play_last_turns(self, player, emptied):
        queue = sorted(set(self.still_in) - {player}, key=lambda seat: (seat - player) % len(self.seats))
        while queue and not (self.over or emptied):
            queue = self.play_turn(queue[0], queue[1:])
            emptied = self.has_pot and self.pot == 0
        self.over = True

    def sees(self, seat):
        """The fields with which this seat's turn begins, in the games of random_games.py."""
        busts = [result.player for result in self.results if result.bust]
        lead = self.scores[seat] - max(self.scores[rival] for rival in self.still_in if rival != seat)
        kept = {"warned": busts.count(seat) % 2, "heirloom": len(busts) % 2}
        return {"pot": self.pot, "score": self.scores[seat], "lead": lead, "turn_round": self.round, **kept}

    def play_turn(self, seat, queue):
        result = Result(seat, *self.take_turn(self, seat))
        self.results.append(result)
        self.scores[seat] += result.banked
        self.pot = max(0, self.pot - max(0, result.banked))
        if self.after_turn:
            table = Table(tuple(self.scores), self.pot, tuple(queue), False, self.round, self.lap, tuple(self.playing))
            table = self.after_turn(table, result)
            self.scores, self.pot, queue, self.over = list(table.scores), table.pot, list(table.queue), table.over
        self.watch_the_lead(by_a_turn=True)
        refill = self.rules.get("refill")
        if refill == "turn" or (refill == "empty" and self.pot == 0):
            self.pot = max(self.pot, self.full_pot)
        return queue

    def watch_the_lead(self, by_a_turn):
        leader, *others = self.winners
        for seat in self.seats:
            self.worst_gaps[seat] = max(self.worst_gaps[seat], self.scores[leader] - self.scores[seat])
        if not others:
            self.lead_changes += by_a_turn and self.leader not in (None, leader)
            self.leader = leader

    def figures(self):
        """What this one game adds to each metric, but for its draws."""
        winners = self.winners
        figures = {
            ("turns", None): len(self.results),
            ("tie_rate", None): len(winners) > 1,
            ("lead_changes", None): self.lead_changes,
            ("comeback_rate", None): self.is_comeback,
        }
        for seat in self.seats:
            own = [result.banked for result in self.results if result.player == seat]
            figures["win_share", seat + 1] = (seat in winners) / len(winners)
            figures["points", seat + 1] = sum(own)
            figures["net", seat + 1] = self.net(seat)
            figures["shutout_rate", seat + 1] = not any(amount > 0 for amount in own)
            figures["no_turn_rate", seat + 1] = not own
            figures["forfeit_rate", seat + 1] = not self.playing[seat]
        return {key: float(value) for key, value in figures.items()}
