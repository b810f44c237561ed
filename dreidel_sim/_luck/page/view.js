// How a push-your-luck game looks on the play page.

import { start } from "../../_play/app.js";
import { throwDie } from "../../_play/chance.js";
import { facePicker, isDreidel, showDice, showUnthrown } from "../../_play/dice.js";
import { button, capital, dots, figure, h, pile } from "../../_play/dom.js";
import { LuckGame } from "./game.js";

/** @import { Hand, View } from "../../_play/app.js" */
/** @import { Offer, Position } from "./game.js" */
/** @import { Ending } from "./table.js" */

const MOST_COINS = 12;

/**
 * Whether the choice is only to bank or to go on, from one and the same position.
 * @param {LuckGame} game
 * @param {Offer} offer
 */
function isPlain({ turn }, { endings, waysOn }) {
  if (endings.length !== 1 || waysOn.length !== 1) return false;
  const { banked, bust } = turn.endings[endings[0]];
  return !bust && banked === turn.positions[waysOn[0]].winnings;
}

/**
 * The position to show. Among picks, it is the one from before the throw.
 * @param {LuckGame} game
 */
function shownPosition(game) {
  const { offer, turn, position } = game;
  return offer && isPlain(game, offer) ? turn.positions[offer.waysOn[0]] : position;
}

/** @param {number} amount */
function withCoins(amount) {
  const coins = Array.from({ length: Math.max(0, Math.min(amount, MOST_COINS)) }, () => h("i"));
  return [figure(amount), h("span.coins", { "aria-hidden": "true" }, coins)];
}

/** @param {LuckGame} game */
function piles(game) {
  const { winnings, pot, fields } = shownPosition(game);
  const { has_pot } = game.table.rules;
  const own = game.rules.fields.map(([label, outOf], index) => {
    return pile(label, outOf ? dots(Number(fields[index]), outOf) : fields[index], "small");
  });
  const held = pile("winnings", has_pot ? withCoins(winnings) : figure(winnings), "winnings");
  return [
    h("dl.piles", {}, has_pot && pile("pot", withCoins(pot)), held),
    own.length > 0 && h("dl.piles.others", {}, own),
  ];
}

/** @param {LuckGame} game */
function positionInWords(game) {
  const { winnings, pot, fields } = shownPosition(game);
  const own = game.rules.fields.map(([label], index) => `${label} ${fields[index]}`);
  return `${[`Winnings ${winnings}`, ...(game.table.rules.has_pot ? [`pot ${pot}`] : []), ...own].join(", ")}.`;
}

/**
 * What the player last threw, as "spins Gimel". It is empty if they have since chosen to end the turn.
 * @param {LuckGame} game
 */
function throwInWords({ fell, ended, thrower, seat, shared }) {
  const faces = fell.flatMap(({ die, faces }) => faces.map((face) => die.faces[face]));
  const isNews = faces.length > 0 && !ended?.chosen && thrower === (ended?.seat ?? seat);
  return isNews ? `${shared.words.draws} ${faces.join(" ")}` : "";
}

/**
 * What came of it, as "gains 2" or "banks 5".
 * @param {LuckGame} game
 */
function resultInWords(game) {
  if (!game.ended) {
    const gain = throwInWords(game) ? shownPosition(game).winnings - game.heldAtThrow : 0;
    return gain ? `${gain > 0 ? "gains" : "loses"} ${figure(Math.abs(gain))}` : "";
  }
  const { ending: { banked, bust }, held, chosen } = game.ended;
  if (banked < 0) return `${bust ? "busts, which takes" : "takes"} ${figure(-banked)} off the score`;
  if (!bust) return `${chosen ? "banks" : "must bank"} ${figure(banked)}`;
  if (banked > 0) return `busts, but keeps ${figure(banked)}`;
  return held > 0 ? `busts, losing ${figure(held)}` : "busts";
}

/**
 * What a turn that has just ended did to the table.
 * @param {LuckGame} game
 * @param {string[]} names
 */
function aftermath({ ended, table }, names) {
  if (!ended || table.over) return "";
  if (table.round > ended.round) return ` Round ${table.round} begins.`;
  return table.closing ? ` This is the last turn for ${names[table.seat]}.` : "";
}

/**
 * The fields in which a way on differs from the others, or from the position before the throw.
 * @param {LuckGame} game
 * @param {Position} position
 * @param {Position[]} others
 */
function differences(game, position, others) {
  const fields = game.rules.fields.map(([label], index) => [label, position.fields[index]]);
  const differing = fields.filter(([, value], index) => others.some((other) => other.fields[index] !== value));
  if (others.some((other) => other.pot !== position.pot)) differing.push(["pot", figure(position.pot)]);
  return differing.map(([label, value]) => `${label}: ${value}`).join(", ");
}

/**
 * What an ending leaves, where the offer's endings or the table as it stands differ in that.
 * @param {LuckGame} game
 * @param {Ending} ending
 * @param {Ending[]} others
 */
function leftBy({ rules }, ending, others) {
  const kept = [
    others.some((other) => other.player_kept !== ending.player_kept) && rules.playerKept[ending.player_kept],
    others.some((other) => other.table_kept !== ending.table_kept) && rules.tableKept[ending.table_kept],
  ];
  return kept.filter(Boolean).join(", ");
}

/**
 * A button for each ending. One that only banks less than another is folded away.
 * @param {LuckGame} game
 * @param {Offer} offer
 * @param {Hand} hand
 */
function endingButtons(game, offer, hand) {
  const endings = offer.endings.map((number) => game.turn.endings[number]);
  /** @type {HTMLElement[][]} */
  const [best, lesser] = [[], []];
  for (const [option, ending] of endings.entries()) {
    const { banked, bust, player_kept, table_kept } = ending;
    const label = bust ? `Take the bust${banked ? `, with ${figure(banked)}` : ""}` : `Bank ${figure(banked)}`;
    const first = endings.findIndex((other) =>
      other.bust === bust && other.player_kept === player_kept && other.table_kept === table_kept
    );
    const take = () => hand.act({ option });
    const labelled = [label, " ", h("small", {}, leftBy(game, ending, endings))];
    const element = button(`end-${option}.${bust ? "" : "gold"}`, labelled, take, {
      key: option || bust ? undefined : "B",
    });
    (first === option ? best : lesser).push(element);
  }
  return [lesser.length > 0 && h("details", {}, h("summary", {}, "Bank less"), h("div.row", {}, lesser)), ...best];
}

/**
 * @param {LuckGame} game
 * @param {Offer} offer
 * @param {Hand} hand
 */
function wayOnButtons(game, offer, hand) {
  const verb = capital(game.shared.words.draw);
  const ways = offer.waysOn.map((number) => game.turn.positions[number]);
  const first = offer.endings.length;
  /** @param {number} option */
  const take = (option) => hand.act(hand.realDice ? { option } : game.withThrow(option, Math.random));
  if (isPlain(game, offer)) {
    const die = game.firstDie(ways[0]);
    if (hand.realDice && die.count) {
      return [
        h("p.soft", {}, `or ${game.shared.words.draw} on, and tap what fell`),
        facePicker(die, hand, (faces) => hand.act({ option: first, faces })),
      ];
    }
    return [button("throw.primary", `${verb} on`, () => take(first), { key: verb[0] })];
  }
  const buttons = ways.map((position, index) => {
    const gain = position.winnings - game.position.winnings;
    const label = gain
      ? `${gain > 0 ? "Take" : "Give up"} ${figure(Math.abs(gain))}, ${game.shared.words.draw} on`
      : `${verb} on`;
    const detail = differences(game, position, ways.length > 1 ? ways : [game.position]);
    return button(`way-${index}.primary`, [label, " ", h("small", {}, detail)], () => take(first + index));
  });
  return [h("div.ways", {}, buttons)];
}

/** @type {View<LuckGame>} */
const luckView = {
  Class: LuckGame,
  realDice: (game) => isDreidel(game.die) ? "a real dreidel" : "real dice",
  emblem: (game) => showUnthrown(game.die),

  progress({ table: { rules, round, lap, closing } }) {
    if (closing) return "Last turns";
    const parts = [
      rules.rounds > 1 && `Round ${round} of ${rules.rounds}`,
      rules.laps > 0 && `Turn ${lap} of ${rules.laps}`,
      rules.target > 0 && `Race to ${figure(rules.target)}`,
    ];
    return parts.filter(Boolean).join(" · ");
  },

  standing({ table, rules }, seat) {
    const score = table.scores[seat];
    const share = table.rules.target && Math.max(0, Math.min(1, score / table.rules.target));
    return { figure: figure(score), note: rules.playerKept[table.playerKept[seat]], out: !table.playing[seat], share };
  },

  board(game) {
    return [...(game.over ? [] : piles(game)), game.fell.length ? showDice(game.fell) : showUnthrown(game.die)];
  },

  story(game, names) {
    const { ended, table } = game;
    const deeds = [throwInWords(game), resultInWords(game)].filter(Boolean).join(", and ");
    const text = deeds && `${names[ended?.seat ?? table.seat]} ${deeds}.${aftermath(game, names)}`;
    if (!ended) return { text, spoken: positionInWords(game) };
    const scores = table.scores.map((score, seat) => `${names[seat]} ${score}`).join(", ");
    const { bust, banked } = ended.ending;
    const spoken = `Scores: ${scores}. ${positionInWords(game)}`;
    return { text, spoken, mood: bust || banked < 0 ? "bust" : "bank", stamp: bust ? "Bust!" : "" };
  },

  controls(game, hand) {
    const { offer, die } = game;
    if (offer) return [...endingButtons(game, offer, hand), ...wayOnButtons(game, offer, hand)];
    const verb = capital(game.shared.words.draw);
    if (hand.realDice && die.count) {
      return [h("p.soft", {}, `${verb}, and tap what fell`), facePicker(die, hand, (faces) => hand.act({ faces }))];
    }
    const go = () => hand.act({ faces: throwDie(die, Math.random) });
    return [button("throw.primary", die.count ? verb : "Go on", go, { key: verb[0] })];
  },
};

start(luckView);
