// An evening is stored as the moves that were made. Its games are replayed from them, so undo drops a move and a
// reload finds everything as it was.

/** @import { Fall, Random } from "./chance.js" */

/**
 * What each game's class gives the page. Seats count from 0.
 * @typedef {object} Game
 * @property {number} seat  who is to play
 * @property {boolean} over
 * @property {number[]} winners
 * @property {string} [halted]  why the page cannot go on with this game
 * @property {Fall[]} fell  the dice last thrown
 * @property {Row[]} rows  the log so far
 * @property {(move: Move) => void} apply
 * @property {(bot: Bot, random: Random) => Move | null} botMove  null at a table that it has no plan for
 */

/** @typedef {{faces?: number[], option?: number, code?: number[]}} Move  what fell, was chosen, or was called */
/** @typedef {{seat: number, cells: Record<string, string | number>, rival?: [string, number]}} Row */
/** @typedef {{label: string, about: string, seat: number | null, brain: unknown}} Bot  `seat` is its only seat */
/** @typedef {{name: string, bot: string}} Seat  `bot` is a bot's label, and empty for a person */

/**
 * What one tap did.
 * @typedef {object} Action
 * @property {Move} move
 * @property {"bot" | "screen" | "table"} by  `table` is a person who throws real dice
 * @property {number} seconds  since the action before
 * @property {string} time
 */

/**
 * @typedef {object} Played
 * @property {string} id
 * @property {number} seed
 * @property {Seat[]} seats
 * @property {Action[]} actions
 * @property {boolean} stopped  whether it was given up before its end
 * @property {(number | null)[]} fun  by seat
 * @property {string} notes
 */

/**
 * The game at one size of table.
 * @typedef {object} Seating
 * @property {number} players
 * @property {unknown} rules
 * @property {string} rulesCell  by which `playtest` knows the rules
 * @property {Bot[]} bots
 */

/**
 * All that Python hands to the page.
 * @typedef {object} Box
 * @property {string} title
 * @property {string} stem  of the log's name
 * @property {string[]} roles  the seats' names, if they differ in more than their order
 * @property {string[]} columns  of the log
 * @property {string[]} textColumns
 * @property {Seating[]} seatings
 * @property {string[]} firstSeats  the bots' labels as the page first opens
 * @property {unknown} shared  by the rules of all the seatings
 */

/** @typedef {new (rules: never, shared: never, seed: number) => Game} GameClass */

/**
 * @param {Box} box
 * @param {number} players
 */
export function seatingFor(box, players) {
  return box.seatings.filter((seating) => seating.players === players)[0];
}

/**
 * The game after its actions, and for each row of its log the actions that made it.
 * @param {Box} box
 * @param {GameClass} Class
 * @param {Played} played
 */
export function replay(box, Class, played) {
  const { rules } = seatingFor(box, played.seats.length);
  const game = new Class(/** @type {never} */ (rules), /** @type {never} */ (box.shared), played.seed);
  /** @type {Action[][]} */
  const byRow = [];
  let seat = game.seat;
  for (const action of played.actions) {
    // Hiding a secret makes no row, and its time is not the next player's.
    if (game.seat !== seat || !byRow[game.rows.length]) byRow[game.rows.length] = [];
    byRow[game.rows.length].push(action);
    seat = game.seat;
    game.apply(action.move);
  }
  return { game, byRow };
}

/**
 * @param {Box} box
 * @param {GameClass} Class
 * @param {Played} played
 * @returns {Record<string, string | number | null>[]}
 */
function logRows(box, Class, played) {
  const { game, byRow } = replay(box, Class, played);
  const { seats } = played;
  /** @type {Record<string, string | number | null>[]} */
  const rows = game.rows.map(({ seat, cells, rival }, index) => {
    const actions = byRow[index];
    const throws = actions.filter((action) => action.move.faces?.length);
    return {
      ...cells,
      ...(rival && { [rival[0]]: seats[rival[1]].name }),
      player: seats[seat].name,
      players: seats.length,
      seat: seat + 1,
      bot: seats[seat].bot,
      thrown: throws.every((action) => action.by === "table") ? "table" : "screen",
      time: actions[actions.length - 1].time,
      seconds: seats[seat].bot ? null : actions.reduce((sum, action) => sum + action.seconds, 0).toFixed(1),
    };
  });
  if (rows.length) rows[0].rules = seatingFor(box, seats.length).rulesCell;
  for (const [seat, fun] of played.fun.entries()) {
    const last = game.rows.findLastIndex((row) => row.seat === seat);
    if (last >= 0) rows[last].fun = fun;
    else if (fun) rows.push({ player: seats[seat].name, fun });
  }
  if (played.notes.trim()) rows.push({ notes: played.notes.trim() });
  return rows;
}

// What a spreadsheet would take for a formula, a number, a truth value or a date.
const NOT_PLAIN_TEXT =
  /^(?!\p{L})|^(true|false)\s*$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*[\s.,/-]*\d/iu;

/**
 * @param {string | number | null | undefined} value
 * @param {boolean} isText
 */
function csvCell(value, isText) {
  let cell = String(value ?? "");
  if (isText && cell && NOT_PLAIN_TEXT.test(cell)) cell = `'${cell}`;
  // A spreadsheet set up for another country splits at a semicolon or a tab.
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/**
 * The evening as the CSV file that `playtest` reads.
 * @param {Box} box
 * @param {GameClass} Class
 * @param {Played[]} games
 */
export function logOf(box, Class, games) {
  const lines = [box.columns.join(",")];
  let number = 0;
  for (const played of games) {
    const rows = logRows(box, Class, played);
    if (rows.length) number += 1;
    for (const row of rows) {
      Object.assign(row, { game: number, game_id: played.id });
      lines.push(box.columns.map((column) => csvCell(row[column], box.textColumns.includes(column))).join(","));
    }
  }
  return `\ufeff${lines.join("\r\n")}\r\n`; // without the mark, Excel garbles names that are not English
}

/** The local time, as 2026-12-25 19:02:31. */
export function localTime() {
  const shifted = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

/**
 * @param {Seat[]} seats
 * @returns {Played}
 */
export function newPlayed(seats) {
  const digits = Array.from(crypto.getRandomValues(new Uint8Array(14)), (byte) => (byte % 36).toString(36));
  return { id: `g${digits.join("")}`, seed: Math.random(), seats, actions: [], stopped: false, fun: [], notes: "" };
}

/**
 * A name that a log could not tell from an earlier one, if there is any.
 * @param {Seat[]} seats
 */
export function repeatedName(seats) {
  const plain = seats.map(({ name }) => name.normalize("NFKC").toUpperCase().replace(/[\s.\p{Cf}]/gu, ""));
  return seats.find((_, seat) => plain.indexOf(plain[seat]) < seat)?.name;
}
