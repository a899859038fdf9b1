package audit

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/numeric"
)

func TestTheShortcutRulesOutOnlyWhatTheScreenWould(t *testing.T) {
	const columns = 2000
	shortcuts := 0
	for seed := range uint64(columns) {
		random := numeric.NewStream(seed, 0)
		rows, classes, noise := 20+random.Below(100), 2+random.Below(7), 1+random.Below(400)
		data := &dataset.Dataset{Header: dataset.Header{Classes: make([]string, classes)}}
		values := make([]float64, rows)
		for row := range values {
			class := random.Below(classes)
			data.Rows.Labels = append(data.Rows.Labels, int32(class))
			values[row] = float64(30*class+random.Below(noise)) / 10
			if random.Below(30) == 0 {
				values[row] = math.NaN()
			}
		}
		column, cv := table.NewNumbers("x", values), newTwoFold(data, make([]uint16, rows), random)
		if !cv.failsScreenOfNumbers(column) {
			continue
		}
		shortcuts++
		if wrong, _ := cv.screens[1].errors(fitNearest(column, cv.screens[0])); 2*wrong <= cv.screens[1].guessErrors() {
			t.Fatalf("seed %d: the screen makes only %d errors", seed, wrong)
		}
	}
	if shortcuts < columns/4 {
		t.Errorf("the shortcut ruled out only %d of %d columns", shortcuts, columns)
	}
}
