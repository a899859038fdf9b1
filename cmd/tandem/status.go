package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/live"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status JOB",
		Short:   "Show where a job stands, and each run's best selection so far",
		Example: "  tandem status JOB --json",
		Args:    exactly(1, "one job"),
	}
	onCluster(cmd, func(ctx context.Context, r remote, args []string) error {
		spec, status, err := r.look(ctx, args[0])
		if err != nil {
			return err
		}
		overview := live.NewJudge().Overview(ctx, args[0], spec, status, r.Blobs(args[0]))
		now := standing{overview, status.Wait, status.Workers}
		return r.print(now, statusText(now))
	})
	return cmd
}

// A standing is what status prints.
type standing struct {
	live.Overview
	Wait    job.Wait          `json:"wait,omitzero"`
	Workers []job.WorkerTasks `json:"workers,omitempty"`
}

// look returns a job as it is now.
func (r remote) look(ctx context.Context, id string) (*job.Spec, job.Status, error) {
	spec, err := r.Describe(ctx, id)
	if err != nil {
		return nil, job.Status{}, err
	}
	status, err := r.Watch(ctx, id, 0)
	return spec, status, err
}

func statusText(j standing) string {
	rows := [][]string{
		{"RUN", "STATE", "STEPS", "VALIDATION " + strings.ToUpper(j.Metric), "HELD-OUT", "TEST", "α", "SELECTED"},
	}
	var notes [][]string
	for _, run := range j.Runs {
		state := string(run.State)
		if p := run.Progress; p.Total > 0 && run.State == job.Running {
			state = fmt.Sprintf("%d of %d %s", p.Done, p.Total, p.Unit)
		}
		rows = append(rows, []string{
			run.Name, state, strconv.Itoa(run.Steps), figure(run.Score, 6), figure(run.HeldOut, 6),
			figure(run.Test, 6), figure(run.Alpha, 2), strings.Join(run.Selected, ", "),
		})
		if note := run.Note(); note != "" {
			notes = append(notes, []string{run.Name + " " + note})
		}
		for _, caveat := range run.Caveats() {
			notes = append(notes, []string{caveat})
		}
	}
	dropIfEmpty(rows, "HELD-OUT")
	dropIfEmpty(rows, "TEST")
	var workers [][]string
	if len(j.Workers) > 0 {
		workers = [][]string{{"WORKER", "TASKS"}}
	}
	for _, w := range j.Workers {
		workers = append(workers, []string{w.Name, strconv.Itoa(w.Tasks)})
	}
	return tabulate([][]string{{j.Job, j.Name, stateText(j.State, j.Waiting)}}, rows, outlook(j.Overview), workers, notes)
}

// dropIfEmpty takes the column under a heading out of a table, if no row has a figure in it.
func dropIfEmpty(rows [][]string, heading string) {
	column := slices.Index(rows[0], heading)
	if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != noFigure }) {
		return
	}
	for i, row := range rows {
		rows[i] = slices.Delete(row, column, column+1)
	}
}

// outlook says which run is the best, and how long the job will go on.
func outlook(j live.Overview) (lines [][]string) {
	for _, run := range j.Runs {
		if run.Name != j.Best || len(j.Runs) == 1 {
			continue
		}
		lead, by := "best", "on validation"
		if j.State == job.Running || j.State == job.Cancelled {
			lead = "best of the finished runs"
		}
		if run.HeldOut != nil {
			by = "by held-out score"
		}
		lines = append(lines, []string{fmt.Sprintf("%s: %s, %s", lead, run.Name, by)})
	}
	if j.Unranked != "" {
		lines = append(lines, []string{"best: not known, as " + j.Unranked})
	}
	if j.TimeLeft != nil {
		lines = append(lines, []string{"time left: " + j.TimeLeft.Text})
	}
	return lines
}

const noFigure = "-"

func figure(value *float64, decimals int) string {
	if value == nil {
		return noFigure
	}
	return strconv.FormatFloat(*value, 'f', decimals, 64)
}
