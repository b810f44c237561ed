// How Trips and Traps looks on the play page.

import { start } from "../../../_play/app.js";
import { throwDie } from "../../../_play/chance.js";
import { facePicker, showDice, showUnthrown } from "../../../_play/dice.js";
import { button, dots, h, pile } from "../../../_play/dom.js";
import { TrapsGame } from "./game.js";

/** @import { View } from "../../../_play/app.js" */

/**
 * The faces of the die in a row, coloured by what each would do.
 * @param {TrapsGame} game
 */
function track(game) {
  const effects = game.die.faces.map((face) => game.effectOf(Number(face)));
  const runs = effects.flatMap((effect, index) => {
    if (effect === effects[index - 1]) return [];
    const end = effects.findIndex((other, place) => place > index && other !== effect);
    return h(`i.${effect}`, { style: `flex-grow: ${(end < 0 ? effects.length : end) - index}` });
  });
  const needle = game.last && h("b", { style: `left: ${100 * (game.last.roll - 0.5) / effects.length}%` });
  return h(
    "div.track",
    { "aria-hidden": "true" },
    h("small", {}, 1),
    h("p", {}, runs, needle),
    h("small", {}, effects.length),
  );
}

/** @param {TrapsGame} game */
function danger({ trap, rules }) {
  if (trap === null) return "No trap is set yet.";
  return `A roll ${rules.on_trap === "safe" ? `above ${trap}` : `of ${trap} or more`} costs a marker.`;
}

/** @type {View<TrapsGame>} */
const trapsView = {
  Class: TrapsGame,
  realDice: () => "real dice",
  emblem: (game) => showUnthrown(game.die),
  progress: (game) => `Roll ${game.rows.length + 1}`,

  standing(game, seat) {
    const held = [seat === game.tripper && "set the trip", seat === game.holder && "holds the trap"];
    const figure = dots(game.markers[seat], game.rules.markers);
    return { figure, note: held.filter(Boolean).join(", "), out: !game.markers[seat] };
  },

  board(game) {
    const dice = game.last ? showDice(game.fell) : showUnthrown(game.die);
    const piles = h("dl.piles", {}, pile("trip", game.trip ?? "–", "trip"), pile("trap", game.trap ?? "–", "trap"));
    return [piles, track(game), !game.over && h("p.soft", {}, danger(game)), dice];
  },

  story(game, names) {
    if (!game.last) return { text: "The first roll sets the trip." };
    const { seat, roll, effect, refunded } = game.last;
    const what = {
      trip: "and sets the trip.",
      trap: "and sets the trap.",
      trapped: game.markers[seat] ? "and is trapped! One marker goes." : "and is trapped, and out!",
      nothing: "and nothing happens.",
    }[effect];
    const refund = refunded ? ` ${names[game.holder ?? seat]} takes a marker back.` : "";
    const text = `${names[seat]} rolls ${roll} ${what}${refund}`;
    return { text, spoken: danger(game), ...(effect === "trapped" && { mood: "bust", stamp: "Trapped!" }) };
  },

  controls(game, hand) {
    if (hand.realDice) return [facePicker(game.die, hand, (faces) => hand.act({ faces }))];
    const roll = () => hand.act({ faces: throwDie(game.die, Math.random) });
    return [button("throw.primary", "Roll", roll, { key: "R" })];
  },
};

start(trapsView);
