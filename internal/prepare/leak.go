package prepare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

const (
	// A group leaks if it makes at most one error for every leakRatio of guessing the commonest class.
	leakRatio = 25
	// fewestErrors of that guess keep luck from passing for a leak.
	fewestErrors = 20
	// A half has about halfRows rows, unless that leaves a class fewer than halfClassRows.
	halfRows, halfClassRows = 2000, 20
	// A glance at a few rows of the largest classes rules out nearly every group.
	glanceRows, glanceClasses = 48, 6
)

// A half is some rows of each class. Rules are learnt on one half and judged on another,
// so a column that merely tells rows apart gets nowhere.
type half [][]int

// A rule returns a row's class, or missing if it has never seen the like.
type rule func(row int) int32

// warnOfLeaks names the groups that alone give the label away. It sees no test row of the partition.
func (c *checker) warnOfLeaks(data *dataset.Dataset, groups []job.Group, parts []uint16) {
	e := newExam(data, parts, newRandom(c.plan.Seed, -1, 0))
	if e.halves[0].guessErrors()+e.halves[1].guessErrors() < fewestErrors {
		return
	}
	var names []string
	var markers markerLearner
	for _, group := range groups {
		var columns []*table.Column
		leaks := false
		for _, index := range group.Columns {
			column := data.Columns[index]
			columns = append(columns, column)
			leaks = leaks || column.Kind != table.Bag && e.passes(func(h half) rule { return learnValues(column, h) })
		}
		if !leaks && (len(columns) > 1 || len(columns) == 1 && columns[0].Kind == table.Bag) {
			leaks = e.passes(func(h half) rule { return markers.learn(columns, h) })
		}
		if leaks {
			names = append(names, fmt.Sprintf("%q", group.Name))
		}
	}
	c.warnOfSome("some groups alone predict the label almost perfectly, so exclude any that was made from it", names)
}

// An exam holds the rows on which rules are learnt and judged, with the largest class first.
type exam struct{ halves, glances [2]half }

// newExam draws about as many rows of each class, so that a rare one counts. A unit's rows stay in one half.
func newExam(data *dataset.Dataset, parts []uint16, r random) (e exam) {
	classes := len(data.Header.Classes)
	byClass, sideOf := make([][2][]int, classes), map[int32]int{}
	rows := slices.DeleteFunc(upTo(len(parts)), func(row int) bool { return parts[row] == search.TestPart })
	for _, i := range r.permutation(len(rows)) {
		row, side := rows[i], 0
		own := &byClass[data.Rows.Labels[row]]
		if len(own[1]) < len(own[0]) {
			side = 1
		}
		if len(own[side]) == max(halfRows/classes, halfClassRows) {
			continue
		}
		if units := data.Rows.Units; units != nil && units[row] != missing {
			if _, placed := sideOf[units[row]]; !placed {
				sideOf[units[row]] = side
			}
			side = sideOf[units[row]]
		}
		if len(own[side]) < max(halfRows/classes, halfClassRows) {
			own[side] = append(own[side], row)
		}
	}
	slices.SortStableFunc(byClass, func(a, b [2][]int) int { return cmp.Compare(len(b[0])+len(b[1]), len(a[0])+len(a[1])) })
	for class, sides := range byClass {
		for side, own := range sides {
			if e.halves[side] = append(e.halves[side], own); class < glanceClasses {
				e.glances[side] = append(e.glances[side], own[:min(len(own), glanceRows/min(classes, glanceClasses))])
			}
		}
	}
	return e
}

// passes reports whether the rules of a learner are almost never wrong on rows that they have not seen.
func (e exam) passes(learn func(half) rule) bool {
	if wrong, _ := e.glances[1].errors(learn(e.glances[0])); 2*wrong > e.glances[1].guessErrors() {
		return false
	}
	allowed := (e.halves[0].guessErrors() + e.halves[1].guessErrors()) / leakRatio
	for side, h := range e.halves {
		wrong, unseen := h.errors(learn(e.halves[1-side]))
		if allowed -= wrong + unseen; allowed < 0 {
			return false
		}
	}
	return true
}

func (h half) errors(predict rule) (wrong, unseen int) {
	for class, rows := range h {
		for _, row := range rows {
			if predicted := predict(row); predicted == missing {
				unseen++
			} else if int(predicted) != class {
				wrong++
			}
		}
	}
	return wrong, unseen
}

// guessErrors counts the rows outside the largest class.
func (h half) guessErrors() int {
	all, most := 0, 0
	for _, rows := range h {
		all, most = all+len(rows), max(most, len(rows))
	}
	return all - most
}
