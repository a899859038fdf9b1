package terminal

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tandem-fs/tandem/internal/job/result"
)

func worthRows(run result.Run) [][]string {
	rows := [][]string{{"", "selected", "loss without it", "chosen in folds", "substitutes"}}
	for _, w := range run.Worth {
		chosen := "-"
		if w.Chosen != nil {
			chosen = fmt.Sprintf("%.0f%%", 100**w.Chosen)
		}
		rows = append(rows, []string{"", w.Group, figure(w.Loss), chosen, nameList(w.SubstituteNames())})
	}
	return rows
}

// sizeChangeRows is sizeRows for a long curve: each size says how it differs from the one before.
func sizeChangeRows(r *result.Result, run result.Run) [][]string {
	rows := [][]string{{"", "size", r.Metric, "with", "without"}}
	if run.Sizes[0].HeldOut != nil {
		rows[0][2] = "held-out " + r.Metric
	}
	for i, best := range run.Sizes {
		size := strconv.Itoa(len(best.Groups))
		if len(best.Groups) == len(run.Selected) {
			size += " (chosen)"
		}
		added, dropped := run.SizeChange(i)
		score := *cmp.Or(best.HeldOut, &best.Score)
		rows = append(rows, []string{"", size, figure(score), nameList(added), nameList(dropped)})
	}
	return rows
}

// weighedTables are selectionTables for a run with rivals, or whose size was chosen. The report has its steps.
func weighedTables(r *result.Result, run result.Run) (tables []string) {
	if c := run.Choice; c != nil && len(c.Contenders) > 1 {
		rows := [][]string{{"", "way to select", "learner", "size", "held-out " + r.Metric}}
		for _, other := range c.Contenders {
			way, score := other.Way(), "-"
			if c.Won(other) {
				way += " (chosen)"
			}
			if other.HeldOut != nil {
				score = figure(*other.HeldOut)
			}
			rows = append(rows, []string{"", way, other.Learner, strconv.Itoa(other.Size), score})
		}
		tables = append(tables, align(rows))
	}
	if len(run.Sizes) > 0 {
		tables = append(tables, align(sizeChangeRows(r, run))+sizeNotes(r, run))
	}
	if len(run.Worth) == 0 {
		return append(tables, align([][]string{{"", "selected: " + nameList(run.Selected)}}))
	}
	return append(tables, align(worthRows(run))+worthNotes(run))
}

// rivalRows sets a run's rivals beside it. It has only its heading if none has figures.
func rivalRows(r *result.Result, run result.Run) [][]string {
	rows := [][]string{{"rival of " + run.Name, "groups", r.Grid().Split + " " + r.Metric}}
	if r.Final(&run.Splits) == nil {
		return rows
	}
	_, own := r.ScoreBesideRivals(run)
	for _, v := range run.Rivals {
		if figures := r.FinalOfRival(v); figures != nil {
			beside := besideScore(own, figures.Of(r.Metric), v.RunOverRival)
			rows = append(rows, []string{v.Title(), strconv.Itoa(v.Groups), beside})
		}
	}
	return rows
}

// besideScore words another model's score, with a run's difference from it.
func besideScore(own, other float64, gain *result.Gain) string {
	mark := ""
	if gain.Significant() {
		mark = "*"
	}
	return fmt.Sprintf("%s (%s%s)", figure(other), signed(own-other), mark)
}
