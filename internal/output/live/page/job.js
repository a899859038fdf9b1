// One job: where it stands, its curves, the steps of one run, and a table of all.

import { chart } from "./chart.js";
import { badge, bar, count, figure, html, jobBadge, plural } from "./dom.js";
import { purpose, statsView, timeLeftView } from "./glance.js";
import { resultsView } from "./results.js";

// A larger job shows only so many runs, the leading ones.
const shownRuns = 200;
const shownGroups = 8;

const swatch = (strategy) => html("span", { class: `swatch ${strategy}` });

function alerts(job) {
  const alert = (title, lines) => html("div", { class: "card alert" }, html("h3", {}, title),
    lines.map((line) => html("p", {}, line)));
  return html("div", {},
    job.waiting && alert(`Waiting for ${job.waiting}`, []),
    job.warnings && alert("About the data", job.warnings));
}

function steps(job, run) {
  const rows = run.curve.map((step, i) => html("tr", {},
    html("td", { class: "number soft" }, count(i + 1)),
    html("td", { class: "move" },
      step.remove ? html("span", { class: "bad" }, "drop ") : html("span", { class: "good" }, "add "),
      step.groups.join(", ")),
    html("td", { class: "number" }, step.score_text)));
  const none = run.selects ? "No steps so far." : `It scores all ${job.noun}s, and takes no steps.`;
  return html("div", { class: "steps" },
    html("h3", {}, swatch(run.strategy), run.name),
    html("p", { class: "note" }, rows.length > 0 ? "Its steps, the latest first" : none),
    html("div", { class: "scroll" }, html("table", {}, html("tbody", {}, rows.reverse()))));
}

function curves(job, runs, focus, width) {
  const strategies = [...new Set(runs.map((run) => run.strategy))];
  const nested = focus.nested && focus.state === "running" &&
    ` This is one of several searches. The others each leave out some rows, to learn how many ${job.noun}s are worth keeping.`;
  return html("section", { class: "card curves" },
    html("figure", {},
      html("figcaption", { class: "line" },
        html("h3", {}, "Validation score after each step"),
        strategies.length > 1 && html("span", { class: "legend note" },
          strategies.map((name) => html("span", {}, swatch(name), name)))),
      html("p", { class: "note" }, `A step adds a ${job.noun} (●) or drops one (○).`,
        runs.length > 1 && " Each line is a run.", runs.some((run) => run.score_text && run.steps === 0) && " A dashed one took no steps.",
        runs.some((run) => run.held_out_text) && " Validation scores are from the rows that steer a search, so they flatter it."),
      html("div", { class: "plot" }, width && chart(runs, focus, width, job.metric_title))),
    steps(job, focus),
    html("p", { class: "note meaning" }, html("b", {}, `${focus.name}. `), focus.meaning, nested));
}

function activity({ state, progress }, running) {
  if (state !== "running" || !running) return badge(state === "running" ? "stopped" : state);
  const { low = 0, high = 0 } = progress?.searched ?? {};
  if (low === 1) return html("span", { class: "activity" }, bar(progress.finished ?? 0, 1), "training and testing");
  return html("span", { class: "activity" }, bar((low + high) / 2, 1), high > 0 || progress?.done ? "searching" : "starting");
}

function selection(job, run, whole) {
  const limit = whole ? Infinity : run.selects ? shownGroups : 0;
  const hidden = run.selected.length - limit;
  const rest = limit === 0 ? `all ${plural(hidden, job.noun)}` : `and ${count(hidden)} more`;
  return [
    html("div", { class: "chips" }, run.selected.slice(0, limit).map((name) => html("code", {}, name)),
      hidden > 0 && html("span", { class: "soft" }, rest),
      run.selected.length === 0 && run.state === "done" && html("span", { class: "soft" }, "none")),
    run.searcher && html("p", { class: "note" }, `Searched and validated by ${run.searcher}.`),
    run.note && html("p", { class: run.failure ? "note bad" : "note" }, `It ${run.note}.`),
  ];
}

function table(job, runs, focus, running) {
  const voting = runs.some((run) => run.votes);
  const heldOut = runs.some((run) => run.held_out_text);
  const tested = runs.some((run) => run.test_text);
  const heading = (text, kind) => html("th", { scope: "col", class: kind }, text);
  // A narrow page has no room for headings, and shows each figure's label beside it.
  const number = (label, text) => html("td", { class: "number", "data-label": label }, text);
  const row = (run) => html("tr", { "data-run": run.name, class: run === focus && runs.length > 1 ? "focus" : undefined },
    html("th", { scope: "row" }, html("button", { "aria-pressed": run === focus }, swatch(run.strategy), run.name),
      run.name === job.best && runs.length > 1 && html("span", { class: "tag" }, running ? "best so far" : "best")),
    html("td", { class: "progress" }, activity(run, running)),
    number("Steps", count(run.steps)),
    number("Validation", run.score_text),
    heldOut && number("Held-out", run.held_out_text),
    tested && number("Test", run.test_text),
    voting && number("α", run.alpha !== undefined && figure(run.alpha, 2)),
    html("td", { class: "selection" }, selection(job, run, run === focus)));
  const hint = runs.length < job.runs.length
    ? `The leading ${count(runs.length)} of ${count(job.runs.length)}` : "Choose one to see its steps";
  return html("section", { class: "card", id: "runs" },
    html("div", { class: "line" }, html("h3", {}, "Runs"), runs.length > 1 && html("span", { class: "note hint" }, hint)),
    html("p", { class: "note" },
      heldOut && runs.length > 1 && "A run is ranked by its held-out score if it has one, from rows that its search did not see. ",
      tested && runs.length > 1 && "Test scores have no say in which is best. ",
      voting && "Where two models vote, α is the first one's share of the vote."),
    html("div", { class: "scroll" }, html("table", {},
      html("thead", {}, html("tr", {},
        heading("Run"), heading("Progress", "progress"), heading("Steps", "number"), heading("Validation", "number"),
        heldOut && heading("Held-out", "number"), tested && heading("Test", "number"), voting && heading("α", "number"),
        heading(`${job.noun === "group" ? "Groups" : "Columns"} kept${running ? " so far" : ""}`))),
      html("tbody", {}, runs.map(row)))));
}

// Gone says that the command which served the page has ended.
export function jobView(state, { picked, chartWidth, gone }) {
  const job = state.shown;
  const running = job.state === "running" && !gone;
  const ranked = job.order.slice(0, shownRuns).map((place) => job.runs[place]);
  const leading = new Set(ranked);
  const runs = job.runs.filter((run) => leading.has(run));
  const leader = ranked[0].score_text && ranked[0].state !== "failed" ? ranked[0] : undefined;
  const focus = ranked.find((run) => run.name === picked) ?? ranked.find((run) => run.selects) ?? ranked[0];
  return html("main", {},
    html("header", {},
      html("h1", {}, job.name || job.job),
      html("p", {}, job.state === "running" && gone ? badge("stopped") : jobBadge(job),
        !state.local && html("code", { class: "soft" }, job.job))),
    purpose(job), running ? timeLeftView(job) : resultsView(state, gone), alerts(job),
    statsView(state, leader, running), curves(job, runs, focus, chartWidth), table(job, runs, focus, running));
}
