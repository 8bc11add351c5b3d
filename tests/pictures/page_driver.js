// Plays each page in a frame as narrow as a phone, through its controls alone, and reports what
// the reader would see. `games` is a list of {page, predictions, states}; `states` are a table's.

function play(frame, { predictions, states }) {
  const [view, page] = [frame.contentWindow, frame.contentDocument];
  const byId = (id) => page.getElementById(id);
  const all = (selector) => [...page.querySelectorAll(selector)];
  const text = (id) => byId(id).textContent;
  const [buttons, menus, [field]] = ["button", "select", "input"].map((x) => all(`#guess ${x}`));
  const pressed = (button) => Number(button.getAttribute("aria-pressed") === "true");
  const seen = { states: [], rounds: [], faults: [], start: text("score") };

  // The page's clock is in our hands.
  let pending = null;
  view.setTimeout = (action) => ((pending = action), 1);
  view.clearTimeout = () => void (pending = null);

  // After each round the input holds the current state.
  function current() {
    if (states) return states[menus[0].selectedIndex];
    if (field) return field.value.replaceAll(" ", "");
    return [...buttons.map(pressed), ...menus.map((menu) => menu.selectedIndex)].join();
  }

  function enter(state) {
    if (states) return (menus[0].selectedIndex = states.indexOf(state));
    if (field) return (field.value = state);
    state.split(",").forEach((entry, i) => {
      if (menus.length) menus[i].selectedIndex = entry;
      else if (pressed(buttons[i]) != entry) buttons[i].click();
    });
  }

  for (const typed of field ? ["1, x", "1, 7", "1, 1"] : []) {
    field.value = typed;
    byId("predict").click();
    seen.faults.push(text("fault"));
    field.dispatchEvent(new view.Event("input", { bubbles: true }));
    seen.faults.push(text("fault"));
  }
  seen.tabStops = buttons.filter((button) => button.tabIndex === 0).length;
  if (buttons.length > 1) {
    buttons[0].focus();
    buttons[0].dispatchEvent(new view.KeyboardEvent("keydown", { key: "ArrowRight" }));
    seen.arrowedTo = buttons.indexOf(page.activeElement);
    const look = () => view.getComputedStyle(buttons[0], "::before").borderTopWidth;
    seen.looks = [look(), (buttons[0].click(), look())];
  }

  const place = () => byId("predict").getBoundingClientRect();
  const { x, y } = place();
  for (const prediction of predictions) {
    enter(prediction);
    byId("predict").click();
    seen.states.push(current());
    const marked = all("#last .wrong").map((e) => e.getAttribute("d").split("M").length - 1);
    const wrong = marked.reduce((a, b) => a + b, all("#last mark").length);
    seen.rounds.push([all("#last dd").length - 1, wrong]);
  }
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.focus = page.activeElement.id;
  seen.moved = place().x !== x || place().y !== y;
  page.elementFromPoint(x + 9, y + 9).click(); // a second tap
  seen.score = text("score");
  seen.over = !byId("ending").hidden;
  seen.witness = all("#witness li").map((item) => item.textContent);
  seen.history = [all("#history li").length, byId("earlier").hidden ? "" : text("omitted")];
  while (!byId("earlier").hidden) byId("more").click();
  seen.wholeHistory = all("#history li").length;
  seen.title = page.title;
  seen.text = page.querySelector("h1 + p").textContent;
  seen.scripts = page.scripts.length;
  seen.labels = all("#guess button, option").map((e) => e.textContent);
  seen.requests = view.performance.getEntriesByType("resource").length;

  byId("restart").click();
  seen.restarted = text("score");
  byId("finish").click();
  seen.running = [text("finish"), pending !== null];
  byId("finish").click();
  seen.paused = [text("finish"), pending !== null];
  byId("finish").click();
  while (pending) pending();
  seen.suggested = text("score");
  return seen;
}

const frames = games.map(({ page }) =>
  document.body.appendChild(
    Object.assign(document.createElement("iframe"), { srcdoc: page, width: 390, height: 2000 }),
  ),
);
onload = () => {
  const seen = JSON.stringify(frames.map((frame, i) => play(frame, games[i])));
  document.body.textContent = ["REPORT", encodeURIComponent(seen), "END\n"].join(" ");
  window.dump?.(document.body.textContent);
};
