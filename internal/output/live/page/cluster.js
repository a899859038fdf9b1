// The side column of a cluster: its jobs, workers and coordinators.

import { badge, bar, count, html, jobBadge, plural, sum } from "./dom.js";

const listed = 50;

function section(title, meaning, summary, items, itemView, none) {
  return html("section", { class: "card", id: title.toLowerCase() },
    html("div", { class: "line" }, html("h3", {}, title), html("span", { class: "note" }, summary)),
    meaning && html("p", { class: "note" }, meaning),
    html("ul", {},
      items.slice(0, listed).map((item) => html("li", {}, itemView(item))),
      items.length === 0 && html("li", { class: "note" }, none),
      items.length > listed && html("li", { class: "note" }, `and ${count(items.length - listed)} more`)));
}

const line = (name, detail) => html("div", { class: "line" }, html("span", { class: "name", title: name }, name), detail);

function jobItem(job, shown) {
  const submitted = new Date(job.submitted).toLocaleString(undefined,
    { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  return html("a", { href: `#${job.id}`, "aria-current": job.id === shown?.job ? "page" : undefined },
    line(job.name || job.id, jobBadge(job)),
    html("div", { class: "note" }, `${count(job.runs_ended)} of ${plural(job.runs, "run")} · ${submitted}`));
}

function workerItem(worker) {
  const memory = worker.memory ? ` · ${(worker.memory / 2 ** 30).toFixed(1)} GiB` : "";
  return [line(worker.name || worker.id), bar(worker.tasks, worker.threads),
    html("div", { class: "note" }, `${worker.tasks} of ${plural(worker.threads, "thread")} busy${memory}`)];
}

function replicaItem(member) {
  let role = member.voter ? "follower" : "joining";
  if (member.leader) role = "leader";
  else if (!member.reachable) role = "unreachable";
  return [line(member.id || "this one", badge(role)), html("div", { class: "note" }, member.address)];
}

export function clusterView({ jobs, workers, members, shown, flags }) {
  const running = jobs.filter((job) => job.state === "running");
  const runningFirst = [...running, ...jobs.filter((job) => job.state !== "running")];
  return html("aside", {},
    section("Jobs", "", `${count(running.length)} running`, runningFirst, (job) => jobItem(job, shown), "None yet."),
    section("Workers", "They train the models.", plural(sum(workers, "threads"), "thread"), workers, workerItem,
      ["None. Start one with ", html("code", {}, `tandem worker${flags}`), " and the cluster's ",
        html("code", {}, "--store"), "."]),
    section("Coordinators", "Each keeps a copy of every job, and their leader hands out the work.",
      `${members.filter((member) => member.reachable).length} of ${members.length} up`, members, replicaItem));
}
