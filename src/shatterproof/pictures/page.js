
// The game.

const HISTORY_PAGE = 50;
const FIRST_DELAY = 600; // in milliseconds. "Play on" speeds up, so that a long game ends too
const LEAST_DELAY = 100;
const MOST_ROUNDS_AT_ONCE = 500;

const same = (a, b) => String(a) === String(b);
const input = makeInput();
let position, answers, rounds, mistakes, forks, listed, timer;

function play(prediction) {
  const offered = answers.map((answer) => answer.state);
  position = answers.find((answer) => !same(answer.state, prediction)) ?? answers[0];
  answers = position.children();
  const [answer, wrong] = [position.state, !same(position.state, prediction)];
  mistakes += Number(wrong);
  forks += offered.length - 1;
  const other = offered.find((state) => !same(state, answer));
  rounds.push({ prediction, answer, wrong, other, forked: offered.length > 1 });
}

function details({ prediction, answer, other }) {
  const row = (name, ...x) => [element("dt", {}, name), element("dd", {}, ...showState(...x))];
  if (prediction === undefined) return row("first state", answer);
  const rows = [...row("you predicted", prediction, answer), ...row("answer shown", answer)];
  return other === undefined ? rows : [...rows, ...row("other answer", other)];
}

function verdict({ prediction, answer, wrong, other }) {
  if (prediction === undefined) return "Your prediction starts out as a copy of the current state.";
  if (!wrong) return "Right.";
  const cells = game.states ? [] : wrongCells(prediction, answer).map(nodeName);
  const named = cells.slice(0, 12).join(", ") + (cells.length > 12 ? ", …" : "");
  const nouns = game.nodes ? ["", ""] : game.bits ? ["node ", "nodes "] : ["entry ", "entries "];
  const where = cells.length ? `Wrong at ${nouns[Number(cells.length > 1)]}${named}.` : "Wrong.";
  return other === undefined
    ? `${where} This was no fork: the adversary's plan had only one answer.`
    : `${where} This was a fork: both answers below fit, so any prediction would have been wrong.`;
}

function historyItem(number) {
  const round = rounds[number];
  const outcome = (round.wrong ? "mistake" : "right") + (round.forked ? " at a fork" : "");
  const heading = element("span", {}, number ? `Round ${number}: ${outcome}` : "Start");
  return element("li", { value: number }, heading, element("dl", {}, ...details(round)));
}

// The list holds a run of rounds, latest first. Only its two ends change.
function showHistory() {
  const [list, first] = [byId("history"), Math.max(0, rounds.length - listed)];
  while (list.lastChild?.value < first) list.lastChild.remove();
  for (let t = (list.firstChild?.value ?? first - 1) + 1; t < rounds.length; t++) {
    list.prepend(historyItem(t));
  }
  for (let t = list.lastChild.value - 1; t >= first; t--) list.append(historyItem(t));
  byId("earlier").hidden = first === 0;
  byId("omitted").textContent = `Not shown: the start and ${count(first - 1, "earlier round")}.`;
}

function refresh() {
  const over = answers.length === 0;
  byId("score").textContent =
    `${count(mistakes, "mistake")} in ${count(rounds.length - 1, "round")}; ` +
    `${forks} of ${count(game.forks, "fork")} used`;
  byId("fault").textContent = "";
  byId("message").textContent = timer && !over ? "Playing on." : verdict(rounds.at(-1));
  if (over) byId("message").prepend("The game is over. ");
  byId("last").replaceChildren(...details(rounds.at(-1)));
  for (const id of ["predict", "hint", "finish"]) byId(id).setAttribute("aria-disabled", over);
  input.set(position.state);
  showHistory();
  byId("ending").hidden = !over;
  if (!over) return;
  byId("result").textContent =
    `You made ${count(mistakes, "mistake")}. No learner makes fewer than ${game.forks}.`;
  byId("witness").replaceChildren(...position.words().map((line) => element("li", {}, line)));
  if (rounds.length > 1) byId("result").focus({ preventScroll: true });
}

const suggestion = () => answers[Math.floor(Math.random() * answers.length)].state;

function pause() {
  timer = clearTimeout(timer);
  byId("finish").textContent = "Play on";
}

function playOn(ticks) {
  const speed = 1.15 ** ticks / FIRST_DELAY; // in rounds per millisecond
  const batch = Math.min(MOST_ROUNDS_AT_ONCE, Math.ceil(speed * LEAST_DELAY));
  for (let i = 0; i < batch && answers.length; i++) play(suggestion());
  pause();
  if (answers.length) {
    timer = setTimeout(() => playOn(ticks + 1), Math.max(LEAST_DELAY, 1 / speed));
    byId("finish").textContent = "Pause";
  }
  refresh();
}

function restart() {
  pause();
  position = ROOTS[game.proof.kind](game);
  answers = position.children();
  [rounds, mistakes, forks, listed] = [[{ answer: position.state }], 0, 0, HISTORY_PAGE];
  byId("history").replaceChildren();
  refresh();
}

byId("round").onsubmit = (event) => {
  event.preventDefault();
  if (!answers.length) return;
  pause();
  try {
    play(input.get());
    refresh();
  } catch (error) {
    byId("fault").textContent = error.message;
  }
};
byId("round").oninput = () => (byId("fault").textContent = "");
byId("hint").onclick = () => {
  if (answers.length) input.set(suggestion());
  byId("fault").textContent = "";
};
byId("finish").onclick = () => {
  if (!timer) return answers.length && playOn(0);
  pause();
  refresh();
};
byId("more").onclick = () => {
  listed *= 2;
  showHistory();
  if (byId("earlier").hidden) document.querySelector("#earlier + details summary").focus();
};
byId("restart").onclick = () => {
  restart();
  byId("predict").focus();
};
byId("question").textContent = input.question;
restart();
