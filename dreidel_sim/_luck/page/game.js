// A push-your-luck game on the play page. It knows no turn's rules: it walks the graphs that turns.py wrote out,
// and its bots follow the plans that bots.py wrote out.

import { pickBy, seeded, throwDie } from "../../_play/chance.js";
import { Table } from "./table.js";

/** @import { Die, Fall, Random } from "../../_play/chance.js" */
/** @import { Bot, Move, Row } from "../../_play/evening.js" */
/** @import { Ending, TableRules } from "./table.js" */

/**
 * The draws of one call. `next` has each way for the die to fall, by the numbers of its faces. That leads to another
 * draw, or to a place in the position's `offers`.
 * @typedef {{die: number, next: Record<string, Draw | number>}} Draw
 */

/** @typedef {{winnings: number, pot: number, fields: string[], draw: number, offers: number[]}} Position */

/**
 * What a call leaves the player. Its options are the endings, and then the ways on.
 * @typedef {object} Offer
 * @property {number[]} endings
 * @property {number[]} waysOn
 * @property {number | null} most  the winnings that a ceiling or a floor is held against
 * @property {number} [choice]  its number in a plan, if it has several options
 * @property {number[]} [picks]  each option's place in the list that the function returned
 */

/** @typedef {{positions: Position[], offers: Offer[], endings: Ending[]}} Turn  position 0 opens it */

/**
 * Something that depends on the table. `values` is keyed by the readings that `reads` names.
 * @template Value
 * @typedef {{reads: string[], values: Record<string, Value>}} Lookup
 */

/**
 * A plan has a number for each choice: an option, or else −1, −2 and so on for one of the `mixes`. With winnings below
 * `floor`, a bot follows the plan `onward`.
 * @typedef {{plan: number, floor?: number, onward?: number}} Play
 */

/**
 * Each play comes with the least lead at which it holds, or null if the bot does not read the lead. Later laps count as
 * `lastLap`, unless that is 0.
 * @typedef {Lookup<[number | null, Play][]> & {lastLap: number}} LuckBrain
 */

/**
 * @typedef {object} Shared
 * @property {{draw: string, draws: string}} words
 * @property {Die[]} dice
 * @property {Draw[]} draws
 * @property {Turn[]} turns
 * @property {number[][]} plans
 * @property {number[][]} mixes  the chances of a choice's options
 */

/**
 * @typedef {object} LuckRules
 * @property {TableRules} table
 * @property {Lookup<number>} turns
 * @property {[string, number][]} fields  the designer's own: each one's label, and its number of dots if it has any
 * @property {Record<number, string>} playerKept  in words
 * @property {Record<number, string>} tableKept
 */

/**
 * @param {Table} table
 * @param {string[]} reads
 * @param {number} lastLap
 */
function keyOf(table, reads, lastLap = 0) {
  const { seat, scores, queue, playerKept } = table;
  let { lap } = table;
  while (lastLap && lap > lastLap) lap -= table.rules.order === "snake" ? 2 : 1;
  /** @type {Record<string, number | boolean | (number | boolean)[]>} */
  const readings = {
    pot: table.pot,
    score: scores[seat],
    lead: table.lead,
    round: table.round,
    lap,
    player_kept: playerKept[seat],
    table_kept: table.tableKept,
    waiting: queue.length,
    closing: table.closing,
    seat,
    // Only best-win reads the rest.
    opener: table.opener,
    left: table.closing ? queue.length : 0,
    queue,
    scores,
    gaps: scores.map((score) => score - Math.min(...scores)),
    playing: table.playing,
    all_kept: playerKept,
  };
  return reads.flatMap((name) => readings[name]).map(Number).join();
}

export class LuckGame {
  /** @type {Fall[]} */ fell = [];
  thrower = 0;
  heldAtThrow = 0;
  /** @type {Row[]} */ rows = [];
  /** @type {string | undefined} */ halted;
  /** @type {Offer | null} what the player must choose from */ offer = null;
  /** @type {{seat: number, ending: Ending, held: number, chosen: boolean, round: number} | null} until the next move */
  ended = null;

  /** @type {string[][]} the faces of this turn, call by call */ #calls = [];
  /** @type {number[]} */ #picks = [];
  #inCall = false;

  /**
   * @param {LuckRules} rules
   * @param {Shared} shared
   * @param {number} seed
   */
  constructor(rules, shared, seed) {
    this.rules = rules;
    this.shared = shared;
    this.table = new Table(rules.table, seeded(seed));
    this.turn = this.#turnNow();
    this.position = this.turn.positions[0];
    this.draw = shared.draws[this.position.draw];
    this.#moveTo(0);
  }

  get seat() {
    return this.table.seat;
  }

  get over() {
    return this.table.over;
  }

  get winners() {
    return this.table.winners;
  }

  /** What is to be thrown next. */
  get die() {
    return this.shared.dice[this.draw.die];
  }

  /** @param {Position} position */
  firstDie(position) {
    return this.shared.dice[this.shared.draws[position.draw].die];
  }

  #turnNow() {
    const { reads, values } = this.rules.turns;
    return this.shared.turns[values[keyOf(this.table, reads)]];
  }

  /** @param {number} position */
  #moveTo(position) {
    this.position = this.turn.positions[position];
    this.draw = this.shared.draws[this.position.draw];
    // A choice that comes before any dice is put at once.
    const offer = this.die.count ? null : this.#offerAt(this.draw.next[""]);
    if (offer && this.#isOpen(offer)) this.offer = offer;
  }

  /** @param {Draw | number} outcome */
  #offerAt(outcome) {
    return typeof outcome === "number" ? this.turn.offers[this.position.offers[outcome]] : null;
  }

  /** @param {Offer} offer */
  #isOpen({ choice, most }) {
    return choice !== undefined && (most === null || most < this.table.ceiling);
  }

  /** @param {Move} move  an option, what fell, or the one and then the other */
  apply({ option, faces }) {
    this.ended = null;
    if (this.offer && option !== undefined) this.#take(this.offer, option, true);
    if (faces) this.#fall(faces);
  }

  /** @param {number[]} faces */
  #fall(faces) {
    const { die } = this;
    const sorted = faces.toSorted((one, other) => one - other);
    if (!this.#inCall) this.#calls.push([]);
    this.#calls[this.#calls.length - 1].push(...sorted.map((face) => die.faces[face]));
    this.fell = [...(this.#inCall ? this.fell : []), { die, faces: sorted }];
    [this.thrower, this.heldAtThrow] = [this.seat, this.position.winnings];

    const outcome = this.draw.next[sorted.join()];
    const offer = this.#offerAt(outcome);
    this.#inCall = !offer;
    if (!offer) this.draw = /** @type {Draw} */ (outcome);
    else if (this.#isOpen(offer)) this.offer = offer;
    else this.#take(offer, 0, false);
  }

  /**
   * @param {Offer} offer
   * @param {number} option
   * @param {boolean} chosen  by the player, and not by the rules
   */
  #take({ endings, waysOn, picks }, option, chosen) {
    this.offer = null;
    if (picks) this.#picks.push(picks[option]);
    if (option < endings.length) this.#endTurn(this.turn.endings[endings[option]], chosen);
    else this.#moveTo(waysOn[option - endings.length]);
  }

  /**
   * @param {Ending} ending
   * @param {boolean} chosen
   */
  #endTurn(ending, chosen) {
    const { seat, round } = this.table;
    const calls = this.#calls.filter((faces) => faces.length);
    const between = calls.some((faces) => faces.length > 1) ? " | " : " ";
    const cells = {
      [this.shared.words.draws]: calls.map((faces) => faces.map((face) => face.replace(/\s/g, "")).join(" ")).join(
        between,
      ),
      picks: this.#picks.join(" "),
      banked: ending.bust ? `bust ${ending.banked || ""}`.trim() : ending.banked,
    };
    this.rows.push({ seat, cells });
    this.ended = { seat, ending, held: this.position.winnings, chosen, round };
    [this.#calls, this.#picks] = [[], []];

    this.table.endTurn(ending);
    if (this.over) return;
    const turn = this.#turnNow();
    if (!turn) {
      this.halted = "This game has run far longer, or its scores far lower, than the page was made for.";
      return;
    }
    this.turn = turn;
    this.#moveTo(0);
  }

  /**
   * The chance that a bot takes each option of the offer.
   * @param {Bot} bot
   * @param {Offer} offer
   */
  chancesOf(bot, { endings, waysOn, most, choice = 0 }) {
    const { reads, values, lastLap } = /** @type {LuckBrain} */ (bot.brain);
    const plays = values[keyOf(this.table, reads, lastLap)];
    const play = plays?.findLast(([least]) => least === null || least <= this.table.lead)?.[1];
    if (!play) return null;
    const isBelowFloor = most !== null && most < (play.floor ?? -Infinity);
    const step = this.shared.plans[isBelowFloor ? play.onward ?? play.plan : play.plan][choice];
    return step < 0
      ? this.shared.mixes[-step - 1]
      : [...endings, ...waysOn].map((_, option) => Number(option === step));
  }

  /**
   * @param {Bot} bot
   * @param {Random} random
   * @returns {Move | null}
   */
  botMove(bot, random) {
    if (!this.offer) return { faces: throwDie(this.die, random) };
    const chances = this.chancesOf(bot, this.offer);
    return chances && this.withThrow(pickBy(chances, random), random);
  }

  /**
   * An option of the offer, with the throw that it leads to.
   * @param {number} option
   * @param {Random} random
   * @returns {Move}
   */
  withThrow(option, random) {
    const { endings, waysOn } = /** @type {Offer} */ (this.offer);
    const die = option < endings.length ? null : this.firstDie(this.turn.positions[waysOn[option - endings.length]]);
    return die?.count ? { option, faces: throwDie(die, random) } : { option };
  }
}
