package model

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/numeric"
)

func TestPredictingAllocatesInStepWithTheColumns(t *testing.T) {
	allocated := func(columns int) float64 {
		rows := &table.Table{Rows: 2}
		view := View{Priors: true, Weights: numeric.Pack([]float64{0.25, 0.75})}
		for i := range columns {
			name := fmt.Sprint("x", i)
			rows.Columns = append(rows.Columns, table.NewNumbers(name, []float64{1, 2}))
			view.Columns = append(view.Columns, Column{Encoding: encode.Encoding{Name: name, Kind: table.Number}})
		}
		saved := &Saved{Views: []View{view}}
		saved.Classes = []string{"a", "b"}

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		prediction, err := saved.Predict(rows, nil)
		runtime.ReadMemStats(&after)
		if err != nil || prediction.Classes[0] != 1 {
			t.Fatalf("got %+v and %v", prediction, err)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocated(4000) / allocated(1000); growth > 6 { // slices grow in jumps
		t.Errorf("four times the columns allocate %.1f times as much", growth)
	}
}
