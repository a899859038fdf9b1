// Asks for the state again and again, and draws it. The address's fragment names the job to show.

import { clusterView } from "./cluster.js";
import { html, patch } from "./dom.js";
import { jobView } from "./job.js";

const pause = 500;
const patience = 15_000;

const page = document.getElementById("page");
const connection = document.getElementById("connection");
const wantedJob = () => location.hash.slice(1);

let state, updated, picked;
// looks numbers the requests, so that only the latest is answered and repeated.
let looks = 0;

function emptyView() {
  let text = ["No jobs yet", "Start one with ", html("code", {}, "tandem submit plan.yaml"), ", and it will appear here."];
  if (state.local) text = ["Preparing the data", "The search will appear here as soon as it starts."];
  else if (wantedJob()) text = ["No such job", `This cluster has no job “${wantedJob()}”. It may have been deleted.`];
  return html("main", {},
    html("div", { class: "card empty" }, html("h1", {}, text[0]), html("p", { class: "soft" }, text.slice(1))));
}

function draw() {
  if (!state) return;
  const job = state.shown;
  document.title = job ? `${job.name || job.job} · ${job.state} · Tandem` : "Tandem";
  document.body.classList.toggle("cluster", !state.local);
  const chartWidth = page.querySelector(".plot")?.clientWidth;
  patch(page, html("div", {}, job ? jobView(state, picked, chartWidth) : emptyView(), !state.local && clusterView(state)));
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
  // The origin leaves out any credentials in the address, which fetch would refuse.
  const url = `${location.origin}${location.pathname}live/state?${new URLSearchParams({ job: wantedJob() })}`;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(patience) });
    return response.ok ? { fresh: await response.json() } : { status: response.status, reason: await response.text() };
  } catch {
    return {};
  }
}

async function look() {
  const number = ++looks;
  const { fresh, status, reason } = await ask();
  if (number !== looks) return;
  if (status === 401) return complain("The token is no longer valid: reload the page to give another.");
  if (fresh) {
    [state, updated] = [fresh, new Date()];
    say("running", "Live");
    draw();
    if (state.local && state.shown && state.shown.state !== "running") return say("done",
      "The job has ended. Its results go to the --out folder.");
  } else if (status) complain(`Waiting: ${reason.trim().slice(0, 200)}.`);
  else complain(state?.local ? "tandem run has ended or was stopped." : "The coordinator does not answer. Trying again.");
  setTimeout(() => number === looks && look(), state?.local ? pause : 2 * pause);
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
