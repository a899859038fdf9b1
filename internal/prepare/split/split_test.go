package split

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

var defaultSplit = plan.Split{Train: 0.6, Validation: 0.2, Test: 0.2, Repeats: 1}

// randomDesign has classes of very different sizes and, if units is above 0, that many units.
func randomDesign(r *rand.Rand, split plan.Split, rows, classes, units int) Design {
	s := Design{Split: split, Seed: r.Uint64(), NumStrata: classes}
	for range rows {
		s.Strata = append(s.Strata, int32(min(r.IntN(classes), r.IntN(classes))))
		if units > 0 {
			s.Units = append(s.Units, int32(r.IntN(units+1)-1))
		}
	}
	return s
}

// tabulate counts rows by part and class. The last class stands for all of them.
func tabulate[Part int | uint16](s Design, parts []Part, n int) [][]float64 {
	counts := make([][]float64, n)
	for part := range counts {
		counts[part] = make([]float64, s.NumStrata+1)
	}
	for row, part := range parts {
		counts[part][s.Strata[row]]++
		counts[part][s.NumStrata]++
	}
	return counts
}

// A change here changes every user's results: raise job.Numerics with it.
func TestCutsNeverChange(t *testing.T) {
	s := Design{Split: defaultSplit, Seed: 1, NumStrata: 2, Strata: slices.Repeat([]int32{0, 1}, 10)}
	if got, want := fmt.Sprint(slices.Collect(s.Trials())[0].Parts), "[0 1 0 1 0 0 2 2 0 0 1 0 0 0 2 0 1 2 0 0]"; !reflect.DeepEqual(got, want) {
		t.Errorf("by row: got %s, want %s", got, want)
	}
	s.Units = []int32{0, 0, 0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 5, 6, 7, 7, 8, 8, NoUnit, NoUnit}
	if got, want := fmt.Sprint(slices.Collect(s.Trials())[0].Parts), "[0 0 0 0 0 2 2 0 1 1 0 0 0 2 1 1 0 0 2 0]"; got != want {
		t.Errorf("by unit: got %s, want %s", got, want)
	}
}

func TestCutsAreStratified(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		s := randomDesign(r, defaultSplit, 1+r.IntN(300), 2+r.IntN(30), 0)
		fraction, folds := r.Float64(), 2+r.IntN(9)
		held := tabulate(s, s.cut(s.allRows(), nil, 0, fraction, s.stream(0, 0)), 2)
		dealt := tabulate(s, s.cut(s.allRows(), nil, folds, 0, s.stream(0, 0)), folds)
		for class := range s.NumStrata + 1 {
			n := held[0][class] + held[1][class]
			if class < s.NumStrata && (math.Abs(held[0][class]-n*fraction) >= 1 || n > 0 && held[1][class] == 0) {
				t.Fatalf("%v of a class of %v are held out at %v", held[0][class], n, fraction)
			}
			for _, fold := range dealt {
				if math.Abs(fold[class]-n/float64(folds)) >= 1 {
					t.Fatalf("one of %d folds has %v of %v rows", folds, fold[class], n)
				}
			}
		}
	}
}

func TestManySmallClassesStillFillEachPart(t *testing.T) {
	s := Design{Split: defaultSplit, NumStrata: 100}
	for row := range 300 {
		s.Strata = append(s.Strata, int32(row/3))
	}
	if got, want := slices.Collect(s.Trials())[0].Trial, (job.Trial{Folds: 1, TrainRows: 180, ValidationRows: 60, TestRows: 60}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEachRepeatTestsEveryRowOnce(t *testing.T) {
	for _, units := range []int{0, 40} {
		s := randomDesign(rand.New(rand.NewPCG(1, 2)), plan.Split{Train: 1, ValidationFolds: 4, TestFolds: 3, Repeats: 2}, 200, 3, units)
		trials := slices.Collect(s.Trials())
		if len(trials) != 7 || !reflect.DeepEqual(trials[6].Trial, job.Trial{Folds: 4, ValidationRows: 200}) {
			t.Fatalf("got %d trials, the last %+v", len(trials), trials[len(trials)-1].Trial)
		}
		var folds [2][200][]int
		for i, trial := range trials[:6] {
			unitParts := map[int32]uint16{}
			for row, part := range trial.Parts {
				if part == search.TestPart {
					folds[i/3][row] = append(folds[i/3][row], i%3)
				}
				if units == 0 || s.Units[row] == NoUnit {
					continue
				}
				if other, seen := unitParts[s.Units[row]]; seen && other != part {
					t.Fatalf("trial %d tears unit %d", i, s.Units[row])
				}
				unitParts[s.Units[row]] = part
			}
			if trial.TrainRows != 0 {
				t.Errorf("trial %d leaves %d rows out of the folds", i, trial.TrainRows)
			}
		}
		if slices.ContainsFunc(slices.Concat(folds[0][:], folds[1][:]), func(f []int) bool { return len(f) != 1 }) {
			t.Errorf("test folds by row: %v", folds)
		}
		if reflect.DeepEqual(folds[0], folds[1]) {
			t.Error("the repeats are the same")
		}
	}
}

func TestUnitsBalanceClasses(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 40 {
		s := randomDesign(r, defaultSplit, 1000, 3, 80)
		if trial%2 == 1 { // each unit has one class, as patients do
			for row, unit := range s.Units {
				s.Strata[row] = (unit + 1) % 3
			}
		}
		counts := tabulate(s, slices.Collect(s.Trials())[0].Parts, 3)
		for part, share := range []float64{0.6, 0.2, 0.2} {
			for class := range s.NumStrata + 1 {
				if got := counts[part][class] / (counts[0][class] + counts[1][class] + counts[2][class]); math.Abs(got-share) > 0.02 {
					t.Errorf("trial %d: part %d has %.3f of class %d, want %v", trial, part, got, class, share)
				}
			}
		}
	}
}

func TestThreeUnitsFillThreeParts(t *testing.T) {
	s := Design{Split: defaultSplit, NumStrata: 2, Strata: slices.Repeat([]int32{0, 1}, 30)}
	for row := range s.Strata {
		s.Units = append(s.Units, int32(row/20))
	}
	for seed := range uint64(10) {
		s.Seed = seed
		if got := slices.Collect(s.Trials())[0].Trial; !reflect.DeepEqual(got, job.Trial{Folds: 1, TrainRows: 20, ValidationRows: 20, TestRows: 20}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestTestRowsDoNotMoveTheValidationCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, split := range []plan.Split{{Train: 0.8, Validation: 0.2, Repeats: 1}, {Train: 1, ValidationFolds: 3, Repeats: 1}} {
		for _, units := range []int{0, 20} {
			bare := randomDesign(r, split, 100, 4, units)
			bare.Given = make([]uint16, 100)
			// Test rows go in between, with classes and units that renumber the others.
			mixed := Design{Split: split, Seed: bare.Seed, NumStrata: 8}
			add := func(part uint16, label, unit int32) {
				mixed.Given, mixed.Strata = append(mixed.Given, part), append(mixed.Strata, label)
				if units > 0 {
					mixed.Units = append(mixed.Units, unit)
				}
			}
			for row, label := range bare.Strata {
				for r.IntN(3) == 0 {
					add(search.TestPart, r.Int32N(8), r.Int32N(40))
				}
				unit := int32(NoUnit)
				if units > 0 {
					unit = 2*bare.Units[row] + 1
				}
				add(search.TrainPart, 2*label+1, unit)
			}
			got := slices.DeleteFunc(slices.Collect(mixed.Trials())[0].Parts, func(part uint16) bool { return part == search.TestPart })
			if want := slices.Collect(bare.Trials())[0].Parts; !slices.Equal(got, want) {
				t.Errorf("%+v with %d units:\n got %v\nwant %v", split, units, got, want)
			}
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	for _, units := range []int{0, 20_000} {
		s := randomDesign(rand.New(rand.NewPCG(1, 2)), defaultSplit, 100_000, 7, units)
		b.Run(fmt.Sprint("units=", units), func(b *testing.B) {
			for b.Loop() {
				for range s.Trials() {
				}
			}
		})
	}
}
