// What a job is doing, in a few plain words and figures.

import { count, duration, html, plural, sum } from "./dom.js";
import { reportLink } from "./results.js";

const namedWorkers = 3;

const stat = (id, title, value, detail) =>
  html("div", { id }, html("dt", { class: "eyebrow" }, title), html("dd", { class: "value" }, value),
    html("dd", { class: "note" }, detail));

export function purpose(job) {
  const among = `${plural(job.groups, job.noun)}${job.noun === "group" ? " of columns" : ""}`;
  const runs = job.runs.length === 1 ? "one run" : `${count(job.runs.length)} runs`;
  return html("p", { class: "purpose" }, `This job looks among ${among} for the few that predict best. `,
    `It has ${runs}: a run is one kind of model with one way to search.`);
}

export function timeLeftView(job) {
  return html("section", { class: "card", id: "time-left" },
    html("div", { class: "lead" },
      html("div", {}, html("h2", {}, "Time left: ", html("span", {}, job.time_left.text)),
        html("p", { class: "soft" }, job.time_left.why)),
      !job.scorer && reportLink(job, "Report so far", "button quiet")));
}

function bestStat(job, leader) {
  if (job.unranked) return stat("best", "Best run", "–", `Not known, as ${job.unranked}`);
  if (!leader) return stat("best", "Best score", "–", "nothing has been scored yet");
  const open = job.runs.some((run) => run.state !== "done" && run.state !== "failed");
  const kind = leader.held_out_text ? "held-out" : "validation";
  let title = `Best ${job.scorer ? "" : kind} score`;
  if (open) title += job.best ? " of a finished run" : " so far";
  return stat("best", title, leader.held_out_text ?? leader.score_text,
    [html("b", {}, leader.name), leader.experts ? `, with ${plural(leader.experts, "expert")}`
      : `, with ${count(new Set(leader.selected).size)} of ${plural(job.groups, job.noun)}`,
    leader.searcher && `, scored by ${leader.searcher}`]);
}

const testStat = (leader) => stat("test", "Test score", leader.test_text,
  [html("b", {}, leader.name), ", on rows that its model had not seen"]);

function workersStat({ shown: job, workers, local }) {
  if (local) return stat("busy", "Threads busy", `${count(sum(workers, "tasks"))} of ${count(sum(workers, "threads"))}`,
    "on this machine");
  const names = (job.workers ?? []).map((worker) => worker.name);
  const more = names.length > namedWorkers ? ` and ${count(names.length - namedWorkers)} more` : "";
  return stat("busy", "Its workers", `${count(names.length)} of ${count(workers.length)}`,
    names.slice(0, namedWorkers).join(", ") + more || "a worker is a program that trains the models");
}

function scoreMeaning(job, leader) {
  if (job.scorer) return "The score is that of the Python selector that began the job. Higher is better.";
  const rows = leader?.held_out_text
    ? `The held-out score is from rows that were set aside to choose how many ${job.noun}s to keep. `
    : "The validation score is from the rows that steer the searches, so it may flatter. ";
  return [`The score, ${job.metric_title}, is ${job.metric_meaning}. `,
    html("b", {}, job.lower_is_better ? "Lower is better. " : "Higher is better. "),
    leader?.test_text && !job.unranked && "Quote the test score, with its interval from the report. ",
    leader && rows, leader?.caveats?.join(" ")];
}

export function statsView(state, leader, running) {
  const job = state.shown;
  const inState = (wanted) => job.runs.filter((run) => run.state === wanted).length;
  const submitted = new Date(job.submitted).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html("section", { class: "card" },
    html("dl", { class: "stats" },
      leader?.test_text && !job.unranked && testStat(leader),
      bestStat(job, leader),
      stat("ended", "Runs finished", `${count(inState("done"))} of ${count(job.runs.length)}`,
        inState("failed") > 0 && `${count(inState("failed"))} failed`),
      stat("worked", "Worked for", job.seconds > 0 && job.seconds < 1 ? "under 1 s" : duration(job.seconds), `submitted ${submitted}`),
      running && workersStat(state)),
    html("p", { class: "note meaning" }, scoreMeaning(job, leader)));
}
