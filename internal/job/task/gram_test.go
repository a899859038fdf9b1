package task

import (
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

func TestABoardAwaitsABoundedNumberOfMatricesAndStrips(t *testing.T) {
	found := search.Outcome{Selected: [][]int{{0}}}
	found.Trials = slices.Repeat([]search.Outcome{found}, 1000)
	for rows, want := range map[int]int{100: maxBoardGrams, 100_000: maxBoardStrips / maxStrips} {
		spec := &job.Spec{
			Learners: []job.Learner{{Strips: true}},
			Runs:     []job.Run{{Views: make([]job.View, 1)}},
			Trials:   slices.Repeat([]job.Trial{{Folds: 1000, ValidationRows: rows}}, 1001),
		}
		if got := len(GramsOfFinish(spec, 0, found)); got != want {
			t.Errorf("with %d rows it awaits %d matrices, want %d", rows, got, want)
		}
	}
}
