// The way from a job to its report and files.

import { count, html } from "./dom.js";

const listed = 300;

const address = (job, name) => `live/jobs/${[job.job, ...name.split("/")].map(encodeURIComponent).join("/")}`;
const download = (job, name) => html("a", { href: address(job, name), download: name.split("/").at(-1) }, name);
const command = (line) => html("code", { class: "command" }, line);
const line = (...words) => html("p", {}, words);

// The report gets a tab of its own: this page's staying open is what keeps tandem run serving it.
export const reportLink = (job, text, kind) =>
  html("a", { id: "report", class: kind, href: address(job, "report.html"), target: "_blank" }, text);

const promise = (job) => job.runs.every((run) => run.state === "failed")
  ? "It says why each run failed." : `It says which ${job.noun}s were kept, and how well they predict.`;

function card(title, text, link, details) {
  return html("section", { class: "card", id: "results" },
    html("div", { class: "lead" }, html("div", {}, html("h2", {}, title), text && html("p", { class: "soft" }, text)), link),
    details && html("div", { class: "ways" }, details));
}

function endedTitle(job) {
  if (job.state === "cancelled") return "The job was cancelled";
  const failed = job.runs.filter((run) => run.state === "failed").length;
  if (failed === job.runs.length) return "The job has failed";
  return failed > 0 ? `The job has ended, but ${count(failed)} of its runs failed` : "The job has finished";
}

// The page cannot know where the reader keeps these files.
const credentials = () => location.protocol === "https:" &&
  html("p", { class: "note" }, "Add ", html("code", {}, "--ca"), " and ", html("code", {}, "--token-file"),
    " with your files, unless your environment has TANDEM_CA and a token.");

function onCluster(job, flags) {
  const resume = command(`tandem resume ${job.job}${flags}`);
  if (job.scorer) return card(endedTitle(job), "Its results go to the Python selector that began it.");
  if (job.state === "cancelled") {
    return card(endedTitle(job), "Its steps are kept, and the report shows how far it came.",
      reportLink(job, "Open the report", "button"), [line("To continue it: ", resume), credentials()]);
  }
  return card(endedTitle(job), `The report is ready. ${promise(job)}`, reportLink(job, "Open the report", "button"), [
    line("Its numbers, for programs: ", download(job, "result.json"), " and ", download(job, "details.json")),
    line("To download all files, with the trained models: ", command(job.fetch)),
    job.state === "failed" && line("To try the failed runs again: ", resume),
    credentials(),
  ]);
}

function inFolder(job, { folder, files }) {
  if (!files) return card(endedTitle(job), "Writing the report…");
  return card(endedTitle(job), `The report is ready. ${promise(job)}`, reportLink(job, "Open the report", "button"), [
    line("All files are in ", command(folder)),
    html("details", {}, html("summary", {}, `Download one of the ${count(files.length)} files`),
      html("ul", {}, files.slice(0, listed).map((name) => html("li", {}, download(job, name))),
        files.length > listed && html("li", { class: "soft" }, `and ${count(files.length - listed)} more in the folder`))),
  ]);
}

// A page cannot link to a file on disk, so once the command has gone it gives paths to copy.
export function afterCommand(job, { folder, report, resume, files }) {
  if (files) {
    return card(endedTitle(job), "The command that served this page has ended too.", undefined,
      [line("Open the report from its folder: ", command(report)), line("All files are in ", command(folder))]);
  }
  return card("The command has ended or was stopped",
    "Its terminal says why. If only the connection has broken, this page carries on once that is back.", undefined,
    [line("If the job finished, its report is ", command(report)), line("If not, this continues it: ", command(resume))]);
}

export function resultsView({ shown: job, local, flags }, gone) {
  if (gone) return afterCommand(job, local);
  return local ? inFolder(job, local) : onCluster(job, flags);
}
