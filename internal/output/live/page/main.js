// Asks for the state again and again, and draws it. The address's fragment names the job to show.

import { clusterView } from "./cluster.js";
import { html, patch } from "./dom.js";
import { jobView } from "./job.js";
import { afterCommand } from "./results.js";

const pause = 500;
const patience = 15_000;
// After so many failed requests in a row, tandem run is taken to have ended.
const mostFailures = 4;

const page = document.getElementById("page");
const connection = document.getElementById("connection");
const wantedJob = () => location.hash.slice(1);

// The origin leaves out any credentials in the address, which fetch would refuse.
const route = (path) => `${location.origin}${location.pathname}live/${path}`;

let state, updated, picked, presence;
// gone says that tandem run no longer answers.
let gone = false;
let failures = 0;
// looks numbers the requests, so that only the latest is answered and repeated.
let looks = 0;

function emptyView() {
  if (gone) return html("main", {}, afterCommand(undefined, { ...state.local, files: undefined }));
  let text = ["No jobs yet", "Start one with ", html("code", {}, `tandem submit plan.yaml${state.flags}`),
    ", and it will appear here."];
  if (state.local) text = ["Preparing the data", "The search will appear here as soon as it starts."];
  else if (wantedJob()) text = ["No such job", `This cluster has no job “${wantedJob()}”. It may have been deleted.`];
  return html("main", {},
    html("div", { class: "card empty" }, html("h1", {}, text[0]), html("p", { class: "soft" }, text.slice(1))));
}

function draw() {
  if (!state) return;
  const job = state.shown;
  const stage = gone && job?.state === "running" ? "stopped" : job?.state;
  document.title = job ? `${job.name || job.job} · ${stage} · Tandem` : "Tandem";
  document.body.classList.toggle("cluster", !state.local);
  const chartWidth = page.querySelector(".plot")?.clientWidth;
  const main = job ? jobView(state, { picked, chartWidth, gone }) : emptyView();
  patch(page, html("div", {}, main, !state.local && clusterView(state)));
  if (!chartWidth && page.querySelector(".plot")?.clientWidth) draw();
}

function say(kind, text) {
  connection.className = `state ${kind}`;
  if (connection.textContent !== text) connection.textContent = text;
  page.classList.toggle("stale", kind === "failed");
}

function complain(reason) {
  say("failed", updated ? `${reason} Last update at ${updated.toLocaleTimeString()}.` : reason);
}

async function ask() {
  const url = route(`state?${new URLSearchParams({ job: wantedJob() })}`);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(patience) });
    return response.ok ? { fresh: await response.json() } : { status: response.status, reason: await response.text() };
  } catch (error) {
    return error.name === "TimeoutError" ? { reason: "the answer is slow to come" } : {};
  }
}

// attend holds a request open, by which tandem run knows that it has a reader.
function attend() {
  presence = new EventSource(route("presence"));
  presence.onerror = () => {
    presence.close();
    presence = undefined;
    look();
  };
}

function show(fresh) {
  state = fresh;
  updated = new Date();
  gone = false;
  failures = 0;
  if (state.local && !presence) attend();
  // The job that the coordinator chose goes into the address, or a newer one would take its place.
  if (!state.local && state.shown && !wantedJob()) location.replace(`#${state.shown.job}`);
  say("running", "Live");
  draw();
}

function showGone() {
  gone = true;
  say("stopped", `Last update at ${updated.toLocaleTimeString()}`);
  draw();
}

// A broken tunnel looks like a command that has ended, so the page goes on asking.
function missLocal() {
  failures++;
  if (failures >= mostFailures) showGone();
}

async function look() {
  const number = ++looks;
  const { fresh, status, reason } = await ask();
  if (number !== looks) return;
  if (status === 401) return complain("The token is no longer valid: reload the page to give another.");
  if (status === 403 && state?.local) return showGone(); // another command has the port, with another token
  if (fresh) show(fresh);
  else if (reason !== undefined) complain(`Waiting: ${reason.trim().slice(0, 200)}.`);
  else if (state?.local) missLocal();
  else complain("The coordinator does not answer. Trying again.");
  setTimeout(() => number === looks && look(), state?.local && !gone ? pause : 2 * pause);
}

page.addEventListener("click", ({ target }) => {
  const run = target.closest("[data-run]")?.dataset.run;
  if (run === undefined) return;
  picked = run === picked ? undefined : run;
  draw();
  if (picked) page.querySelector(".curves").scrollIntoView({ block: "nearest" });
});
addEventListener("hashchange", () => {
  picked = undefined;
  look();
});
addEventListener("resize", draw);
look();
