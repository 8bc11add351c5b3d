// Plays each page in a frame as small as a phone, through its controls alone, and reports what the
// reader would see. `games` is a list of {page, predictions, states}; `states` are a table's.
// With no predictions it always takes the last choice that the controls offer.

function play(frame, { predictions, states }) {
  const [view, page] = [frame.contentWindow, frame.contentDocument];
  const byId = (id) => page.getElementById(id);
  const all = (selector) => [...page.querySelectorAll(selector)];
  const text = (id) => byId(id).textContent;
  const controls = () => ["button", "select", "input"].map((x) => all(`#guess ${x}`));
  const pressed = (button) => Number(button.getAttribute("aria-pressed") === "true");
  const isOver = () => !byId("ending").hidden;
  const isVisible = (id) => byId(id).getClientRects().length > 0;
  const seen = { answers: [], rounds: [], faults: [], start: text("score"), outOfView: 0 };

  // The page's clock and its coins are in our hands.
  let pending = null;
  view.setTimeout = (action) => ((pending = action), 1);
  view.clearTimeout = () => void (pending = null);
  view.Math.random = () => 0.999999;

  function enter(state) {
    const [buttons, menus, [field]] = controls();
    if (states) return (menus[0].selectedIndex = states.indexOf(state));
    if (field) return (field.value = state);
    state.split(",").forEach((entry, i) => {
      if (menus.length) menus[i].selectedIndex = entry;
      else if (pressed(buttons[i]) != entry) buttons[i].click();
    });
  }

  function enterLast() {
    const [buttons, menus, [field]] = controls();
    for (const menu of menus) menu.selectedIndex = menu.length - 1;
    for (const button of buttons) if (!pressed(button)) button.click();
    if (field) field.value = JSON.parse(text("game")).values.map((values) => values - 1);
  }

  function submit() {
    byId("predict").click();
    if (text("fault")) seen.faults.push(text("fault"));
    const rows = all("#last dt").map((dt) => [dt.textContent, dt.nextSibling]);
    const shown = new Map(rows).get("answer shown");
    seen.answers.push((shown?.querySelector("title") ?? shown)?.textContent);
    const marked = all("#last .wrong").map((e) => e.getAttribute("d").split("M").length - 1);
    const wrong = marked.reduce((a, b) => a + b, all("#last mark").length);
    seen.rounds.push([rows.length - 1, wrong]);
    const { top, bottom } = byId("outcome").getBoundingClientRect();
    seen.outOfView += top < -1 || bottom > view.innerHeight + 1;
  }

  const [buttons, , [field]] = controls();
  for (const typed of field && predictions ? ["1, x", "1, 7", "1, 1", "1,,0,0,0,0,0,0,0,0"] : []) {
    field.value = typed;
    byId("predict").click();
    seen.faults.push(text("fault"));
    field.dispatchEvent(new view.Event("input", { bubbles: true }));
    seen.faults.push(text("fault"));
  }
  seen.labels = all("#guess button, option").map((e) => e.textContent);
  seen.tabStops = buttons.filter((button) => button.tabIndex === 0).length;
  if (buttons.length > 1) {
    buttons[0].focus();
    buttons[0].dispatchEvent(new view.KeyboardEvent("keydown", { key: "ArrowRight" }));
    seen.arrowedTo = buttons.indexOf(page.activeElement);
    const look = () => view.getComputedStyle(buttons[0], "::before").borderTopWidth;
    seen.looks = [look(), (buttons[0].click(), look())];
  }

  view.scrollTo(0, 0);
  for (const prediction of predictions ?? []) enter(prediction), submit();
  while (!predictions && !isOver() && seen.rounds.length < 50) enterLast(), submit();
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.focus = page.activeElement.id;
  seen.score = text("score");
  seen.over = isOver();
  seen.asks = ["question", "guess", "predict"].some(isVisible);
  seen.witness = all("#witness li").map((item) => item.textContent);
  seen.history = [all("#history li").length, byId("earlier").hidden ? "" : text("omitted")];
  while (!byId("earlier").hidden) byId("more").click();
  seen.wholeHistory = all("#history li").length;
  seen.title = page.title;
  seen.text = page.querySelector("h1 + p").textContent;
  seen.controls = isVisible("controls") && text("controls");
  seen.scripts = page.scripts.length;
  seen.requests = view.performance.getEntriesByType("resource").length;

  byId("restart").click();
  seen.restarted = text("score");
  if (isOver()) return { ...seen, suggested: seen.restarted };
  byId("finish").click();
  seen.running = [text("finish"), pending !== null];
  if (pending) byId("finish").click();
  seen.paused = [text("finish"), pending !== null];
  if (!isOver()) byId("finish").click();
  while (pending) pending();
  seen.suggested = text("score");

  byId("restart").click();
  const click = (detail) => new view.MouseEvent("click", { detail, bubbles: true, cancelable: true });
  for (const event of [click(1), click(2)]) byId("predict").dispatchEvent(event);
  seen.doubleClicked = text("score");
  return seen;
}

const frames = games.map(({ page }) =>
  document.body.appendChild(
    Object.assign(document.createElement("iframe"), { srcdoc: page, width: 360, height: 600 }),
  ),
);
onload = () => {
  const seen = JSON.stringify(frames.map((frame, i) => play(frame, games[i])));
  document.body.textContent = ["REPORT", encodeURIComponent(seen), "END\n"].join(" ");
  window.dump?.(document.body.textContent);
};
