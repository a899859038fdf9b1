package ledger

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// Format 1 stored searches and named asks differently (see search.Ask.Format1ID). This file brings what was
// just decoded from it up to date, in place.

func commandsFromFormat1(commands []Command) {
	for i := range commands {
		commands[i].format1 = true // the id can be translated only against the job as it then stands
		commands[i].Revive.fromFormat1()
	}
}

func jobsFromFormat1(jobs []*Job) {
	for _, j := range jobs {
		j.fromFormat1()
	}
}

func (j *Job) fromFormat1() {
	if !j.Live() {
		return
	}
	for i, run := range j.Runs {
		if trials, ok := run.Search.Search.(search.Trials); ok {
			j.Runs[i].Search = search.Stored{Search: trials.FromFormat1(j.Spec.Validation)}
		}
	}
	if len(j.Checkpoints) == 0 {
		return
	}
	for _, run := range j.Runs {
		for _, ask := range run.Asks() {
			old := ask.Format1ID()
			if saved, found := j.Checkpoints[old]; found {
				delete(j.Checkpoints, old)
				j.Checkpoints[ask.ID()] = saved
			}
		}
	}
}

// askFromFormat1 returns the present id of the ask that a command is about.
// An id that names no open ask of the command's runs stays as it is.
func (j *Job) askFromFormat1(c Command) search.ID {
	for i, run := range j.Runs {
		if !slices.Contains(c.Runs, i) {
			continue
		}
		for _, ask := range run.Asks() {
			if ask.Format1ID() == c.Ask {
				return ask.ID()
			}
		}
	}
	return c.Ask
}
