// Trips and Traps on the play page. It restates ../rules.py, and a test holds the two to the same rolls.

import { throwDie } from "../../../_play/chance.js";

/** @import { Fall, Random } from "../../../_play/chance.js" */
/** @import { Bot, Move, Row } from "../../../_play/evening.js" */

/**
 * @typedef {object} TrapsRules
 * @property {number} players
 * @property {number} markers
 * @property {number} die
 * @property {boolean} refund
 * @property {"safe" | "trapped"} on_trap
 * @property {"survivor" | "trap-holder" | "lowest-trip"} winner
 */

/** @typedef {"trip" | "trap" | "trapped" | "nothing"} Effect */

export class TrapsGame {
  seat = 0;
  /** @type {number | null} */ trip = null;
  /** @type {number | null} */ trap = null;
  /** @type {number | null} */ holder = null;
  /** @type {number | null} */ tripper = null;
  /** @type {{seat: number, roll: number, effect: Effect, refunded: boolean} | null} */ last = null;
  /** @type {Fall[]} */ fell = [];
  /** @type {Row[]} */ rows = [];

  /** @param {TrapsRules} rules */
  constructor(rules) {
    this.rules = rules;
    this.markers = Array.from({ length: rules.players }, () => rules.markers);
    const faces = Array.from({ length: rules.die }, (_, index) => `${index + 1}`);
    this.die = { faces, chances: faces.map(() => 1 / rules.die), count: 1 };
  }

  get over() {
    return this.markers.filter(Boolean).length === 1;
  }

  get winners() {
    if (!this.over) return [];
    const survivor = this.markers.findIndex(Boolean);
    if (this.rules.winner === "lowest-trip") return [this.tripper ?? survivor];
    return this.rules.winner === "trap-holder" && this.holder !== survivor ? [] : [survivor];
  }

  /**
   * @param {number} roll
   * @returns {Effect}
   */
  effectOf(roll) {
    if (this.trip === null || roll < this.trip) return "trip";
    if (roll === this.trip) return "nothing";
    if (this.trap === null || roll < this.trap) return "trap";
    if (roll === this.trap && this.rules.on_trap === "safe") return "nothing";
    return "trapped";
  }

  /** @param {Move} move */
  apply({ faces = [] }) {
    const { seat, holder, markers, rules } = this;
    const roll = faces[0] + 1;
    const effect = this.effectOf(roll);
    let refunded = false;
    if (effect === "trip") [this.trip, this.tripper] = [roll, seat];
    if (effect === "trap") [this.trap, this.holder] = [roll, seat];
    if (effect === "trapped") {
      markers[seat] -= 1;
      if (rules.refund && holder !== null && holder !== seat && markers[holder] === 1 && rules.markers > 1) {
        markers[holder] = 2;
        refunded = true;
      }
    }
    do this.seat = (this.seat + 1) % rules.players; while (!markers[this.seat]);
    this.last = { seat, roll, effect, refunded };
    this.fell = [{ die: this.die, faces }];
    this.rows.push({ seat, cells: { roll } });
  }

  /**
   * @param {Bot} _bot
   * @param {Random} random
   */
  botMove(_bot, random) {
    return { faces: throwDie(this.die, random) };
  }
}
