package main_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// trapRows is just enough for one set of test rows, so that a job searches once and not six times.
const trapRows = 1000

// A trap is a kind of table on which a careless search misses the columns that matter.
type trap struct {
	// header starts with y, which is to be predicted, and row returns the cells under it.
	header string
	row    func(r *rand.Rand, i int) []any
	// needed must all be selected, and idle never.
	needed, idle []string
	// The figure of the test rows must reach least.
	figure string
	least  float64
}

// chance returns 1 with the probability p, and otherwise 0.
func chance(r *rand.Rand, p float64) int {
	if r.Float64() < p {
		return 1
	}
	return 0
}

// numberedNames returns a prefix with each number below n.
func numberedNames(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// cellsOf returns n cells from one source.
func cellsOf(n int, draw func() any) (cells []any) {
	for range n {
		cells = append(cells, draw())
	}
	return cells
}

// enoughFlags has a class that needs so many of its flags, so that no single one outvotes the other class.
func enoughFlags(flags, enough int) trap {
	return trap{
		header: "y,junk," + strings.Join(numberedNames("x", flags), ","),
		row: func(r *rand.Rand, _ int) []any {
			sum := 0
			cells := cellsOf(flags, func() any {
				flag := r.IntN(2)
				sum += flag
				return flag
			})
			return append([]any{sum >= enough, r.IntN(2)}, cells...)
		},
		needed: numberedNames("x", flags), idle: []string{"junk"}, figure: "accuracy", least: 1,
	}
}

var traps = map[string]trap{
	"plateau":      enoughFlags(9, 6),
	"rare-plateau": enoughFlags(8, 6),
	"missing-tells": {
		header: "y,noise,lab",
		row: func(r *rand.Rand, i int) []any {
			var lab any = 5 + r.NormFloat64()
			if chance(r, []float64{0.9, 0.1}[i%2]) == 1 {
				lab = ""
			}
			return []any{i % 2, r.NormFloat64(), lab}
		},
		needed: []string{"lab"}, idle: []string{"noise"}, figure: "accuracy", least: 0.85,
	},
	"constant": {
		header: "y,same_text,same_number,a,b,c",
		row: func(r *rand.Rand, _ int) []any {
			a, b, c := r.NormFloat64(), r.NormFloat64(), r.NormFloat64()
			return []any{a+b+c+r.NormFloat64() > 0.5, "x", 1, a, b, c}
		},
		needed: []string{"a", "b", "c"}, idle: []string{"same_text", "same_number"}, figure: "accuracy", least: 0.78,
	},
	"text-hides-numbers": {
		header: "y,note,age,temp",
		row: func(r *rand.Rand, i int) []any {
			words := strings.Fields("the patient came after work today and felt a bit tired she said")
			note := cellsOf(8, func() any { return words[r.IntN(len(words))] })
			return []any{i % 2, strings.TrimSpace(fmt.Sprintln(note...)), 20 + r.IntN(60), 36.8 + 1.2*float64(i%2) + r.NormFloat64()/2}
		},
		needed: []string{"temp"}, figure: "accuracy", least: 0.82,
	},
	"flags-hide-numbers": {
		header: "y,age," + strings.Join(numberedNames("f", 40), ","),
		row: func(r *rand.Rand, i int) []any {
			age := int(45 + 20*float64(i%2) + 10*r.NormFloat64())
			return append([]any{i % 2, age}, cellsOf(40, func() any { return chance(r, 0.1) })...)
		},
		needed: []string{"age"}, figure: "accuracy", least: 0.78,
	},
	"numeric-target": {
		header: "y,idle,x",
		row: func(r *rand.Rand, _ int) []any {
			x := r.NormFloat64()
			return []any{math.Round(200+40*x+10*r.NormFloat64()) / 10, r.NormFloat64(), x}
		},
		needed: []string{"x"}, idle: []string{"idle"}, figure: "r2", least: 0.9,
	},
	"rare-class": {
		header: "y,idle,spare,a,b",
		row: func(r *rand.Rand, i int) []any {
			rare := i%20 == 0
			shift := 0.0
			if rare {
				shift = 1.2
			}
			return []any{rare, r.NormFloat64(), r.NormFloat64(), shift + r.NormFloat64(), shift + r.NormFloat64()}
		},
		needed: []string{"a", "b"}, figure: "roc-auc", least: 0.8,
	},
	"counts-beside-measurements": {
		header: "y,income,height,calls,visits," + strings.Join(numberedNames("c", 12), ","),
		row: func(r *rand.Rand, i int) []any {
			count := func(p float64) int { return chance(r, p) * (1 + r.IntN(3)*r.IntN(9)) }
			telling := []float64{0.02, 0.25}[i%2]
			income := 40000 + 9000*(float64(i%2)+r.NormFloat64())
			cells := []any{i % 2, income, 170 + 9*r.NormFloat64(), count(telling), count(telling)}
			return append(cells, cellsOf(12, func() any { return count(0.05) })...)
		},
		needed: []string{"income", "calls", "visits"}, figure: "roc-auc", least: 0.78,
	},
	"together": {
		header: "y,a,b," + strings.Join(numberedNames("n", 8), ","),
		row: func(r *rand.Rand, _ int) []any {
			a, b := r.NormFloat64(), r.NormFloat64()
			return append([]any{a*b > 0, a, b}, cellsOf(8, func() any { return r.NormFloat64() })...)
		},
		needed: []string{"a", "b"}, idle: numberedNames("n", 8), figure: "accuracy", least: 0.9,
	},
	// The column serial names the week and nothing else, so only rows of the same week could learn from it.
	"times": {
		header: "y,day,serial,x",
		row: func(r *rand.Rand, i int) []any {
			day := time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			week := rand.New(rand.NewPCG(uint64(i/7), 0))
			x := r.NormFloat64()
			return []any{x+2*week.NormFloat64() > 0, day, fmt.Sprint("s", week.IntN(1e6)), x}
		},
		needed: []string{"x"}, idle: []string{"serial"}, figure: "roc-auc", least: 0.6,
	},
}

// write saves the trap's table as t.csv in a new folder.
func (tr trap) write(t *testing.T, seed uint64) (dir string) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	text := []byte(tr.header)
	for i := range trapRows {
		separator := "\n"
		for _, cell := range tr.row(random, i) {
			if number, ok := cell.(float64); ok {
				cell = fmt.Sprintf("%.3f", number)
			}
			text = fmt.Appendf(text, "%s%v", separator, cell)
			separator = ","
		}
	}
	dir = t.TempDir()
	writeFile(t, dir, "t.csv", string(text)+"\n")
	return dir
}

// bestRun runs a job from a folder, with its results in out there.
func bestRun(t *testing.T, dir string, args ...string) result.Run {
	t.Helper()
	printed := tandemIn(t, dir, slices.Concat([]string{"run", "--out", "out", "--json"}, args)...).expect(t, 0).stdout
	var r result.Result
	must(t, json.Unmarshal([]byte(printed), &r))
	return r.Runs[slices.IndexFunc(r.Runs, func(run result.Run) bool { return run.Name == r.Best })]
}

func (tr trap) expectPassed(t *testing.T, run result.Run) {
	t.Helper()
	selected := func(name string) bool { return slices.Contains(run.Selected, name) }
	missed := slices.DeleteFunc(slices.Clone(tr.needed), selected)
	got := run.Test.Scores[tr.figure]
	t.Logf("%s selects %v, with the test %s %.4f", run.Name, run.Selected, tr.figure, got)
	if len(missed) > 0 || slices.ContainsFunc(tr.idle, selected) || got < tr.least {
		t.Errorf("want all of %v, none of %v, and at least %v", tr.needed, tr.idle, tr.least)
	}
}

func TestNoTrapHidesTheRealColumnsFromTheOneCommand(t *testing.T) {
	for name, tr := range traps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr.expectPassed(t, bestRun(t, tr.write(t, 1), "t.csv", "--label", "y"))
		})
	}
}

func TestAMetricThatCountsRowsLeavesAPlateau(t *testing.T) {
	runWith := func(t *testing.T, tr trap, keys string) result.Run {
		t.Parallel()
		dir := tr.write(t, 1)
		return bestRun(t, dir, writeFile(t, dir, "plan.yaml", "data: {path: t.csv, label: y}\nmetric: accuracy\n"+keys))
	}
	for _, name := range []string{"plateau", "rare-plateau"} {
		tr := traps[name]
		t.Run(name, func(t *testing.T) { tr.expectPassed(t, runWith(t, tr, "")) })
		// The paper's rule takes over once a step beats guessing, and stops at the first that does not gain.
		t.Run(name+"/paper", func(t *testing.T) {
			run := runWith(t, tr, "learners: l2r-lr-dual")
			if len(run.Selected) < 2 || slices.Contains(run.Selected, "junk") || run.Test.Scores["roc-auc"] < 0.7 {
				t.Errorf("it selects %v, with the test figures %v", run.Selected, run.Test.Scores)
			}
		})
	}
	t.Run("to the letter", func(t *testing.T) {
		run := runWith(t, traps["plateau"], "learners: l2r-lr-dual\nsearch: {floating: figueroa}")
		if !slices.Equal(run.Selected, []string{"junk"}) {
			t.Errorf("the paper's rule alone selects %v, so the table proves nothing", run.Selected)
		}
	})
}

func TestNoiseSelectsNothingOrClaimsNothing(t *testing.T) {
	noise := trap{
		header: "y," + strings.Join(numberedNames("n", 6), ","),
		row: func(r *rand.Rand, i int) []any {
			return append([]any{i % 2}, cellsOf(6, func() any { return r.NormFloat64() })...)
		},
	}
	const tables = 4
	empty := 0
	for seed := range uint64(tables) {
		run := bestRun(t, noise.write(t, seed), "t.csv", "--label", "y")
		if run.OverChance != nil && run.OverChance.Verdict == result.Better {
			t.Errorf("seed %d: %v is said to be better than chance", seed, run.Selected)
		}
		if len(run.Selected) == 0 {
			empty++
		}
	}
	if empty == 0 { // as without withheld rows, where some column always gains a little
		t.Errorf("all %d jobs select something", tables)
	}
}
