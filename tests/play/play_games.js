// Plays random games by the page's rules, for test_page_rules.py to follow. It reads a list of jobs, and prints for
// each the games move by move, and their log.

import { anyOf, seeded, throwDie } from "../../dreidel_sim/_play/chance.js";
import { logOf, newPlayed } from "../../dreidel_sim/_play/evening.js";
import { HellsGame } from "../../dreidel_sim/_games/hells/page/game.js";
import { TrapsGame } from "../../dreidel_sim/_games/traps/page/game.js";
import { LuckGame } from "../../dreidel_sim/_luck/page/game.js";

/** @import { Random } from "../../dreidel_sim/_play/chance.js" */
/** @import { Bot, Box, Game, GameClass, Move, Played, Seating } from "../../dreidel_sim/_play/evening.js" */

const CLASSES = { luck: LuckGame, traps: TrapsGame, hells: HellsGame };
const NAMES = ["Ann", "=1+1", "דנה", 'Bo "B", Jr; 2nd', "007", "May 4", "'Arry", "<b>Di</b>", "TRUE", "Total"];
const NOTES = '=HYPERLINK("x")\nToo long, "really"';

/**
 * A person who takes any option, or calls any code.
 * @param {Game} game
 * @param {Random} random
 * @returns {Move}
 */
function anyMove(game, random) {
  if (game instanceof HellsGame) return game.botMove({ label: "", about: "", seat: null, brain: {} }, random);
  if (game instanceof LuckGame && game.offer) {
    return { option: Math.floor(random() * (game.offer.endings.length + game.offer.waysOn.length)) };
  }
  return { faces: throwDie(/** @type {TrapsGame | LuckGame} */ (game).die, random) };
}

/**
 * @param {Game} game
 * @param {Bot[]} bots
 */
function snapshot(game, bots) {
  const { seat, over, winners, halted } = game;
  const all = { seat, over, winners, halted };
  if (game instanceof TrapsGame) return { ...all, markers: [...game.markers], trip: game.trip, trap: game.trap };
  if (game instanceof HellsGame) return { ...all, answer: game.replies.at(-1)?.answer };
  const { table, offer, position } = /** @type {LuckGame} */ (game);
  const chances = offer && bots.map((bot) => /** @type {LuckGame} */ (game).chancesOf(bot, offer));
  const { scores, playing, pot, round, lap } = structuredClone({ ...table, lots: null });
  return { ...all, scores, playing, pot, round, lap, winnings: position.winnings, chances };
}

/**
 * @param {Box} box
 * @param {GameClass} Class
 * @param {Seating} seating
 * @param {Random} random
 */
function playOne(box, Class, { players, rules, bots }, random) {
  const first = Math.floor(random() * NAMES.length);
  const seats = Array.from({ length: players }, (_, seat) => {
    const bot = random() < 0.5 ? anyOf(bots.filter((each) => (each.seat ?? seat) === seat), random) : undefined;
    return { name: NAMES[(first + seat) % NAMES.length], bot: bot?.label ?? "" };
  });
  /** @type {Played} */
  const played = { ...newPlayed(seats), seed: random(), fun: seats.map(({ bot }) => bot ? null : 4), notes: NOTES };
  const game = new Class(/** @type {never} */ (rules), /** @type {never} */ (box.shared), played.seed);
  const steps = [];
  while (!game.over && !game.halted) {
    const bot = bots.find(({ label }) => label === seats[game.seat].bot);
    const whole = (bot ? game.botMove(bot, random) : anyMove(game, random)) ?? {};
    played.actions.push({ move: whole, by: bot ? "bot" : "screen", seconds: 2, time: "2030-01-01 19:00:00" });
    // An option and the throw that follows it are told apart, so that the state between them can be checked.
    for (const [kind, value] of Object.entries(whole)) {
      const before = snapshot(game, bots);
      const faces = kind === "faces" && whole.faces?.map((face) => /** @type {LuckGame} */ (game).die.faces[face]);
      game.apply({ [kind]: value });
      steps.push({ ...before, [kind]: faces || value });
    }
  }
  return { played, told: { seats, steps, end: snapshot(game, bots) } };
}

/** @type {{kind: keyof typeof CLASSES, box: Box, sizes: number[], seed: number}[]} */
const jobs = await new Response(Deno.stdin.readable).json();
const results = jobs.map(({ kind, box, sizes, seed }) => {
  const random = seeded(seed);
  const seatings = sizes.map((size) => box.seatings.filter(({ players }) => players === size)[0]);
  const games = seatings.map((seating) => playOne(box, CLASSES[kind], seating, random));
  return { games: games.map(({ told }) => told), log: logOf(box, CLASSES[kind], games.map(({ played }) => played)) };
});
console.log(JSON.stringify(results));
