package audit

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

const madeRows = 1000

func byRow[T any](value func(row int) T) []T {
	values := make([]T, madeRows)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func numbersBy(value func(row int) float64) *table.Column { return table.NewNumbers("", byRow(value)) }

func textsBy(value func(row int) int) *table.Column {
	return table.NewTexts("", byRow(func(row int) string { return fmt.Sprint(value(row)) }))
}

// madeTrial has 600 training rows, then 200 validation rows and 200 test rows.
func madeTrial() split.Trial {
	parts := byRow(func(row int) uint16 {
		return []uint16{search.TrainPart, search.TrainPart, search.TrainPart, search.FirstFoldPart, search.TestPart}[row/200]
	})
	return split.NewTrial(parts, split.ValidationFrames(1))
}

func TestLeaksAreToldFromMemorising(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Ten neighbouring rows share a class, and one class is rare.
	classOf := byRow(func(int) int { return random.IntN(2) })
	class := func(row int) int {
		if row/10%20 == 0 {
			return 2
		}
		return classOf[row/10]
	}
	is := func(wanted int) *table.Column {
		return numbersBy(func(row int) float64 { return float64(1 - min(class(row)^wanted, 1)) })
	}
	words := func(extra func(row int) string) *table.Column {
		return table.NewBags("", byRow(func(row int) map[string]float64 {
			return map[string]float64{extra(row): 1, fmt.Sprint(random.IntN(500)): 1, fmt.Sprint(random.IntN(5)): 2}
		}))
	}
	wrongIn := func(wrong func(row int) bool) *table.Column {
		return textsBy(func(row int) int {
			if wrong(row) {
				return random.IntN(3)
			}
			return class(row)
		})
	}
	filledIn := func(filled func(row int) bool) *table.Column {
		return table.NewTexts("", byRow(func(row int) string {
			if !filled(row) {
				return ""
			}
			return fmt.Sprint(random.IntN(300))
		}))
	}
	inClass := func(wanted int, inside, outside func(row int) float64) *table.Column {
		return numbersBy(func(row int) float64 {
			if class(row) == wanted {
				return inside(row)
			}
			return outside(row)
		})
	}
	patient := func(row int) int { return row / 10 }
	for name, c := range map[string]struct {
		columns   []*table.Column
		by, leaks bool
	}{
		"a copy":                {columns: []*table.Column{textsBy(class)}, leaks: true},
		"a copy with slips":     {columns: []*table.Column{wrongIn(func(row int) bool { return row%100 == 55 })}, leaks: true},
		"a copy outside test":   {columns: []*table.Column{wrongIn(func(row int) bool { return row >= 800 })}, leaks: true},
		"a finer label":         {columns: []*table.Column{textsBy(func(row int) int { return class(row)*5 + row%5 })}, leaks: true},
		"the unbinned measure":  {columns: []*table.Column{numbersBy(func(row int) float64 { return float64(class(row)) + random.Float64() })}, leaks: true},
		"one-hot columns":       {columns: []*table.Column{is(0), is(1), is(2)}, leaks: true},
		"a word among others":   {columns: []*table.Column{words(func(row int) string { return []string{"a", "b", "0"}[class(row)] })}, leaks: true},
		"a patient, torn":       {columns: []*table.Column{textsBy(patient)}, leaks: true},
		"a patient, kept":       {columns: []*table.Column{textsBy(patient)}, by: true},
		"a copy in test only":   {columns: []*table.Column{wrongIn(func(row int) bool { return row < 800 })}},
		"a good feature":        {columns: []*table.Column{wrongIn(func(row int) bool { return row%7 == 0 })}},
		"a flag of one class":   {columns: []*table.Column{is(0)}, leaks: true},
		"a reason, often given": {columns: []*table.Column{filledIn(func(row int) bool { return class(row) == 1 && row%5 < 3 })}, leaks: true},
		"filled, with slips":    {columns: []*table.Column{filledIn(func(row int) bool { return class(row) == 1 && row%20 != 0 || row%40 == 1 })}, leaks: true},
		"a strong flag":         {columns: []*table.Column{textsBy(func(row int) int { return map[bool]int{true: 1}[class(row) == 1 && row%10 != 0 || row%25 == 1] })}},
		"missing in one class":  {columns: []*table.Column{filledIn(func(row int) bool { return class(row) != 1 })}, leaks: true},
		"a refund":              {columns: []*table.Column{inClass(1, func(int) float64 { return random.Float64() }, func(int) float64 { return 0 })}, leaks: true},
		"a code among measures": {columns: []*table.Column{inClass(1, func(int) float64 { return -1 }, func(int) float64 { return random.NormFloat64() })}, leaks: true},
		"codes of one class":    {columns: []*table.Column{inClass(1, func(row int) float64 { return float64(1 + row%3*2) }, func(row int) float64 { return float64(2 + row%3*2) })}, leaks: true},
		"missing more often":    {columns: []*table.Column{filledIn(func(row int) bool { return (class(row) == 1) == (row%10 == 0) })}},
		"a rare sure sign":      {columns: []*table.Column{filledIn(func(row int) bool { return class(row) == 1 && row%10 == 0 })}},
		"a text id":             {columns: []*table.Column{textsBy(func(row int) int { return row })}},
		"a random number":       {columns: []*table.Column{numbersBy(func(int) float64 { return random.Float64() })}},
		"a word for each row":   {columns: []*table.Column{words(func(row int) string { return fmt.Sprint("w", row) })}},
		"a constant":            {columns: []*table.Column{table.Zeros("", madeRows)}},
	} {
		data := &dataset.Dataset{Header: dataset.Header{Classes: []string{"a", "b", "c"}}, Columns: c.columns}
		data.Rows.Labels = byRow(func(row int) int32 { return int32(class(row)) })
		if c.by {
			data.Rows.Units = byRow(func(row int) int32 { return int32(patient(row)) })
		}
		group := job.Group{Name: "g"}
		for i := range c.columns {
			group.Columns = append(group.Columns, i)
		}
		found := leaks(Input{Data: data, Groups: []job.Group{group}, Trials: []split.Trial{madeTrial()}})
		if (found != nil) != c.leaks {
			t.Errorf("%s gives %q", name, found)
		}
	}
}
