// Plays each page in a frame, through its controls alone, and prints what the reader would see.
// `games` is a list of {page, predictions, states}, where `states` lists a table's states.

function play(frame, { predictions, states }) {
  const page = frame.contentDocument;
  const byId = (id) => page.getElementById(id);
  const buttons = [...byId("guess").querySelectorAll("button")];
  const control = byId("guess").querySelector("input, select");
  const pressed = (button) => Number(button.getAttribute("aria-pressed") === "true");
  const seen = { states: [], start: byId("score").textContent };

  // After each round the input holds the current state.
  function current() {
    if (states) return states[control.selectedIndex];
    return control ? control.value.replaceAll(" ", "") : buttons.map(pressed).join();
  }

  if (control && !states && predictions.length) {
    control.value = "1, x";
    byId("predict").click();
    seen.refusal = byId("message").textContent;
  }
  for (const prediction of predictions) {
    if (states) control.selectedIndex = states.indexOf(prediction);
    else if (control) control.value = prediction;
    else prediction.split(",").forEach((bit, i) => pressed(buttons[i]) != bit && buttons[i].click());
    byId("predict").click();
    seen.states.push(current());
  }
  seen.score = byId("score").textContent;
  seen.over = byId("predict").disabled;
  seen.witness = byId("witness").textContent;
  seen.title = page.title;
  seen.scripts = page.scripts.length;
  seen.labels = [...page.querySelectorAll("#guess button, option")].map((e) => e.textContent);
  seen.requests = frame.contentWindow.performance.getEntriesByType("resource").length;
  byId("restart").click();
  seen.restarted = byId("score").textContent;
  byId("finish").click();
  seen.suggested = byId("score").textContent;
  return seen;
}

const frames = games.map(({ page }) =>
  document.body.appendChild(Object.assign(document.createElement("iframe"), { srcdoc: page })),
);
onload = () => {
  const report = JSON.stringify(frames.map((frame, i) => play(frame, games[i])));
  document.body.textContent = `REPORT ${encodeURIComponent(report)} END`;
};
