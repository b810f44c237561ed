// How Hells looks on the play page. The page gives the setter's answers, so the secret stays hidden until the end.

import { start } from "../../../_play/app.js";
import { eraser, readyWhen } from "../../../_play/dice.js";
import { button, h, many } from "../../../_play/dom.js";
import { GUESSER, HellsGame } from "./game.js";

/** @import { View } from "../../../_play/app.js" */
/** @import { Code, Mark } from "./game.js" */

const SIGNS = { devil: "●", demon: "○", none: "–" };

/** @param {number | undefined} layer */
function peg(layer) {
  return h("b.peg", { "data-layer": layer, style: `--layer: ${layer ?? 0}` }, layer);
}

/**
 * A code, with empty places where it is not whole.
 * @param {HellsGame} game
 * @param {Code} code
 * @param {Mark[]} marks  to show under the places
 */
function pegs(game, code, marks = []) {
  const places = Array.from({ length: game.rules.length }, (_, place) => {
    return h("span", {}, peg(code[place]), marks[place] && h(`i.${marks[place]}`, {}, SIGNS[marks[place]]));
  });
  const label = code.map((layer, place) => `${layer} ${marks[place] ?? ""}`.trim()).join(", ");
  return h("span.code", { role: "img", "aria-label": label || "empty" }, places);
}

/** @param {{devils: number, demons: number}} reply */
function totals({ devils, demons }) {
  return [many(devils, "Devil"), many(demons, "Demon")];
}

/** @type {View<HellsGame>} */
const hellsView = {
  Class: HellsGame,
  realDice: () => "",
  emblem: (game) => h("div.dice", { "aria-hidden": "true" }, pegs(game, [1, 2, 3, 4, 5, 6])),
  progress: ({ secret, replies, rules }) => secret ? `Guess ${replies.length + 1} of ${rules.guess_limit}` : "",

  standing({ rules }, seat) {
    return { figure: seat === GUESSER ? "Guesser" : "Setter", note: `bets ${seat === GUESSER ? rules.stake : 1}` };
  },

  board(game) {
    const guesses = game.replies.map((reply) => {
      const [devils, demons] = totals(reply);
      const answer = h(
        "span.answer",
        {},
        h(`span.${reply.devils ? "devil" : "none"}`, {}, h("i", { "aria-hidden": "true" }, SIGNS.devil), devils),
        h(`span.${reply.demons ? "demon" : "none"}`, {}, h("i", { "aria-hidden": "true" }, SIGNS.demon), demons),
      );
      return h("li", {}, pegs(game, reply.guess, game.rules.feedback === "places" ? reply.marks : []), answer);
    });
    const secret = game.over && h("p.secret", {}, "The secret ", pegs(game, game.secret ?? []));
    const list = h(
      "div.scroller",
      { role: "region", "aria-label": "Guesses", tabindex: 0 },
      h("ol.guesses", {}, guesses),
    );
    return [guesses.length > 0 && list, secret];
  },

  story(game, [guesser, setter]) {
    const last = game.replies.at(-1);
    if (!game.secret) return { text: `${setter} hides a secret. ${guesser} must look away.` };
    if (!last) {
      return {
        text: "The secret is hidden. A Devil is the right layer in the right place, and a Demon is in the wrong place.",
      };
    }
    if (game.found) return { text: `${guesser} finds it in ${many(game.replies.length, "guess")}.`, mood: "bank" };
    if (game.over) return { text: `${guesser} has run out of guesses.`, mood: "bust" };
    const byPlace = game.rules.feedback === "places" ? `By place: ${last.marks.join(", ")}.` : "";
    return { text: `${last.guess.join(" ")} earns ${totals(last).join(" and ")}.`, spoken: byPlace };
  },

  controls(game, hand) {
    const { draft } = hand;
    const isWhole = draft.length === game.rules.length;
    const layers = Array.from({ length: game.rules.layers }, (_, index) => {
      const layer = index + 1;
      const label = [peg(layer), " ", h("small", {}, game.layerNames[index])];
      const disabled = isWhole || (!game.rules.repeats && draft.includes(layer));
      const key = layer <= 10 ? `${layer % 10}` : undefined;
      return button(`layer-${layer}.face`, label, () => hand.setDraft([...draft, layer]), { key, disabled });
    });
    const send = () => hand.act({ code: draft });
    const call = button("call.primary", game.secret ? "Guess" : "Hide it", send, readyWhen(isWhole));
    return [
      h("div.entry", {}, pegs(game, draft), eraser(hand), call),
      h("div.faces.layers", { role: "group", "aria-label": "Layers" }, layers),
    ];
  },
};

start(hellsView);
