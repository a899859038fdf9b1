package eval_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/eval/estimate"
)

// allocated counts the bytes that a function allocates.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestAnEstimateGrowsNoFasterThanTheFolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 15))
	rows := make([]row, 500)
	for i := range rows {
		rows[i] = row{"label": fmt.Sprint("c", i%2)}
		for _, name := range []string{"a.0", "a.1", "a.2", "b.0", "b.1", "b.2"} {
			rows[i][name] = random.Float64()
		}
	}
	cost := func(folds int) float64 {
		d := newDriver(t, writeJob(t, rows, fmt.Sprintf("%ssplit: {validation_folds: %d}", oneLearner, folds)))
		manifest, err := dataset.ReadManifest(t.Context(), d.blobs, d.spec.Data)
		if err != nil {
			t.Fatal(err)
		}
		j := estimate.Job{Spec: d.spec, Manifest: manifest, Blobs: d.blobs, Memory: 1 << 30, Runner: eval.Runner{}}
		return allocated(func() {
			// With so much time it samples every candidate, and so does the same work on any machine.
			if _, err := j.Runs(t.Context(), time.Hour); err != nil {
				t.Fatal(err)
			}
		})
	}
	if growth := cost(200) / cost(50); growth > 4.4 {
		t.Errorf("four times the folds allocate %.1f times as much", growth)
	}
}
