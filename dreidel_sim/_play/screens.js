// The three screens: who plays, the game with its ending, and the evening's log.

import { button, h, isolated, many } from "./dom.js";
import { newPlayed, repeatedName, seatingFor } from "./evening.js";

/** @import { App } from "./app.js" */
/** @import { Game, Played, Seat } from "./evening.js" */

const FUN = ["dull", "so-so", "fine", "good", "great"];

/** @param {Event} event */
function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/** @param {string} text */
function heading(text) {
  return h("h1", { tabindex: -1 }, text);
}

/** @param {App} app */
function rulesButton(app) {
  return button("rules.quiet", "Rules", () => app.openSheet("rules"), { key: "?" });
}

/**
 * A row of radio buttons.
 * @template Value
 * @param {string} name
 * @param {string} legend
 * @param {[Value, ...(string | Node)[]][]} options  each one's value and label
 * @param {Value} chosen
 * @param {(value: Value) => void} choose
 */
function choices(name, legend, options, chosen, choose) {
  const radios = options.map(([value, ...label], index) => {
    const input = { type: "radio", name, id: `${name}-${index}`, checked: value === chosen };
    return h("label", {}, h("input", { ...input, change: () => choose(value) }), h("span", {}, label));
  });
  return h("fieldset", {}, h("legend", {}, legend), h("div.choices", {}, radios));
}

/**
 * @param {App} app
 * @param {Game} game
 */
function diceChoice(app, game) {
  const real = app.view.realDice(game);
  /** @type {[boolean, string][]} */
  const options = [[false, "the screen"], [true, real]];
  /** @param {boolean} realDice */
  const choose = (realDice) => app.change({ realDice, draft: [] });
  return real && choices("dice", "Play with", options, app.evening.realDice, choose);
}

// Who plays

/**
 * @param {App} app
 * @param {number} players
 * @param {number} seat
 */
function botsFor(app, players, seat) {
  return seatingFor(app.box, players).bots.filter((bot) => (bot.seat ?? seat) === seat);
}

/**
 * These players, in these seats. Where a bot cannot play, a person or another bot takes its place.
 * @param {App} app
 * @param {Seat[]} seats
 */
function seated(app, seats) {
  return seats.map(({ name, bot }, seat) => {
    const labels = botsFor(app, seats.length, seat).map(({ label }) => label);
    return { name, bot: !bot || labels.includes(bot) ? bot : labels[0] ?? "" };
  });
}

/**
 * @param {Seat} player
 * @param {number} seat
 */
function standInName(player, seat) {
  return `${player.bot ? "Bot" : "Player"} ${seat + 1}`;
}

/**
 * @param {App} app
 * @param {Seat} player
 * @param {number} seat
 */
function seatForm(app, player, seat) {
  const role = app.box.roles[seat] ?? `Seat ${seat + 1}`;
  const bots = botsFor(app, app.evening.seats.length, seat);
  const name = h("input", {
    id: `name-${seat}`,
    value: player.name,
    placeholder: standInName(player, seat),
    "aria-label": `${role}: name`,
    maxlength: 24,
    autocomplete: "off",
    dir: "auto",
    input: (event) => {
      player.name = valueOf(event);
      app.save();
    },
  });
  const options = [["", "Person"], ...bots.map(({ label }) => [label, label === "yes" ? "Bot" : `Bot: ${label}`])];
  /** @param {Event} event */
  const change = (event) => {
    player.bot = valueOf(event);
    app.change();
  };
  const kind = h(
    "select",
    { id: `kind-${seat}`, "aria-label": `${role}: person or bot`, change },
    options.map(([value, label]) => h("option", { value, selected: value === player.bot }, label)),
  );
  const about = bots.find(({ label }) => label === player.bot)?.about;
  return h("li", { "data-seat": seat }, h("b", {}, role), name, kind, about && h("p.soft", {}, `It ${about}.`));
}

/** @param {App} app */
function beginIfNamed(app) {
  const seats = app.evening.seats.map((player, seat) => {
    return { name: player.name.trim().replace(/\s+/g, " ") || standInName(player, seat), bot: player.bot };
  });
  const repeated = repeatedName(seats);
  if (!repeated) return app.begin(seats);
  const fault = `Two players are called ${isolated(repeated)}. Change one, so that the log can tell them apart.`;
  document.getElementById("fault")?.replaceChildren(fault);
}

/** @param {App} app */
export function setupScreen(app) {
  const { box, evening } = app;
  const { seats } = evening;
  const game = app.gameOf(newPlayed(seats));
  /** @param {number} players */
  const resize = (players) => {
    const resized = Array.from({ length: players }, (_, seat) => seats[seat] ?? { name: "", bot: "" });
    app.change({ seats: seated(app, resized) });
  };
  const rotate = () => app.change({ seats: seated(app, [...seats.slice(1), seats[0]]) });
  /** @type {[number, string][]} */
  const sizes = box.seatings.map(({ players }) => [players, `${players}`]);
  return h(
    "section.setup",
    {},
    h("header.title", {}, app.view.emblem(game), heading(box.title), h("p.soft", {}, "Thank you for playtesting.")),
    h(
      "nav.row",
      {},
      button("rules", "How to play", () => app.openSheet("rules")),
      document.getElementById("handout") && button("changes", "What changed", () => app.openSheet("handout")),
      evening.games.length > 0 && button("tonight", "This evening", () => app.change({ screen: "evening" })),
    ),
    diceChoice(app, game),
    sizes.length > 1 && choices("players", "How many play?", sizes, seats.length, resize),
    h("ol.seat-forms", { "aria-label": "Seats" }, seats.map((player, seat) => seatForm(app, player, seat))),
    button("rotate.quiet", seats.length === 2 ? "⇅ Swap seats" : "↻ Move everyone up a seat", rotate),
    h(
      "div.foot",
      {},
      h("p.fault", { id: "fault", role: "alert" }),
      button("begin.primary", "Start the game", () => beginIfNamed(app)),
    ),
  );
}

// The game

/**
 * @param {App} app
 * @param {Game} game
 * @param {boolean} ended
 */
function scoreboard(app, game, ended) {
  const items = app.played.seats.map(({ name, bot }, seat) => {
    const { figure, note, out, share } = app.view.standing(game, seat);
    const isWinner = game.winners.includes(seat);
    return h(
      `li.${out ? "out" : ""}.${isWinner ? "winner" : ""}`,
      { "data-seat": seat, "aria-current": !ended && seat === game.seat && "true", style: `--share: ${share ?? 0}` },
      h("span.name", {}, isWinner && "★ ", h("bdi", {}, name), bot && !/^Bot \d+$/.test(name) && " (bot)"),
      h("b.figure", {}, figure),
      (out || note) && h("small", {}, out ? "out" : note),
    );
  });
  return h("ol.scores", { "aria-label": "Scores", "data-count": items.length }, items);
}

/**
 * @param {Played} played
 * @param {Game} game
 */
function outcome(played, game) {
  if (!game.over) return played.stopped || game.halted ? "Stopped early." : "Still going.";
  const names = game.winners.map((seat) => isolated(played.seats[seat].name));
  if (names.length > 1) return `${new Intl.ListFormat("en-GB").format(names)} share the win!`;
  return names.length ? `${names[0]} wins!` : "Nobody wins.";
}

/** @param {App} app */
function sendButton(app) {
  return [button("send", "Save or share the log", () => app.sendLog()), h("p.soft", { id: "sent", role: "status" })];
}

/** @param {App} app */
function questions(app) {
  const { played } = app;
  const ratings = played.seats.map(({ name, bot }, seat) => {
    /** @type {[number | null, Node, Node][]} */
    const scale = FUN.map((word, index) => [index + 1, h("b", {}, index + 1), h("small", {}, ` ${word}`)]);
    return !bot && choices(`fun-${seat}`, isolated(name), scale, played.fun[seat], (fun) => {
      played.fun[seat] = fun;
      app.save();
    });
  });
  /** @param {Event} event */
  const input = (event) => {
    played.notes = valueOf(event);
    app.save();
  };
  return h(
    "div.questions",
    {},
    h("h2", {}, "How much fun was that?"),
    ratings,
    h("label", { for: "notes" }, "Anything to tell the designer?"),
    h("textarea", { id: "notes", rows: 3, maxlength: 4000, dir: "auto", input }, played.notes),
    h(
      "div.row",
      {},
      button("again.primary", "Play again", () => app.begin(played.seats)),
      button("reseat", "Change seats", () => app.change({ screen: "setup" })),
    ),
    sendButton(app),
  );
}

/** @param {App} app */
export function gameScreen(app) {
  const { played, view } = app;
  const game = app.gameOf();
  const names = played.seats.map(({ name }) => isolated(name));
  const ended = game.over || played.stopped || Boolean(game.halted);
  const hand = ended || played.seats[game.seat].bot ? null : app.hand;
  const story = view.story(game, names);
  const canUndo = played.stopped || played.actions.some((action) => action.by !== "bot");
  const bar = h(
    "nav.bar",
    {},
    button("undo.quiet", "↶ Undo", () => app.undo(), { key: "U", disabled: !canUndo }),
    h("p", {}, ended ? `Game ${app.evening.games.length}` : view.progress(game)),
    rulesButton(app),
    button("menu.quiet", "Menu", () => app.change({ screen: "evening" })),
  );
  const title = heading(ended ? outcome(played, game) : `${names[game.seat]} to play`);
  const stage = h(
    `div.stage.${story.mood ?? ""}`,
    {},
    view.board(game),
    story.stamp && !ended && h("b.stamp", { "aria-hidden": "true" }, story.stamp),
    h("p.story", { "data-told": true }, game.halted ?? story.text),
    h("p.unseen", { "data-told": true }, title.textContent, ended ? "" : ". ", !ended && story.spoken),
  );
  if (ended) return h("section.ending", {}, bar, title, scoreboard(app, game, ended), stage, questions(app));
  const waiting = h("p.waiting", {}, `${names[game.seat]} is playing…`);
  return h(
    "section.game",
    { "data-seat": game.seat },
    bar,
    scoreboard(app, game, ended),
    title,
    stage,
    h("div.controls", {}, hand ? view.controls(game, hand) : waiting),
  );
}

// The evening

/** @param {App} app */
export function eveningScreen(app) {
  const { evening, played } = app;
  const game = app.gameOf();
  const going = !(game.over || played.stopped || game.halted);
  const games = evening.games.map((each) => {
    const given = each.fun.filter(Boolean);
    const names = each.seats.map(({ name }) => isolated(name)).join(", ");
    return h(
      "li",
      {},
      h("b", {}, outcome(each, app.gameOf(each))),
      h("p.soft", {}, names, given.length > 0 && ` · fun ${given.join(", ")}`),
      each.notes && h("p.note", { dir: "auto" }, each.notes),
    );
  });
  const forget = () => app.change({ screen: "setup", games: [], draft: [] });
  return h(
    "section.evening",
    {},
    h("nav.bar", {}, button("back.quiet", "← Back to the game", () => app.resume()), h("p"), rulesButton(app)),
    heading("This evening"),
    h("ol.games", {}, games),
    sendButton(app),
    going && diceChoice(app, game),
    going
      ? button("stop", "Stop this game here", () => app.stop())
      : button("reseat", "Start another game", () => app.change({ screen: "setup" })),
    h(
      "details",
      {},
      h("summary", {}, "Copy the log as text"),
      h("textarea", { readonly: true, rows: 6, "aria-label": "The log" }, app.log.slice(1)),
    ),
    h(
      "details",
      {},
      h("summary", {}, "Begin a new evening"),
      h("p", {}, `This wipes ${many(games.length, "game")} from this device. Save the log first.`),
      button("forget.danger", "Wipe them, and begin again", forget),
    ),
    h(
      "p.soft",
      {},
      "The games are kept on this device, even if you close the page. Nothing is sent until you send it.",
    ),
  );
}
