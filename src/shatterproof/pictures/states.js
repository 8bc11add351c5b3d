
// How a label is shown and entered. Names reach the page only as text nodes, so they stay text.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const nodeName = (i) => game.nodes?.[i] ?? String(i);
const valueName = (i, value) => game.names?.[i][value] ?? String(value);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const wrongCells = (state, truth) => [...state.keys()].filter((i) => state[i] !== truth[i]);

// A row of cells, with a bar under each that is wrong.
function strip(state, wrong) {
  const [n, on] = [game.n, [...state.keys()].filter((i) => state[i])];
  const cells = (list, y, height) => list.map((i) => `M${i},${y}h1v${height}h-1z`).join("");
  const grid = n <= 64 ? cells([...state.keys()], 1, 16) : `M0,1h${n}v16h-${n}z`;
  const size = { width: 17 * n, height: 23, viewBox: `-.05 0 ${n + 0.1} 23` };
  return shape(
    "svg",
    { ...size, class: "strip", preserveAspectRatio: "none", role: "img" },
    shape("title", {}, state.join("")),
    shape("path", { class: "on", d: cells(on, 1, 16) }),
    shape("path", { class: "grid", d: grid }),
    shape("path", { class: "wrong", d: cells(wrong, 19, 4) }),
  );
}

// The parts in which `state` differs from `truth` are marked.
function showLabel(state, truth = state) {
  const marked = (text, wrong) => (wrong ? element("mark", {}, text) : text);
  if (!Array.isArray(state)) return [marked(state, state !== truth)];
  if (game.bits) {
    const on = game.nodes?.filter((_, i) => state[i]).join(", ");
    return [strip(state, wrongCells(state, truth)), game.nodes ? `{${on}}` : ""];
  }
  return state.flatMap((x, i) => [i ? ", " : "", marked(valueName(i, x), x !== truth[i])]);
}

// Each kind of input has its help, set(move), and get(), which throws if it holds no move.
function bitsInput() {
  const isOn = (button) => button.getAttribute("aria-pressed") === "true";
  const buttons = game.values.map((_, i) => {
    const button = element("button", { type: "button", tabIndex: i ? -1 : 0 }, nodeName(i));
    const moves = { ArrowLeft: i - 1, ArrowRight: i + 1, ArrowUp: i - 10, ArrowDown: i + 10 };
    button.onclick = () => button.setAttribute("aria-pressed", !isOn(button));
    // Tab stops at one node only, and the arrow keys move between them.
    button.onkeydown = (event) => {
      const next = buttons[{ ...moves, Home: 0, End: game.n - 1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      buttons.forEach((other) => (other.tabIndex = other === next ? 0 : -1));
      next.focus();
    };
    return button;
  });
  byId("guess").append(...buttons);
  byId("guess").setAttribute("role", "toolbar");
  return {
    help:
      "Press a node to switch it. A filled square is on, or 1." +
      (game.n > 14 ? ` Scroll, or use the arrow keys, to reach all ${game.n}.` : ""),
    set: (state) => buttons.forEach((b, i) => b.setAttribute("aria-pressed", state[i] === 1n)),
    get: () => buttons.map((button) => (isOn(button) ? 1n : 0n)),
  };
}

function menu(label, names) {
  const select = element("select");
  select.setAttribute("aria-label", label);
  for (const name of names) select.append(new Option(name));
  return byId("guess").appendChild(select);
}

function nameInput({ question, moves }) {
  const select = menu(question, moves);
  return {
    help: "",
    takes: (label) => moves.includes(label),
    set: (move) => (select.selectedIndex = moves.indexOf(move)),
    get: () => moves[select.selectedIndex],
  };
}

function valuesInput() {
  const selects = game.names.map((names, i) => menu(`coordinate ${nodeName(i)}`, names));
  return {
    help: "Choose each coordinate.",
    set: (state) => selects.forEach((select, i) => (select.selectedIndex = Number(state[i]))),
    get: () => selects.map((select) => BigInt(select.selectedIndex)),
  };
}

function numbersInput() {
  const field = byId("guess").appendChild(element("input", { autocomplete: "off" }));
  field.setAttribute("aria-label", "your prediction");
  function read(text, i) {
    if (!text) throw new Error(`Entry ${i + 1} is empty.`);
    if (!/^[-+]?\d+$/.test(text)) throw new Error(`“${text}” is not a whole number.`);
    const [entry, values] = [BigInt(text), game.values[i]];
    if (!values || (entry >= 0 && entry < values)) return entry;
    throw new Error(`${text} is out of range: that entry runs from 0 to ${values - 1}.`);
  }
  return {
    help: `Type ${count(game.n, "whole number")}.`,
    set: (state) => (field.value = state.join(", ")),
    get() {
      const typed = field.value.replaceAll("\u2212", "-").replace(/^[\s([]+|[\s)\]]+$/g, "");
      const state = typed.split(/\s*[,;]\s*|\s+/).map(read);
      if (state.length === game.n) return state;
      throw new Error(`You typed ${count(state.length, "number")}, but a state has ${game.n}.`);
    },
  };
}

function makeInput(request) {
  if (typeof request.moves?.[0] === "string") return nameInput(request);
  return game.bits ? bitsInput() : game.names ? valuesInput() : numbersInput();
}
