// The rules of the table on the play page. It restates ../table/rules.py, and a test holds the two to the same draws.

import { anyOf } from "../../_play/chance.js";

/** @import { Random } from "../../_play/chance.js" */

/**
 * The table's options. A 0 stands for none, and for a pot of `auto`.
 * @typedef {object} TableRules
 * @property {number} players
 * @property {boolean} has_pot
 * @property {number} ante
 * @property {number} fee  what each player pays for a round
 * @property {number} purse
 * @property {number} pot
 * @property {"never" | "empty" | "turn"} refill
 * @property {number} laps
 * @property {number} rounds
 * @property {"same" | "rotate" | "random" | "loser"} starter
 * @property {"around" | "snake" | "leader-first"} order
 * @property {number} target
 * @property {boolean} equal_turns
 * @property {boolean} last_turn
 * @property {number[]} head_start
 */

/** @typedef {{banked: number, bust: boolean, player_kept: number, table_kept: number}} Ending */

export class Table {
  pot = 0;
  round = 0;
  lap = 0;
  opener = 0;
  seat = 0;
  /** @type {number[]} who has yet to play in this lap, the next first */
  queue = [];
  closing = false;
  over = false;
  tableKept = 0;

  /**
   * @param {TableRules} rules
   * @param {Random} lots  for the opener of a round
   */
  constructor(rules, lots) {
    this.rules = rules;
    this.lots = lots;
    this.scores = [...rules.head_start];
    this.playing = this.scores.map(() => true);
    this.playerKept = this.scores.map(() => 0);
    this.#openRound();
  }

  /**
   * The seats still in, in order around the table.
   * @param {number} first
   */
  #seatsIn(first = 0) {
    return this.scores.map((_, step) => (first + step) % this.rules.players).filter((seat) => this.playing[seat]);
  }

  get #fullPot() {
    return this.rules.pot || this.rules.ante * this.#seatsIn().length;
  }

  /** The score of the player whose turn it is, less that of the best rival still in. */
  get lead() {
    const rivals = this.#seatsIn().filter((seat) => seat !== this.seat);
    return this.scores[this.seat] - Math.max(...rivals.map((seat) => this.scores[seat]));
  }

  /** The winnings that the player banks without being asked, since they reach the target. */
  get ceiling() {
    const { target, equal_turns, last_turn } = this.rules;
    return target && !equal_turns && !last_turn ? target - this.scores[this.seat] : Infinity;
  }

  get winners() {
    const best = Math.max(...this.#seatsIn().map((seat) => this.scores[seat]));
    return this.over ? this.#seatsIn().filter((seat) => this.scores[seat] === best) : [];
  }

  #passToNext() {
    [this.seat, ...this.queue] = this.queue;
  }

  #beginLap() {
    const { order } = this.rules;
    this.queue = this.#seatsIn(this.opener);
    if (order === "snake" && this.lap % 2 === 0) this.queue.reverse();
    if (order === "leader-first" && this.lap > 1) {
      this.queue.sort((one, other) => this.scores[other] - this.scores[one]);
    }
    this.#passToNext();
  }

  /** Whoever cannot pay forfeits, and a last one left wins at once. If nobody can pay, the scores decide. */
  #collectAntes() {
    const { purse, head_start, fee, ante } = this.rules;
    const able = this.#seatsIn().filter((seat) =>
      purse + this.scores[seat] - head_start[seat] - fee * this.round >= ante
    );
    this.over = able.length < 2;
    if (able.length) this.playing = this.playing.map((_, seat) => able.includes(seat));
  }

  #nextOpener() {
    const { starter, players } = this.rules;
    if (starter === "same" || this.round === 1) return 0;
    if (starter === "rotate") return (this.round - 1) % players;
    if (starter === "random") return anyOf(this.#seatsIn(), this.lots);
    return this.#seatsIn().reduce((lowest, seat) => this.scores[seat] < this.scores[lowest] ? seat : lowest);
  }

  #openRound() {
    if (this.rules.purse) this.#collectAntes();
    if (this.over) return;
    this.round += 1;
    this.lap = 1;
    this.pot = this.rules.has_pot ? this.#fullPot : 0;
    this.opener = this.#nextOpener();
    this.#beginLap();
  }

  /**
   * What a turn leaves behind, and all that follows it: the refill, the endings, and the next player.
   * @param {Ending} ending
   */
  endTurn(ending) {
    const { rules } = this;
    this.scores[this.seat] += ending.banked;
    this.pot = Math.max(0, this.pot - Math.max(0, ending.banked));
    this.playerKept[this.seat] = ending.player_kept;
    this.tableKept = ending.table_kept;

    const refills = rules.refill === "turn" || (rules.refill === "empty" && this.pot === 0);
    if (rules.has_pot && refills) this.pot = Math.max(this.pot, this.#fullPot);
    const reached = rules.target > 0 && Math.max(...this.scores) >= rules.target;
    if (rules.last_turn && reached && !this.closing) {
      this.closing = true;
      this.queue = this.#seatsIn(this.seat).slice(1);
    }

    const lapEnds = this.queue.length === 0;
    const roundEnds = (rules.has_pot && this.pot === 0) || (lapEnds && this.lap === rules.laps);
    if (this.closing) this.over = lapEnds || roundEnds;
    else if (roundEnds && this.round === rules.rounds) this.over = true;
    else this.over = reached && (lapEnds || roundEnds || !rules.equal_turns);

    if (this.over) return;
    if (roundEnds) return this.#openRound();
    if (!lapEnds) return this.#passToNext();
    this.lap += 1;
    this.#beginLap();
  }
}
