
// The game. A scene is an ending, {member()}, or a turn: {given, request, suggestion(), meet(move)}.
// `meet` returns the round, or null if the move was not one, and the next scene.
// A round is {verdict, mark, rows, costs}. A row is [heading, label, what the label should be].

const HISTORY_PAGE = 50;
const FIRST_DELAY = 600; // in milliseconds. "Play on" speeds up, so that a long game ends too
const LEAST_DELAY = 100;
const DOUBLE_CLICK = 500;
const MOST_ROUNDS_AT_ONCE = 500;

let scene, input, rounds, totals, listed, timer;
let lastClick = -Infinity;

// Costs are exact: [numerator, denominator].
function plus([a, b], cost) {
  const [c, d = 1n] = String(cost).split("/").map(BigInt);
  const gcd = (x, y) => (y ? gcd(y, x % y) : x < 0n ? -x : x);
  const common = gcd(a * d + c * b, b * d);
  return [(a * d + c * b) / common, (b * d) / common];
}

function score() {
  const [paid, ...others] = totals.map(([a, b], i) => {
    const total = b === 1n ? `${a}` : `${a}/${b}`;
    return game.tallies[i][total === "1" ? 0 : 1].replace("#", total);
  });
  return [`${paid} in ${count(rounds.length - 1, "round")}`, ...others].join("; ");
}

function play(move) {
  const [round, next] = scene.meet(move);
  scene = next;
  if (!round) return;
  rounds.push(round);
  totals = totals.map((total, i) => plus(total, round.costs[i]));
}

const details = (rows) =>
  rows.flatMap(([heading, ...labels]) => [
    element("dt", {}, heading),
    element("dd", {}, ...showLabel(...labels)),
  ]);

function historyItem(number) {
  const { mark, rows } = rounds[number];
  const heading = element("span", {}, number ? `Round ${number}: ${mark}` : "Start");
  const list = element("dl", {}, ...details(rows));
  return element("li", { value: number, hidden: !rows.length }, heading, list);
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

function showRequest({ request, given }) {
  if (input?.request !== request) {
    byId("guess").replaceChildren();
    input = { takes: Array.isArray, ...makeInput(request), request };
    byId("question").textContent = `${request.question} ${input.help}`;
    byId("predict").textContent = request.action;
  }
  byId("given").replaceChildren(...details(given));
  if (given.length && input.takes(given[0][1])) input.set(given[0][1]);
}

function refresh() {
  const [over, last] = [Boolean(scene.member), rounds.length > 1 ? rounds.at(-1) : null];
  byId("score").textContent = score();
  byId("fault").textContent = "";
  byId("message").textContent = timer && !over ? "Playing on." : (last?.verdict ?? "");
  byId("last").replaceChildren(...details(last?.rows ?? []));
  showHistory();
  byId("turn").hidden = over;
  byId("ending").hidden = byId("result").hidden = !over;
  if (!over) return showRequest(scene);
  byId("witness").replaceChildren(...scene.member().map((line) => element("li", {}, line)));
  if (last) byId("result").focus({ preventScroll: true });
}

// The outcome, and then the next question if both fit on the screen.
function keepInView() {
  const fits = byId("round").offsetHeight <= innerHeight;
  byId(fits ? "round" : "outcome").scrollIntoView({ block: "nearest" });
}

function pause() {
  timer = clearTimeout(timer);
  byId("finish").textContent = "Play on";
}

function playOn(ticks) {
  const speed = 1.15 ** ticks / FIRST_DELAY; // in rounds per millisecond
  const batch = Math.min(MOST_ROUNDS_AT_ONCE, Math.ceil(speed * LEAST_DELAY));
  for (let i = 0; i < batch && !scene.member; i++) play(scene.suggestion());
  pause();
  if (!scene.member) {
    timer = setTimeout(() => playOn(ticks + 1), Math.max(LEAST_DELAY, 1 / speed));
    byId("finish").textContent = "Pause";
  }
  refresh();
  if (ticks === 0) keepInView();
}

function restart() {
  pause();
  scene = game.kind === "scenes" ? listedScene(game, 0) : forkScene(game, ROOTS[game.kind](game));
  rounds = [{ rows: scene.picked ? [] : scene.given }];
  [totals, listed] = [game.tallies.map(() => [0n, 1n]), HISTORY_PAGE];
  byId("history").replaceChildren();
  refresh();
}

// The second half of a double click or tap does nothing, whichever button it lands on.
// A key's click has no detail.
function swallowSecondClick(event) {
  if (!event.detail || !event.target.closest("#predict, #finish, #restart")) return;
  if (event.timeStamp - lastClick < DOUBLE_CLICK) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = event.timeStamp;
}

addEventListener("click", swallowSecondClick, { capture: true });
byId("round").onsubmit = (event) => {
  event.preventDefault();
  if (scene.member) return;
  pause();
  try {
    play(input.get());
    refresh();
  } catch (error) {
    byId("fault").textContent = error.message;
  }
  keepInView();
};
byId("round").oninput = () => (byId("fault").textContent = "");
byId("hint").onclick = () => {
  input.set(scene.suggestion());
  byId("fault").textContent = "";
};
byId("finish").onclick = () => {
  if (!timer) return playOn(0);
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
restart();
