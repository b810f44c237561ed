// The page at work: it keeps the evening, takes each move, plays the bots, and draws the screen that is due.

import { showDice } from "./dice.js";
import { h } from "./dom.js";
import { localTime, logOf, newPlayed, replay, seatingFor } from "./evening.js";
import { eveningScreen, gameScreen, setupScreen } from "./screens.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, Box, Game, GameClass, Move, Played, Seat } from "./evening.js" */

/**
 * What a game's controls may do.
 * @typedef {object} Hand
 * @property {boolean} realDice
 * @property {number[]} draft  a pool, a number or a code, as far as it has been tapped in
 * @property {(draft: number[]) => void} setDraft
 * @property {(move: Move) => void} act
 */

/**
 * What has just happened.
 * @typedef {object} Story
 * @property {string} text
 * @property {string} [spoken]  what a screen reader adds, since it does not see the table
 * @property {"bust" | "bank"} [mood]
 * @property {string} [stamp]  a word to slam across the dice
 */

/**
 * How a game looks. `names` are ready to put in a sentence.
 * @template {Game} Shown
 * @typedef {object} View
 * @property {GameClass} Class
 * @property {(game: Shown) => string} realDice  their name, as "a real dreidel", or empty if there are none
 * @property {(game: Shown) => Node} emblem  for the first screen
 * @property {(game: Shown) => string} progress  as "Round 2 of 3"
 * @property {(game: Shown, seat: number) => {figure: Child, note?: string, out?: boolean, share?: number}} standing
 * @property {(game: Shown) => Child[]} board
 * @property {(game: Shown, names: string[]) => Story} story
 * @property {(game: Shown, hand: Hand) => Child[]} controls
 */

/**
 * All that is stored.
 * @typedef {object} Evening
 * @property {"setup" | "game" | "evening"} screen
 * @property {Seat[]} seats  for the next game
 * @property {boolean} realDice
 * @property {number[]} draft
 * @property {Played[]} games
 */

const TUMBLE_MS = 750; // as long as the animations in page.css
const BOT_MS = 800;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Seconds in which the page was on the screen. */
class Stopwatch {
  #counted = 0;
  #since = performance.now();

  constructor() {
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#counted += performance.now() - this.#since;
      this.#since = performance.now();
    });
  }

  restart() {
    const seconds = (this.#counted + performance.now() - this.#since) / 1000;
    this.#counted = 0;
    this.#since = performance.now();
    return Math.round(seconds * 100) / 100;
  }
}

export class App {
  #stopwatch = new Stopwatch();
  #timer = 0;
  #tumbling = false;

  /**
   * @param {Box} box
   * @param {View<never>} view
   * @param {string} key  under which the evening is stored
   */
  constructor(box, view, key) {
    this.box = box;
    this.view = /** @type {View<Game>} */ (view);
    this.key = key;
    this.evening = this.#stored() ?? this.#newEvening();
    // Another tab of the same page has played on.
    addEventListener("storage", (event) => {
      if (event.key !== key) return;
      this.evening = this.#stored() ?? this.evening;
      this.#stopwatch.restart();
      this.#draw();
    });
    document.addEventListener("visibilitychange", () => this.#awaitBot());
    document.addEventListener("close", () => this.#awaitBot(), true);
    document.addEventListener("keydown", pressShortcut);
    byId("sheet").addEventListener("click", followLink);
    this.save();
    this.#draw();
  }

  /** @returns {Evening} */
  #newEvening() {
    const seats = this.box.firstSeats.map((bot) => ({ name: "", bot }));
    return { screen: "setup", seats, realDice: false, draft: [], games: [] };
  }

  /** @returns {Evening | null} */
  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "null");
    } catch {
      return null; // `save` warns of it
    }
  }

  save() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.evening));
      byId("unsaved").hidden = true;
    } catch {
      byId("unsaved").hidden = false;
    }
  }

  /** @param {Partial<Evening>} changes */
  change(changes = {}) {
    Object.assign(this.evening, changes);
    this.save();
    this.#draw();
  }

  get played() {
    return this.evening.games[this.evening.games.length - 1];
  }

  /** @param {Played} played */
  gameOf(played = this.played) {
    return replay(this.box, this.view.Class, played).game;
  }

  /** @param {Seat[]} seats */
  begin(seats) {
    const kept = this.evening.games.filter(({ actions, fun, notes }) => actions.length || fun.some(Boolean) || notes);
    this.evening.games = [...kept, newPlayed(seats)];
    this.#stopwatch.restart();
    this.change({ screen: "game", draft: [] });
    this.#announce();
  }

  resume() {
    this.#stopwatch.restart();
    this.change({ screen: "game" });
  }

  stop() {
    this.played.stopped = true;
    this.resume();
  }

  /** @returns {Hand} */
  get hand() {
    const { realDice, draft } = this.evening;
    return {
      realDice,
      draft,
      setDraft: (draft) => this.change({ draft }),
      act: (move) => this.#act(move, realDice ? "table" : "screen"),
    };
  }

  /**
   * @param {Move} move
   * @param {Action["by"]} by
   */
  #act(move, by) {
    if (this.#tumbling) return;
    this.played.actions.push({ move, by, seconds: this.#stopwatch.restart(), time: localTime() });
    this.evening.draft = [];
    this.save();
    const reveal = () => {
      this.#draw("fresh");
      this.#announce();
      if (document.querySelector(".fresh .bust")) navigator.vibrate?.([90, 50, 220]);
    };
    const thrown = by !== "table" && move.faces?.length;
    if (!thrown || matchMedia("(prefers-reduced-motion: reduce)").matches) return reveal();
    this.#tumbling = true;
    byId("screen").className = "busy";
    document.querySelector(".dice")?.replaceWith(showDice(this.gameOf().fell, "tumbling"));
    this.#timer = setTimeout(reveal, TUMBLE_MS);
  }

  /** Take back a person's last tap, and whatever the bots did after it. */
  undo() {
    const { played } = this;
    const last = played.actions.findLastIndex((action) => action.by !== "bot");
    if (played.stopped) played.stopped = false;
    else if (last >= 0) played.actions.length = last;
    this.#stopwatch.restart();
    this.change({ draft: [] });
    this.#announce("Taken back. ");
  }

  /** The bots wait while the page is hidden, or the rules are being read. */
  #awaitBot() {
    if (this.#tumbling) return;
    clearTimeout(this.#timer);
    if (this.evening.screen !== "game" || this.played.stopped) return;
    const game = this.gameOf();
    const { bots } = seatingFor(this.box, this.played.seats.length);
    const bot = bots.find(({ label }) => label === this.played.seats[game.seat]?.bot);
    if (!bot || game.over || game.halted) return;
    this.#timer = setTimeout(() => {
      if (document.hidden || document.querySelector("dialog[open]")) return;
      const move = game.botMove(bot, Math.random);
      if (move) return this.#act(move, "bot");
      this.played.notes = `The bot ${bot.label} had no plan for so unlikely a table, so the game stopped.`;
      this.stop();
    }, document.querySelector(".stage.bust, .stage.bank") ? 2 * BOT_MS : BOT_MS);
  }

  /** @param {string} state  a class: `fresh` lets a bust or a bank be felt, once */
  #draw(state = "") {
    this.#tumbling = false;
    const main = byId("screen");
    const focused = document.activeElement?.id ?? "";
    const screens = { setup: setupScreen, game: gameScreen, evening: eveningScreen };
    const screen = screens[this.evening.screen](this);
    if (main.firstElementChild?.className !== screen.className) scrollTo(0, 0);
    main.className = state;
    main.replaceChildren(screen);
    // In a notebook, the page must not take the keyboard from the cell that is being typed in.
    if (document.hasFocus()) {
      const again = document.getElementById(focused);
      const fallback = main.querySelector(".controls :is(.primary, .face):enabled") ?? main.querySelector("h1");
      const next = main.querySelector("[data-ready]") ?? (again?.matches(":not(:disabled)") ? again : fallback);
      /** @type {HTMLElement | null} */ (next)?.focus({ preventScroll: true });
    }
    this.#awaitBot();
  }

  /** Tell a screen reader what has just happened. The new node makes it speak even if the words are the same. */
  #announce(opening = "") {
    const told = [...document.querySelectorAll("[data-told]")].map((element) => element.textContent);
    byId("announcer").replaceChildren(h("p", {}, opening, told.join(" ")));
  }

  /** @param {"rules" | "handout"} name */
  openSheet(name) {
    const seats = this.evening.screen === "game" ? this.played.seats : this.evening.seats;
    const template = /** @type {HTMLTemplateElement} */ (byId(name === "rules" ? `rules-${seats.length}` : name));
    byId("sheet-body").replaceChildren(template.content.cloneNode(true));
    /** @type {HTMLDialogElement} */ (byId("sheet")).showModal();
    byId("sheet-body").scrollTop = 0;
  }

  get log() {
    return logOf(this.box, this.view.Class, this.evening.games);
  }

  /** A phone offers to share the log, which includes saving it. Anything else downloads it. */
  async sendLog() {
    const name = `${this.box.stem}-${localTime().slice(0, 16).replace(" ", "-").replace(":", "")}.csv`;
    const files = [new File([this.log], name, { type: "text/csv" })];
    if (matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files })) {
      try {
        return await navigator.share({ files, title: name });
      } catch (error) {
        if (error instanceof DOMException && error.name === "AbortError") return;
      }
    }
    h("a", { href: URL.createObjectURL(files[0]), download: name }).click();
    byId("sent").textContent = `Saved as ${name}. Please send it to the designer.`;
  }
}

/**
 * The handout's links lead to its own sections. In a notebook, the browser would load the notebook in their place.
 * @param {Event} event
 */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link) return;
  event.preventDefault();
  document.getElementById(decodeURIComponent(link.hash.slice(1)))?.scrollIntoView();
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const typing = target.matches("input, textarea, select, dialog, dialog *");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const match = document.querySelector(`button[aria-keyshortcuts="${CSS.escape(event.key)}" i]:enabled`);
  if (!(match instanceof HTMLElement)) return;
  event.preventDefault();
  match.click();
}

/**
 * Unpack the game's data, and open the page.
 * @param {View<never>} view
 */
export async function start(view) {
  const data = byId("box");
  const bytes = Uint8Array.from(atob(data.textContent ?? ""), (letter) => letter.charCodeAt(0));
  const box = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  new App(box, view, `dreidel-sim ${data.dataset.digest}`);
}
