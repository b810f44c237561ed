// Hells on the play page. It restates ../rules.py, and a test holds the two to the same codes.

import { anyOf } from "../../../_play/chance.js";

/** @import { Fall, Random } from "../../../_play/chance.js" */
/** @import { Bot, Move, Row } from "../../../_play/evening.js" */

/**
 * @typedef {object} HellsRules
 * @property {number} length
 * @property {number} layers
 * @property {number} guess_limit
 * @property {boolean} repeats
 * @property {"matched" | "present"} demons
 * @property {"counts" | "places"} feedback
 * @property {number} stake
 */

/** @typedef {number[]} Code  a layer for each place, from 1 */
/** @typedef {"devil" | "demon" | "none"} Mark */

/**
 * A bot knows a code by its rank among them all. A setter has `secrets`. A guesser has the number of answers that it
 * remembers, or else a `tree`: its guess, and its tree after each answer.
 * @typedef {{secrets?: number[], memory?: number, tree?: Tree}} HellsBrain
 * @typedef {{guess: number, after: Record<string, Tree>}} Tree
 */

export const GUESSER = 0;
export const SETTER = 1;

/**
 * What each place of the guess earns: Devils first, then Demons from left to right.
 * @param {HellsRules} rules
 * @param {Code} secret
 * @param {Code} guess
 * @returns {Mark[]}
 */
function marksOf(rules, secret, guess) {
  const unmatched = secret.filter((hidden, place) => hidden !== guess[place]);
  return guess.map((layer, place) => {
    if (layer === secret[place]) return "devil";
    if (rules.demons === "present" && secret.includes(layer)) return "demon";
    if (!unmatched.includes(layer)) return "none";
    unmatched.splice(unmatched.indexOf(layer), 1);
    return "demon";
  });
}

/**
 * What the setter says to a guess. `answer` is written as `show_answer` writes it.
 * @param {HellsRules} rules
 * @param {Code} secret
 * @param {Code} guess
 */
function replyTo(rules, secret, guess) {
  const marks = marksOf(rules, secret, guess);
  const [devils, demons] = ["devil", "demon"].map((kind) => marks.filter((mark) => mark === kind).length);
  return {
    guess,
    marks,
    devils,
    demons,
    answer: rules.feedback === "places" ? marks.join("/") : `${devils},${demons}`,
  };
}

/**
 * Every legal code, ascending.
 * @param {HellsRules} rules
 */
function allCodes(rules) {
  const layers = Array.from({ length: rules.layers }, (_, index) => index + 1);
  /** @type {Code[]} */
  let codes = [[]];
  for (let place = 0; place < rules.length; place++) {
    codes = codes.flatMap((code) =>
      layers.filter((layer) => rules.repeats || !code.includes(layer)).map((layer) => [...code, layer])
    );
  }
  return codes;
}

export class HellsGame {
  /** @type {Code | null} */ secret = null;
  /** @type {ReturnType<typeof replyTo>[]} */ replies = [];
  /** @type {Fall[]} */ fell = [];
  /** @type {Row[]} */ rows = [];

  /**
   * @param {HellsRules} rules
   * @param {string[]} layerNames
   */
  constructor(rules, layerNames) {
    this.rules = rules;
    this.layerNames = layerNames;
  }

  get seat() {
    return this.secret ? GUESSER : SETTER;
  }

  get found() {
    return this.replies.at(-1)?.devils === this.rules.length;
  }

  get over() {
    return this.found || this.replies.length === this.rules.guess_limit;
  }

  get winners() {
    return this.over ? [this.found ? GUESSER : SETTER] : [];
  }

  /** @param {Move} move */
  apply({ code = [] }) {
    if (!this.secret) {
      this.secret = code;
      return;
    }
    const reply = replyTo(this.rules, this.secret, code);
    this.replies.push(reply);
    const [secret, guess] = [this.secret, code].map((each) => each.join(this.rules.layers > 9 ? "+" : ""));
    const answer = this.rules.feedback === "places" ? reply.answer : "";
    const cells = { secret, guess, devils: reply.devils, demons: reply.demons, answer };
    this.rows.push({ seat: GUESSER, cells, rival: ["setter", SETTER] });
  }

  /**
   * @param {Bot} bot
   * @param {Random} random
   */
  botMove(bot, random) {
    const { secrets, memory = 0, tree } = /** @type {HellsBrain} */ (bot.brain);
    const codes = allCodes(this.rules);
    if (secrets) return { code: codes[anyOf(secrets, random)] };
    if (tree) {
      return { code: codes[this.replies.reduce((node, { answer }) => node.after[answer], tree).guess] };
    }
    const remembered = this.replies.slice(Math.max(0, this.replies.length - memory));
    /** @param {Code} code */
    const fits = (code) => remembered.every(({ guess, answer }) => replyTo(this.rules, code, guess).answer === answer);
    return { code: anyOf(codes.filter(fits), random) };
  }
}
