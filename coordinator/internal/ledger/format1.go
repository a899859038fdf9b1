package ledger

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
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
	if j.Checkpoints == nil {
		return
	}
	checkpoints := map[search.ID]task.Checkpoint{}
	for id, saved := range j.Checkpoints {
		checkpoints[j.askFromFormat1(id, nil)] = saved
	}
	j.Checkpoints = checkpoints
}

// askFromFormat1 returns the present id of an open ask of some runs, or of any if runs is empty.
// An id that names no open ask stays as it is.
func (j *Job) askFromFormat1(id search.ID, runs []int) search.ID {
	for i, run := range j.Runs {
		if id == "" || len(runs) > 0 && !slices.Contains(runs, i) {
			continue
		}
		for _, ask := range run.Asks() {
			if ask.Format1ID() == id {
				return ask.ID()
			}
		}
	}
	return id
}
