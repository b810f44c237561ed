// Dice and dreidels on the screen, and the buttons for telling what real ones did.

import { button, h } from "./dom.js";

/** @import { Die, Fall } from "./chance.js" */
/** @import { Hand } from "./app.js" */

/** @type {Record<string, string>} */
const LETTERS = { nun: "נ", gimel: "ג", hey: "ה", shin: "ש" };
const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // the cells of a grid of nine, for each face
const MOST_BUTTONS = 20; // a numbered die with more faces is typed

/** @param {Die} die */
export function isDreidel(die) {
  return die.faces.every((face) => Object.hasOwn(LETTERS, face.toLowerCase()));
}

/**
 * A top of four sides, turned so that this face shows.
 * @param {string} face
 */
export function dreidel(face) {
  const names = Object.keys(LETTERS);
  const parts = names.flatMap((name, side) => {
    const style = `--side: ${side}`;
    return [h("b.side", { style }, h("span", {}, LETTERS[name])), h("i.tip", { style }), h("i.stem", { style })];
  });
  const body = h("div.body", { style: `--shown: ${names.indexOf(face.toLowerCase())}` }, parts, h("i.lid"));
  return h("div.dreidel", {}, h("div.lean", {}, body));
}

/**
 * @param {Die} die
 * @param {number} number  of the face
 */
function flatFace(die, number) {
  const face = die.faces[number];
  if (isDreidel(die)) return h("span.letter", {}, h("b", {}, LETTERS[face.toLowerCase()]), face);
  if (!die.faces.every((each) => /^[1-6]$/.test(each))) return h("span.die", {}, h("b", {}, face));
  const pips = Array.from({ length: 9 }, (_, cell) => h(PIPS[Number(face) - 1].includes(`${cell}`) ? "i.on" : "i"));
  return h("span.die.pips", {}, pips);
}

/**
 * The dice on the table. A screen reader gets them from the story instead.
 * @param {Fall[]} fell
 * @param {string} state  a class: `tumbling`, or `unthrown` before the first throw
 */
export function showDice(fell, state = "") {
  const dice = fell.flatMap(({ die, faces }) =>
    faces.map((number) => isDreidel(die) ? dreidel(die.faces[number]) : flatFace(die, number))
  );
  return h(`div.dice.${state}`, { "aria-hidden": "true", style: `--count: ${dice.length}` }, dice);
}

/**
 * A draw that has yet to be thrown.
 * @param {Die} die
 */
export function showUnthrown(die) {
  const last = die.faces.length - 1;
  const faces = Array.from({ length: die.count }, (_, place) => last - place % die.faces.length);
  return showDice([{ die, faces: isDreidel(die) ? faces.map((face) => Math.min(face, 1)) : faces }], "unthrown");
}

/**
 * Buttons for what fell. A pool is tapped in die by die.
 * @param {Die} die
 * @param {Hand} hand
 * @param {(faces: number[]) => void} fell
 */
export function facePicker(die, hand, fell) {
  if (die.count === 1 && die.faces.length > MOST_BUTTONS && die.faces.every((face) => /^\d+$/.test(face))) {
    return keypad(die, hand, fell);
  }
  const { draft } = hand;
  const initials = die.faces.map((face) => isDreidel(die) ? face[0] : face);
  const buttons = die.faces.map((face, number) => {
    const tap = () => draft.length + 1 < die.count ? hand.setDraft([...draft, number]) : fell([...draft, number]);
    const key = initials[number].length === 1 ? initials[number] : undefined;
    return button(`face-${number}.face`, flatFace(die, number), tap, { key, "aria-label": face });
  });
  const slots = Array.from({ length: die.count }, (_, place) => h("b", {}, die.faces[draft[place]]));
  return h(
    "div.picker",
    { role: "group", "aria-label": "What fell?" },
    die.count > 1 && h("div.entry", {}, h("p.slots", {}, slots), eraser(hand)),
    h("div.faces", { "data-count": buttons.length }, buttons),
  );
}

/**
 * @param {Die} die
 * @param {Hand} hand
 * @param {(faces: number[]) => void} fell
 */
function keypad(die, hand, fell) {
  const typed = hand.draft.join("");
  const zeros = /^0+$/.test(typed) && die.faces.at(-1) === `1${typed}`; // percentile dice show 100 as 00
  const number = zeros ? die.faces.length - 1 : die.faces.indexOf(typed.replace(/^0+(?=\d)/, ""));
  const longest = Math.max(...die.faces.map((face) => face.length));
  const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0].map((digit) => {
    const tap = () => hand.setDraft([...hand.draft, digit].slice(0, longest));
    return button(`face-${digit}.face`, digit, tap, { key: `${digit}` });
  });
  const enter = button("enter.primary", "Enter", () => fell([number]), readyWhen(number >= 0));
  return h(
    "div.picker",
    { role: "group", "aria-label": "What fell?" },
    h("div.entry", {}, h("p.slots", {}, h("b.long", {}, typed)), eraser(hand), enter),
    h("div.faces", { "data-count": 10 }, digits),
  );
}

/** @param {Hand} hand */
export function eraser(hand) {
  const attributes = { key: "Backspace", "aria-label": "Rub out the last one", disabled: !hand.draft.length };
  return button("erase", "⌫", () => hand.setDraft(hand.draft.slice(0, -1)), attributes);
}

/**
 * For the button that sends a number or a code. Once that is whole, it takes the focus, so that Enter presses it.
 * @param {boolean} isWhole
 */
export function readyWhen(isWhole) {
  return { disabled: !isWhole, "data-ready": isWhole };
}
