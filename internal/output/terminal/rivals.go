package terminal

import (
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

// weighedTables are selectionTables for a run with rivals, or whose size was chosen. The report has its steps.
func weighedTables(r *result.Result, run result.Run) (tables []string) {
	if c := run.Choice; c != nil && len(c.Contenders) > 1 {
		rows := [][]string{{"", "way to select", "learner", "size", "held-out " + r.Metric}}
		for _, other := range c.Contenders {
			way := other.Way()
			if c.Won(other) {
				way += " (chosen)"
			}
			rows = append(rows, []string{"", way, other.Learner, strconv.Itoa(other.Size), optionalFigure(other.HeldOut)})
		}
		tables = append(tables, align(rows))
	}
	if len(run.Sizes) > 0 {
		tables = append(tables, sizeTable(run, sizeChangeRows(r, run))+sizeNotes(r, run))
	}
	if len(run.Worth) == 0 {
		return append(tables, align([][]string{{"", "selected: " + nameList(run.Selected)}}))
	}
	return append(tables, align(worthRows(run))+worthNotes(run))
}

// rivalRows sets a run's rivals beside it. It has only its heading if none has figures.
func rivalRows(r *result.Result, run result.Run) [][]string {
	rows := [][]string{{"rival of " + run.Name, "groups", "cost", r.Grid().Split + " " + r.Metric}}
	if r.Final(&run.Splits) == nil {
		return rows
	}
	_, own := r.ScoreBesideRivals(run)
	for _, v := range run.Rivals {
		if figures := r.FinalOfRival(v); figures != nil {
			beside := besideScore(own, figures.Of(r.Metric), v.RunOverRival)
			rows = append(rows, []string{v.Title(), strconv.Itoa(v.Groups), costCell(r, v.Cost), beside})
		}
	}
	if run.Cost == nil {
		return withoutColumn(rows, "cost")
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
