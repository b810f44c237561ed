"""Every command and its flags. Nothing slow is imported here, so that --help answers at once."""

import argparse
import re
from typing import Any, NoReturn

from .._core.settings import DEFAULT_PACE
from .._games import BUILT_IN, DEFAULT_REPORT
from .._output.errors import InputError, unknown
from .._output.words import capital
from .._version import VERSION

Commands = Any  # argparse does not name the type of its subparsers

GAMES = f"{', '.join(BUILT_IN)}, a variant as FILE.toml, or your own as FILE.py:NAME"


class Parser(argparse.ArgumentParser):
    """Raises one short message where argparse would print its usage."""

    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{capital(message)}. See {self.prog} --help.")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            raise unknown(action.dest, value, action.choices)

    def add_repeatable(self, flag: str, metavar: str, help: str) -> None:
        """A flag whose values are gathered in a list."""
        self.add_argument(flag, action="append", default=[], metavar=metavar, help=help)

    def take_leftovers(self, arguments: argparse.Namespace, leftovers: list[str]) -> None:
        """Let a list of positional words go on after a flag, which argparse does not, and refuse the rest.

        A command whose flags depend on the game asks for them all, by a default for `leftovers`.
        """
        if "leftovers" in arguments:
            arguments.leftovers = leftovers
            return
        for word in leftovers:
            if word.startswith("-"):
                raise unknown(f"flag of {self.prog}", word.partition("=")[0], self._option_string_actions)
        lists = [action.dest for action in self._actions if action.nargs == "*" and not action.option_strings]
        if leftovers and lists:
            setattr(arguments, lists[0], [*getattr(arguments, lists[0]), *leftovers])
        elif leftovers:
            self.error(f"unexpected '{leftovers[0]}': rules go after --rule, and strategies after --strategy")


def build_parser() -> Parser:
    parser = Parser(
        prog="dreidel-sim",
        description="Balance analysis for Dreidel-to-Go, Trips and Traps, Hells and your own games.",
        epilog="Start with 'dreidel-sim report', or 'dreidel-sim rules' to see what can be changed.",
    )
    parser.add_argument("--version", action="version", version=f"dreidel-sim {VERSION}")
    parser.set_defaults(handler=None, parser=parser)
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    _add_report(commands)
    _add_simulate_and_solve(commands)
    _add_replay(commands)
    _add_rules_command(commands)
    _add_advise(commands)
    _add_studies(commands)
    _add_play(commands)
    _add_playtest(commands)
    _add_new(commands)
    return parser


def _add_command(commands: Commands, name: str, module: str, help: str) -> Parser:
    """A command. Its handler is the function of the same name in `module`, and returns what to print."""
    parser: Parser = commands.add_parser(name, help=help, description=f"{capital(help)}.")
    parser.set_defaults(handler=(module, name), parser=parser)
    return parser


# The commands


def _add_report(commands: Commands) -> None:
    parser = _add_command(commands, "report", "report", "write the balance report, or a handout for a playtest")
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"{GAMES} (default: {' '.join(DEFAULT_REPORT)})")
    _add_rules(parser)
    _add_strategies(parser, "how the table plays, seat by seat; like --rule, it needs a single GAME")
    _add_sampling(parser)
    parser.add_argument("--against", metavar="GAME", help="write a playtest handout on what changed from this game")
    parser.add_argument("--pace", metavar="SECONDS", help=f"how long a spin or roll takes (default: {DEFAULT_PACE:g})")
    parser.add_argument("--out", metavar="DIR", help="default: results/report, or results/handout")


def _add_simulate_and_solve(commands: Commands) -> None:
    for name, help in (
        ("simulate", "estimate a game's metrics by playing it many times"),
        ("solve", "work a game's metrics out exactly (it takes simulate's flags, and draws nothing)"),
    ):
        parser = _add_command(commands, name, "single", help)
        _add_game(parser)
        _add_strategies(parser)
        _add_sampling(parser)
        parser.add_repeatable(
            "--precision",
            "METRIC=MARGIN",
            "run until the 95%% interval is ± this; -n is then the cap (default: at most a billion)",
        )
        _add_metrics(parser)
        _add_format(parser)
        _add_out(parser)


def _add_replay(commands: Commands) -> None:
    parser = _add_command(commands, "replay", "single", "tell one game move by move")
    _add_game(parser)
    _add_strategies(parser)
    parser.add_argument("--draws", help='spins "GHN SNG", rolls "22 20 56", or a secret and guesses "1234 1122"')
    _add_seed(parser)
    _add_format(parser)


def _add_rules_command(commands: Commands) -> None:
    parser = _add_command(commands, "rules", "rules", "explain a game's options, strategies and metrics")
    parser.add_argument("game", metavar="GAME", nargs="?", help=f"{GAMES} (default: all that are built in)")
    _add_rules(parser)
    parser.add_argument("--card", action="store_true", help="the rules in sentences to play from, with changes marked")
    _add_format(parser)


def _add_advise(commands: Commands) -> None:
    parser = _add_command(commands, "advise", "advise", "say what to do next, in any game that has choices")
    parser.usage = "%(prog)s GAME [GUESS=ANSWER ...] [--FIELD VALUE ...] [flags]"
    parser.set_defaults(leftovers=[])
    parser._negative_number_matcher = re.compile(r"-\d")  # or argparse takes the -5/3 of --scores for a flag
    _add_game(parser)
    _add_strategies(
        parser, "with --scores, how the seats play on (default: best-win); in Hells, the guesser (default: entropy)"
    )
    _add_format(parser)
    position = parser.add_argument_group(
        "a push-your-luck game",
        "With no position, the whole stop card. Any field of the game's turn is a flag, as --winnings is.",
    )
    position.add_argument("--winnings", help="won so far this turn")
    position.add_argument("--aside", help="in the dreidel's aside pile (default: 0)")
    position.add_argument("--pot", help="left in the pot now; alone, the stop card up to this pot")
    position.add_argument("--scores", help="everyone's score, seat by seat, as 3/0/5: advises on winning")
    position.add_argument("--seat", help="whose turn it is, among --scores (default: the first)")
    position.add_argument("--round", help="with --scores, the round being played (default: 1)")
    position.add_argument("--lap", help="with --scores, the lap being played (default: 1)")
    position.add_argument("--opener", help="with --scores, the seat that opened this round, if the rules leave it open")
    position.add_argument("--waiting", help="with --scores, the seats yet to play in this lap, as 3/1 or none")
    position.add_argument(
        "--start-pot", help="the pot as the turn began, if the position does not tell; a kept field has such a flag too"
    )
    position.add_argument("--draws", help='what fell, as "1 1 5 2 3 4", after the position given: advises on the picks')
    guesses = parser.add_argument_group(
        "Hells", "Give each guess so far, as 1123=1,0 (Devils,Demons) or by place as 1123=devil/none/demon/none."
    )
    guesses.add_argument("--seed", help="for a guesser that draws lots (default: drawn, and shown)")


def _add_studies(commands: Commands) -> None:
    parser = _add_study(commands, "sweep", "measure every combination of rules and strategies")
    _add_across(parser, "more alternatives, which the plot runs along")

    parser = _add_study(commands, "compare", "see what a change of rules or a second game does, and whether it is real")
    parser.add_argument("others", nargs="*", metavar="GAME", help="a second game, to set beside the first")
    parser.add_repeatable(
        "--against", "NAME=VALUE", "the change; repeatable (default: flip each rule that the text leaves open, in turn)"
    )
    _add_across(parser, "compare at each of these values")

    _add_study(commands, "tournament", "rank strategies over every seating", "an entrant; repeatable")

    parser = _add_study(commands, "tune", "find the rules that meet some requirements, or come nearest to targets")
    parser.description = f"{parser.description} With no --rule alternatives, it searches the game's table options."
    parser.add_repeatable("--require", "BOUND", 'as "seat_gap<=0.03", "win_share>=0.2" or minutes=10..15; repeatable')
    parser.add_repeatable("--target", "METRIC=VALUE", "as seat_gap=0 or win_share:1=0.25; repeatable")
    _add_across(parser, "not yours to choose: a rule set is judged by its worst value")
    parser.add_repeatable("--vary", "NAME", "a rule that may differ between the values of --across; repeatable")
    parser.add_argument("--top", default=5, help="how many rule sets to rank (default: 5)")
    parser.add_argument("--save", metavar="FILE.toml", help="write the best as a variant file, if it meets everything")

    parser = _add_command(commands, "run", "studies", "run an experiment file, and check what it expects")
    parser.add_argument("file", metavar="FILE.toml", help="the flags below override its settings")
    _add_study_settings(parser)


def _add_study(commands: Commands, name: str, help: str, strategy_help: str | None = None) -> Parser:
    parser = _add_command(commands, name, "studies", help)
    parser.epilog = "a,b,c and 1..12 list alternatives, also within a part: --rule head_start=0/0..4/0..6."
    _add_game(parser)
    _add_strategies(parser, strategy_help)
    _add_study_settings(parser)
    return parser


def _add_across(parser: Parser, help: str) -> None:
    parser.add_repeatable("--across", "NAME=VALUES", f"{help}, as players=2..6 or strategies=A,B; repeatable")


def _add_study_settings(parser: Parser) -> None:
    _add_metrics(parser)
    _add_sampling(parser)
    parser.add_argument(
        "--method",
        choices=("auto", "exact", "simulated"),
        help="default: auto, which solves a cell where that is cheap",
    )
    parser.add_argument(
        "--precision",
        action="append",
        metavar="METRIC=MARGIN",
        help="simulate each cell until the 95%% interval is ± this; -n is then the cap",
    )
    _add_format(parser)
    _add_out(parser, "write CSV and PNG files to this folder, and save cells there so that a broken run resumes")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="measure the cells on this Dask cluster")


def _add_play(commands: Commands) -> None:
    parser = _add_command(commands, "play", "play", "write one page on which playtesters play, and log their games")
    _add_game(parser)
    _add_strategies(parser, "a bot that can take a seat; repeatable (default: a few plain ones)")
    parser.add_argument(
        "--against", metavar="GAME", help="the page's handout says what changed from this (default: a variant's game)"
    )
    parser.add_argument("--out", metavar="FILE.html", help="default: the game's name, as dreidel.html")


def _add_playtest(commands: Commands) -> None:
    parser = _add_command(commands, "playtest", "playtest", "check and review the logs of real games, or test a die")
    parser.add_argument("game", metavar="GAME", help=f"{GAMES}; or spins or dice, for a tally of faces")
    parser.add_argument("logs", nargs="*", metavar="FILE", help="logs or score sheets: CSV, TSV or xlsx")
    _add_rules(parser)
    _add_strategies(parser, "what the model plays, seat by seat (default: what best fits the players)")
    parser.add_argument(
        "--template", action="store_true", help="write an empty log to FILE, or print it if there is no FILE"
    )
    parser.add_argument("--sheet", help="which sheet of a workbook, if several hold a log")
    parser.add_argument("--encoding", help="of a text file, as cp1255 (default: told from the file)")
    parser.add_argument("--seed", help="of the model's games (default: 1)")
    _add_format(parser)
    _add_out(parser, "also write a page, with its CSV and PNG files, to this folder")
    parser.add_argument(
        "--overwrite", action="store_true", help=argparse.SUPPRESS
    )  # no file is lost with or without it


def _add_new(commands: Commands) -> None:
    parser = _add_command(commands, "new", "new", "start a push-your-luck game of your own, as a working file to edit")
    parser.add_argument("file", metavar="FILE.py", help="it is never overwritten")
    parser.add_argument(
        "--from", dest="template", choices=("dreidel", "pig"), default="dreidel", help="default: dreidel"
    )


# The flags that several commands share


def _add_game(parser: Parser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAMES)
    _add_rules(parser)


def _add_rules(parser: Parser) -> None:
    parser.add_repeatable("--rule", "NAME=VALUE", "set a rule; repeatable")


def _add_strategies(parser: Parser, help: str | None = None) -> None:
    parser.add_repeatable("--strategy", "STRATEGY", help or "seat by seat; the last one fills the seats that are left")


def _add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", help="makes the run repeatable (default: drawn, and shown)")


def _add_sampling(parser: Parser) -> None:
    parser.add_argument("-n", metavar="TRIALS", help="games to simulate, as 10000000, 1e7 or 10M")
    _add_seed(parser)
    parser.add_argument("--threads", help="default: all cores; the results do not depend on it")


def _add_metrics(parser: Parser) -> None:
    parser.add_argument(
        "--metric",
        action="append",
        dest="metrics",
        metavar="METRIC",
        help="show only this; repeatable. It may be minutes, or a percentile such as spins_median or minutes_p90",
    )
    parser.add_argument("--pace", metavar="SECONDS", help=f"how long a spin or roll takes (default: {DEFAULT_PACE})")


def _add_format(parser: Parser) -> None:
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table", help="default: table")


def _add_out(parser: Parser, help: str = "also write CSV and PNG files to this folder") -> None:
    parser.add_argument("--out", metavar="DIR", help=help)
