// One job: its figures, its curves, the steps of one run, and a table of all.

import { chart } from "./chart.js";
import { badge, bar, count, duration, figure, html, jobBadge, plural, sum } from "./dom.js";

// A larger job shows only so many runs, the leading ones.
const shownRuns = 200;
const shownGroups = 8;

const stat = (title, value, detail) =>
  html("div", {}, html("dt", { class: "eyebrow" }, title), html("dd", { class: "value" }, value),
    html("dd", { class: "note" }, detail));

const swatch = (strategy) => html("span", { class: `swatch ${strategy}` });

function stats({ shown: job, workers, local }, leader) {
  const ended = job.runs.filter((run) => run.state === "done" || run.state === "failed").length;
  const failed = job.runs.filter((run) => run.state === "failed").length;
  return html("dl", { class: "card stats" },
    stat(`Best validation ${job.metric}`, figure(leader?.score), leader?.name ?? "no step yet"),
    stat("Runs ended", `${count(ended)} of ${count(job.runs.length)}`,
      failed ? `${count(failed)} failed` : plural(sum(job.runs, "steps"), "step") + " taken"),
    stat("Worked for", duration(job.seconds),
      `submitted ${new Date(job.submitted).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`),
    job.state === "running" && stat("Threads busy",
      `${count(sum(workers, "tasks"))} of ${count(sum(workers, "threads"))}`,
      local ? "on this machine" : "in the whole cluster"));
}

function alerts(job) {
  const alert = (title, lines) => html("div", { class: "card alert" }, html("h3", {}, title),
    lines.map((line) => html("p", {}, line)));
  return html("div", {},
    job.waiting && alert(`Waiting for ${job.waiting}`, []),
    job.warnings && alert("About the data", job.warnings));
}

function steps(run) {
  const rows = run.curve.map((step, i) => html("tr", {},
    html("td", { class: "number soft" }, count(i + 1)),
    html("td", { class: "move" },
      step.remove ? html("span", { class: "bad" }, "− ") : html("span", { class: "good" }, "+ "),
      step.groups.join(", ")),
    html("td", { class: "number" }, figure(step.score))));
  const none = run.selects ? "No steps so far." : "It scores all groups, and takes no steps.";
  return html("div", { class: "steps" },
    html("h3", {}, swatch(run.strategy), run.name),
    html("p", { class: "note" }, rows.length > 0 ? "Latest step first" : none),
    html("div", { class: "scroll" }, html("table", {}, html("tbody", {}, rows.reverse()))));
}

function curves(job, runs, focus, width) {
  const strategies = [...new Set(runs.map((run) => run.strategy))];
  return html("section", { class: "card curves" },
    html("figure", {},
      html("figcaption", { class: "line" },
        html("h3", {}, `Validation ${job.metric_title} by step`,
          job.lower_is_better && html("span", { class: "note" }, " lower is better")),
        strategies.length > 1 && html("span", { class: "legend note" },
          strategies.map((name) => html("span", {}, swatch(name), name)))),
      html("div", { class: "plot" }, width && chart(runs, focus, width)),
      html("p", { class: "note" },
        "Validation scores steer the search, so they flatter it. The report has the test figures.")),
    steps(focus));
}

function activity({ state, progress }) {
  if (state !== "running") return badge(state);
  if (!progress?.total) return html("span", { class: "soft" }, "working");
  const left = progress.left >= 1e9 ? `${duration(progress.left / 1e9)} left in this step` : undefined;
  return html("span", { class: "activity", title: left }, bar(progress.done ?? 0, progress.total),
    `${count(progress.done ?? 0)} of ${plural(progress.total, progress.unit.slice(0, -1))}`);
}

function selection(run, whole) {
  const limit = whole ? Infinity : run.selects ? shownGroups : 0;
  const hidden = run.selected.length - limit;
  const rest = limit === 0 ? `all ${plural(hidden, "group")}` : `and ${count(hidden)} more`;
  return [
    html("div", { class: "chips" }, run.selected.slice(0, limit).map((name) => html("code", {}, name)),
      hidden > 0 && html("span", { class: "soft" }, rest)),
    run.note && html("p", { class: run.failure ? "note bad" : "note" }, `It ${run.note}`),
  ];
}

function table(job, runs, leader, focus) {
  const voting = runs.some((run) => run.votes);
  const heading = (text, kind) => html("th", { scope: "col", class: kind }, text);
  const row = (run) => html("tr", { "data-run": run.name, class: run === focus && runs.length > 1 ? "focus" : undefined },
    html("th", { scope: "row" }, html("button", { "aria-pressed": run === focus }, swatch(run.strategy), run.name)),
    html("td", { class: "progress" }, activity(run)),
    html("td", { class: "number" }, count(run.steps)),
    html("td", { class: run === leader ? "number strong" : "number" }, figure(run.score)),
    voting && html("td", { class: "number" }, run.alpha !== undefined && figure(run.alpha, 2)),
    html("td", { class: "selection" }, selection(run, run === focus)));
  const hint = runs.length < job.runs.length ? `The leading ${count(runs.length)} of ${count(job.runs.length)}` : "Choose one to see its steps";
  return html("section", { class: "card", id: "runs" },
    html("div", { class: "line" }, html("h3", {}, "Runs"), runs.length > 1 && html("span", { class: "note" }, hint)),
    html("div", { class: "scroll" }, html("table", {},
      html("thead", {}, html("tr", {},
        heading("Run"), heading("Progress", "progress"), heading("Steps", "number"),
        heading(job.metric_title, "number score"), voting && heading("α", "number alpha"), heading("Best selection"))),
      html("tbody", {}, runs.map(row)))));
}

export function jobView(state, picked, chartWidth) {
  const job = state.shown;
  const merit = ({ score }) => (score === undefined ? -Number.MAX_VALUE : job.lower_is_better ? -score : score);
  const ranked = job.runs.toSorted((a, b) => merit(b) - merit(a));
  const leading = new Set(ranked.slice(0, shownRuns));
  const runs = job.runs.filter((run) => leading.has(run));
  const leader = ranked[0].score === undefined ? undefined : ranked[0];
  const bestSearch = ranked.find((run) => run.selects);
  const focus = runs.find((run) => run.name === picked) ?? runs.find((run) => run === bestSearch) ?? ranked[0];
  return html("main", {},
    html("header", {},
      html("h1", {}, job.name || job.job),
      html("p", {}, jobBadge(job), !state.local && html("code", { class: "soft" }, job.job))),
    alerts(job), stats(state, leader), curves(job, runs, focus, chartWidth), table(job, runs, leader, focus));
}
