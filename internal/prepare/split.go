package prepare

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// A trial is one partition of the rows.
type trial struct {
	job.Trial
	parts []uint16
}

// A splitter cuts rows into trials as a plan's split says.
type splitter struct {
	plan.Split
	seed    uint64
	classes int
	labels  []int32
	// units holds the codes of the by column, and given the parts of the split column.
	// Each is nil without its column.
	units []int32
	given []uint16
}

// trials cuts one trial per repeat and test fold and, if that makes several, a last one
// in which no row is a test row. It stops early if ctx ends.
func (s splitter) trials(ctx context.Context) []trial {
	var trials []trial
	for repeat := range s.Repeats {
		for fold, parts := range s.testCuts(newRandom(s.seed, repeat, 0)) {
			if ctx.Err() != nil {
				return nil
			}
			trials = append(trials, s.cutValidation(parts, newRandom(s.seed, repeat, 1+fold)))
		}
	}
	if len(trials) > 1 {
		trials = append(trials, s.cutValidation(make([]uint16, len(s.labels)), newRandom(s.seed, s.Repeats, 0)))
	}
	return trials
}

// testCuts returns a partition for each test fold, with its test rows marked.
func (s splitter) testCuts(r random) [][]uint16 {
	if s.given != nil {
		return [][]uint16{slices.Clone(s.given)}
	}
	folds := s.cut(upTo(len(s.labels)), s.TestFolds, s.Test, r)
	cuts := make([][]uint16, max(s.TestFolds, 1))
	for fold := range cuts {
		cuts[fold] = make([]uint16, len(folds))
		for row := range folds {
			if folds[row] == fold {
				cuts[fold][row] = search.TestPart
			}
		}
	}
	return cuts
}

// cutValidation completes a partition. It never looks at a test row, or at where those lie.
func (s splitter) cutValidation(parts []uint16, r random) trial {
	if s.ValidationFolds > 0 || !slices.Contains(parts, search.FirstFoldPart) {
		rows := slices.DeleteFunc(upTo(len(parts)), func(row int) bool { return parts[row] == search.TestPart })
		for i, fold := range s.cut(rows, s.ValidationFolds, s.Validation/(s.Train+s.Validation), r) {
			if fold < max(s.ValidationFolds, 1) {
				parts[rows[i]] = uint16(search.FirstFoldPart + fold)
			}
		}
	}
	t := job.Trial{Folds: max(s.ValidationFolds, 1), TrainRows: occurrences(parts, search.TrainPart), TestRows: occurrences(parts, search.TestPart)}
	t.ValidationRows = len(parts) - t.TrainRows - t.TestRows
	return trial{t, parts}
}

// cut gives each of rows a fold. Without folds, it gives a fraction of them 0 and the rest 1.
func (s splitter) cut(rows []int, folds int, fraction float64, r random) []int {
	labels := gather(s.labels, rows)
	switch {
	case folds == 0 && fraction == 0:
		return slices.Repeat([]int{1}, len(rows))
	case s.units == nil && folds == 0:
		return holdOut(shuffledByClass(labels, s.classes, r), fraction)
	case s.units == nil:
		return deal(shuffledByClass(labels, s.classes, r), folds)
	case folds == 0:
		return balance(labels, s.classes, gather(s.units, rows), []float64{fraction, 1 - fraction}, r)
	}
	return balance(labels, s.classes, gather(s.units, rows), slices.Repeat([]float64{1}, folds), r)
}

// gather picks some rows of a list, which may be nil.
func gather[T any, R int | int32](values []T, rows []R) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = values[row]
	}
	return gathered
}

// checkTrials refuses the first part that the cutting left empty. Units counts the values of the by column.
func (c *checker) checkTrials(trials []trial, units int) {
	s := c.plan.Split
	for i, t := range trials {
		rows := make([]int, search.FirstFoldPart+t.Folds)
		for _, part := range t.parts {
			rows[part]++
		}
		wantsTest := (s.Test > 0 || s.TestFolds > 0) && (len(trials) == 1 || i < len(trials)-1)
		var key, empty, fix string
		switch {
		case c.plan.Data.Sources()[0].Test != "" && i == 0 && t.TestRows == 0:
			key, empty, fix = "data.test", "the test split", "label those of the test file"
		case wantsTest && t.TestRows == 0 && s.TestFolds > 0:
			key, empty, fix = "split.test_folds", "a test fold", "lower split.test_folds"
		case wantsTest && t.TestRows == 0:
			key, empty, fix = "split.test", "the test split", "raise split.test"
		case t.Folds > 1 && slices.Contains(rows[search.FirstFoldPart:], 0):
			key, empty, fix = "split.validation_folds", "a validation fold", "lower split.validation_folds"
		case t.ValidationRows == 0:
			key, empty, fix = "split.validation", "the validation split", "raise split.validation"
		case t.Folds == 1 && t.TrainRows == 0:
			key, empty, fix = "split.train", "the training split", "raise split.train"
		default:
			continue
		}
		if s.By != "" {
			fix = fmt.Sprintf("%s; %q has only %s, and the rows of each stay together", fix, s.By, count(units, "value"))
		}
		c.fail(key, "the %s of %s leave %s empty: add rows, or %s", count(len(t.parts), "row"), c.files, empty, fix)
		return
	}
}
