// Dice as data, and the random numbers that throw them.

/** @typedef {() => number} Random  gives a number from 0 up to 1 */

/**
 * One draw: a die, or a pool of dice that are alike.
 * @typedef {object} Die
 * @property {string[]} faces
 * @property {number[]} chances
 * @property {number} count
 */

/** @typedef {{die: Die, faces: number[]}} Fall  how a draw fell, by the numbers of its faces */

/**
 * Random numbers that come out the same when a game is replayed. It is Park and Miller's generator.
 * @param {number} seed  from 0 up to 1
 * @returns {Random}
 */
export function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = 1 + Math.floor(seed * (modulus - 1));
  return () => {
    state = (state * 48271) % modulus;
    return state / modulus;
  };
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Random} random
 */
export function anyOf(items, random) {
  return items[Math.floor(random() * items.length)];
}

/**
 * An index, drawn with these chances.
 * @param {number[]} chances
 * @param {Random} random
 */
export function pickBy(chances, random) {
  let left = random();
  for (const [index, chance] of chances.entries()) {
    left -= chance;
    if (left < 0) return index;
  }
  return chances.findLastIndex((chance) => chance > 0); // rounding left the sum just short of 1
}

/**
 * @param {Die} die
 * @param {Random} random
 */
export function throwDie(die, random) {
  return Array.from({ length: die.count }, () => pickBy(die.chances, random));
}
