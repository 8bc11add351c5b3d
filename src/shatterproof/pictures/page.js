
// The game's controls. Names reach the page only through textContent, so they stay text.

const HISTORY_ROWS = 200;
const ROUNDS_PER_FRAME = 200;
const LARGEST_OPEN_MATRIX = 32;
const LARGEST_PRINTED_MATRIX = 256;

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const same = (a, b) => String(a) === String(b);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each kind of input has set(state), and get(), which throws if it holds no state.
function bitsInput() {
  const isOn = (button) => button.getAttribute("aria-pressed") === "true";
  const buttons = Array.from({ length: game.n }, (_, i) => {
    const button = element("button", { type: "button" }, game.nodes?.[i] ?? String(i));
    button.onclick = () => button.setAttribute("aria-pressed", !isOn(button));
    return button;
  });
  byId("guess").append(...buttons);
  return {
    question: "Which nodes are on next? Click a node to switch it; dark ones are on.",
    set: (state) => buttons.forEach((b, i) => b.setAttribute("aria-pressed", state[i] === 1n)),
    get: () => buttons.map((button) => (isOn(button) ? 1n : 0n)),
  };
}

function nameInput() {
  const select = element("select", { ariaLabel: "next state" });
  for (const name of game.states) select.append(new Option(name));
  byId("guess").append(select);
  return {
    question: "Which state is next?",
    set: (state) => (select.selectedIndex = game.states.indexOf(state)),
    get: () => game.states[select.selectedIndex],
  };
}

function numbersInput() {
  const field = element("input", { ariaLabel: "next state", autocomplete: "off" });
  const form = count(game.n, "integer") + (game.base ? ` from 0 to ${game.base - 1}` : "");
  const fits = (part) => /^-?\d+$/.test(part) && (!game.base || (part >= 0 && part < game.base));
  byId("guess").append(field);
  return {
    question: `Which state is next? Type ${form}.`,
    set: (state) => (field.value = state.join(", ")),
    get() {
      const parts = field.value.split(/[\s,()[\]]+/).filter(Boolean);
      if (parts.length !== game.n || !parts.every(fits)) throw new Error(`A state is ${form}.`);
      return parts.map(BigInt);
    },
  };
}

function showState(state) {
  if (game.states) return state;
  if (game.nodes) return `{${game.nodes.filter((_, i) => state[i]).join(", ")}}`;
  if (game.base !== 2) return state.join(", ");
  const cell = Math.max(1, Math.min(16, Math.floor(320 / game.n)));
  const strip = element("canvas", { width: cell * game.n, height: 16, title: state.join("") });
  const pen = strip.getContext("2d");
  state.forEach((bit, i) => {
    pen.fillStyle = bit ? "#1f2937" : "#f0f1f3";
    pen.fillRect(i * cell, 0, cell - (cell > 3 && i < game.n - 1 ? 1 : 0), 16);
  });
  return strip;
}

function showWitness(witness) {
  if (!Array.isArray(witness)) return witness ?? "Any function in the class.";
  if (!Array.isArray(witness[0])) return `parameter bits ${witness.join("")}`;
  const texts = witness.map((row) => row.map(String));
  const width = texts.flat().reduce((most, text) => Math.max(most, text.length), 1);
  const name = (i) => (game.nodes ? `   ${game.nodes[i]}` : "");
  return texts.map((row, i) => row.map((x) => x.padStart(width)).join(" ") + name(i)).join("\n");
}

const input = game.states ? nameInput() : game.base === 2 ? bitsInput() : numbersInput();
let position, answers, round, mistakes, forks, timer;

function record(prediction, outcome) {
  const shown = [prediction === null ? "" : showState(prediction), showState(position.state)];
  const cells = [String(round), ...shown, outcome].map((content) => element("td", {}, content));
  const className = outcome.startsWith("mistake") ? "mistake" : "";
  byId("history").prepend(element("tr", { className }, ...cells));
  byId("history").children[HISTORY_ROWS]?.remove();
}

function refresh(message) {
  const over = answers.length === 0;
  byId("score").textContent =
    `${count(mistakes, "mistake")} in ${count(round, "round")}; ` +
    `${forks} of ${count(game.branchings, "branching")} used`;
  byId("message").textContent = over
    ? `The game is over. You made ${count(mistakes, "mistake")}; ` +
      `no learner makes fewer than ${game.branchings}.`
    : message;
  for (const id of ["predict", "hint", "finish"]) byId(id).disabled = over;
  byId("question").hidden = byId("guess").hidden = over;
  byId("ending").hidden = !over;
  byId("ending").open = (game.n ?? 0) <= LARGEST_OPEN_MATRIX;
  if (over) {
    byId("witness").textContent =
      game.n > LARGEST_PRINTED_MATRIX
        ? "It is too large to print here. `shatterproof streams` writes it out."
        : showWitness(position.witness());
  }
  input.set(position.state);
}

function play(prediction) {
  const forked = answers.length > 1;
  position = answers.find((answer) => !same(answer.state, prediction)) ?? answers[0];
  answers = position.children();
  const wrong = !same(position.state, prediction);
  round += 1;
  mistakes += wrong ? 1 : 0;
  forks += forked ? 1 : 0;
  record(prediction, forked ? "mistake (branching)" : wrong ? "mistake" : "right");
  if (forked) return "Wrong. The adversary had two answers, so any prediction would have been.";
  return wrong ? "Wrong, though the adversary had only one answer here." : "Right.";
}

const suggestion = () => answers[Math.floor(Math.random() * answers.length)].state;

function playOn() {
  clearTimeout(timer);
  for (let i = 0; i < ROUNDS_PER_FRAME && answers.length; i++) play(suggestion());
  refresh("Playing on.");
  if (answers.length) timer = setTimeout(playOn);
}

function restart() {
  clearTimeout(timer);
  position = ROOTS[game.proof.kind](game);
  answers = position.children();
  round = mistakes = forks = 0;
  byId("history").replaceChildren();
  record(null, "start");
  refresh("Your prediction starts out as the current state.");
}

byId("round").onsubmit = (event) => {
  event.preventDefault();
  try {
    if (answers.length) refresh(play(input.get()));
  } catch (error) {
    byId("message").textContent = error.message;
  }
};
byId("hint").onclick = () => input.set(suggestion());
byId("finish").onclick = playOn;
byId("restart").onclick = restart;
byId("question").textContent = input.question;
byId("promise").textContent =
  `Whatever you predict, it forces at least ${count(game.branchings, "mistake")}.`;
restart();
