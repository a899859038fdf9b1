package split

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// plainAlwaysTrained is the twin of Trial.AlwaysTrained: it goes through the rows for each frame.
func plainAlwaysTrained(t Trial, sets []int, n int) []bool {
	always := slices.Repeat([]bool{true}, n)
	for _, frame := range (search.Split{Kind: search.Validation, Folds: t.Folds}).Frames() {
		trained := make([]bool, n)
		for row, set := range sets {
			if set >= 0 && frame.Train.HasPart(int(t.Parts[row])) {
				trained[set] = true
			}
		}
		for set := range always {
			always[set] = always[set] && trained[set]
		}
	}
	return always
}

func TestAlwaysTrainedEqualsItsPlainTwin(t *testing.T) {
	const n = 4
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		folds := 1 + r.IntN(4)
		var parts []uint16
		var sets []int
		for range r.IntN(12) {
			parts = append(parts, uint16(r.IntN(search.FirstFoldPart+folds)))
			sets = append(sets, r.IntN(n+1)-1)
		}
		trial := NewTrial(parts, ValidationFrames(folds))
		got := trial.AlwaysTrained(n, func(row int) int { return sets[row] })
		if want := plainAlwaysTrained(trial, sets, n); !slices.Equal(got, want) {
			t.Fatalf("%d folds, parts %v, sets %v: got %v, want %v", folds, parts, sets, got, want)
		}
	}
}

func TestWhichPartsInformAModel(t *testing.T) {
	const train, test, first, second = search.TrainPart, search.TestPart, search.FirstFoldPart, search.FirstFoldPart + 1
	frames := ValidationFrames(2)
	for scored, want := range map[uint16][]uint16{
		train: nil, test: {train, first, second}, first: {train, second}, second: {train, first},
	} {
		got := slices.DeleteFunc([]uint16{train, test, first, second}, func(part uint16) bool {
			return !frames.Informs(part, scored)
		})
		if !slices.Equal(got, want) {
			t.Errorf("part %d is informed by %v, want %v", scored, got, want)
		}
	}
	if holdOut := ValidationFrames(1); holdOut.Trains(first) || !holdOut.Informs(first, test) {
		t.Error("a hold-out's validation rows never train, and do steer the search")
	}
}

// The rows grow with the folds, so that a pass over them for each fold would show.
func TestAlwaysTrainedLooksAtEachRowOnce(t *testing.T) {
	for _, folds := range []int{250, 1000} {
		d := randomDesign(rand.New(rand.NewPCG(1, 2)), plan.Split{Train: 1, ValidationFolds: folds, Repeats: 1}, folds, 3, 0)
		looks := 0
		slices.Collect(d.Trials())[0].AlwaysTrained(d.NumStrata, func(row int) int {
			looks++
			return int(d.Strata[row])
		})
		if looks != folds {
			t.Errorf("%d looks at %d rows", looks, folds)
		}
	}
}

func TestFramesAreLinearInTheFolds(t *testing.T) {
	allocated := func(folds int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		ValidationFrames(folds)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(1000), allocated(4000); large > 6*small {
		t.Errorf("1,000 folds allocate %d bytes and 4,000 allocate %d", small, large)
	}
}

// Informs reports whether the rows of a part help to make the model that scores another part.
// For the test part those are all that the search sees, since it chose that model's columns.
func (f *Frames) Informs(part, scored uint16) bool {
	if scored == search.TestPart {
		return f.Trains(part) || f.Scores(part)
	}
	return f.Scores(scored) && f.list[f.scoring[scored]].Train.HasPart(int(part))
}
