package eval_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// viewRows has four columns in each of the views v0, v1, … Those of the last are noise, if there are over two.
func viewRows(r *rand.Rand, rows, views int) []row {
	classes := 2 + r.IntN(2)
	table := make([]row, rows)
	for i := range table {
		label := i % classes
		table[i] = row{"label": fmt.Sprint("c", label)}
		for view := range views {
			for column := range 4 {
				hint := r.IntN(classes)
				if (views < 3 || view < views-1) && r.IntN(10) < 6-column {
					hint = label
				}
				table[i][fmt.Sprintf("v%d.%d", view, column)] = fmt.Sprint("is", hint)
			}
		}
	}
	return table
}

func viewsPlan(views int) string {
	plan := "views:\n"
	for view := range views {
		plan += fmt.Sprintf("  - {name: v%d, groups: [\"v%[1]d.*\"]}\n", view)
	}
	return plan
}

// A literal is the searches of one run as nested loops, over predictions that it blends by itself.
type literal struct {
	*driver
	fitter *fit.Fitter
	run    job.Run
	truth  metric.Truth
	// columnCost is what the plan asks for each column, which is paid for once.
	columnCost map[string]float64
	leftOut    []int
	predicted  map[string][]float64
}

// A standing is a selection, its weights and its score.
type standing struct {
	selected    [][]int
	lead, alpha int
	parts       []int
	score       int64
	// moved is the group that led here.
	moved int
}

func newLiteral(d *driver, run int) *literal {
	data, err := fit.Open(d.Context(), d.spec, d.blobs, d.memory)
	if err != nil {
		d.Fatal(err)
	}
	l := &literal{driver: d, fitter: &fit.Fitter{Data: data}, run: d.spec.Runs[run], predicted: map[string][]float64{}}
	_, l.truth = data.Scored(d.spec.Validation(0))
	return l
}

func (l *literal) predict(view int, groups []int) []float64 {
	key := fmt.Sprint(view, groups)
	if l.predicted[key] == nil {
		p, err := l.fitter.Predict(l.Context(), l.spec.Validation(0), l.run.Views[view].Learner, groups)
		if err != nil {
			l.Fatal(err)
		}
		l.predicted[key] = p
	}
	return l.predicted[key]
}

func (l *literal) sweep(first, second []float64) (points int64, alpha int) {
	classes := l.spec.Classes
	return l.spec.Scoring().Sweep(&metric.Predictions{Classes: classes}, l.truth,
		metric.NewPosterior(first, l.truth.Labels, classes), metric.NewPosterior(second, l.truth.Labels, classes))
}

func (l *literal) alone(predictions []float64) int64 {
	p := &metric.Predictions{Classes: l.spec.Classes}
	p.Add(l.truth, []metric.Posterior{metric.NewPosterior(predictions, l.truth.Labels, p.Classes)}, 0)
	return l.spec.Scoring().Points(p)
}

// millionths returns each view's weight.
func (s standing) millionths() []int {
	weights := make([]int, len(s.parts))
	weights[s.lead] = s.alpha * 10_000
	rest := 1_000_000 - weights[s.lead]
	for view, part := range s.parts {
		left := 0
		for _, later := range s.parts[view:] {
			left += later
		}
		if part > 0 {
			weights[view] = max(rest*part/left, 1)
			rest -= weights[view]
		}
	}
	return weights
}

func (s standing) size() int { return len(slices.Concat(s.selected...)) }

// try moves a group of a view, or search.Nothing, and gives the view its best weight.
func (l *literal) try(from standing, view, group int) standing {
	next := standing{selected: slices.Clone(from.selected), lead: view, moved: group, parts: from.parts}
	if i := slices.Index(next.selected[view], group); i >= 0 {
		next.selected[view] = slices.Delete(slices.Clone(next.selected[view]), i, i+1)
	} else if group != search.Nothing {
		next.selected[view] = append(slices.Clone(next.selected[view]), group)
	}
	own := l.predict(view, next.selected[view])
	switch len(next.selected) {
	case 1:
		next.score = l.alone(own)
		return next
	case 2:
		next.score, next.alpha = l.sweep(l.predict(0, next.selected[0]), l.predict(1, next.selected[1]))
		return next
	}
	if view != from.lead {
		next.parts = from.millionths()
		next.parts[view] = 0
	}
	total, blend := 0, make([]float64, len(own))
	for _, part := range next.parts {
		total += part
	}
	for other, part := range next.parts {
		for i, p := range l.predict(other, next.selected[other]) {
			blend[i] += float64(p * (float64(part) / float64(total)))
		}
	}
	if total == 0 {
		next.score, next.alpha = l.alone(own), vote.Steps
	} else {
		next.score, next.alpha = l.sweep(own, blend)
	}
	if next.alpha == vote.Steps {
		next.parts = make([]int, len(next.parts))
	}
	for other, weight := range next.millionths() {
		if weight == 0 {
			next.selected[other] = nil
		}
	}
	return next
}

func (l *literal) cost(s standing) (cost float64) {
	for _, column := range l.fitter.ColumnsOf(slices.Concat(s.selected...)) {
		cost += l.columnCost[l.fitter.Manifest.Columns[column].Name]
	}
	return cost
}

func byScore(x, y standing) int {
	return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.moved, y.moved))
}

// additions lists those that gain and can be afforded.
func (l *literal) additions(here standing) (options []standing) {
	for view, own := range l.run.Views {
		for _, group := range own.Groups {
			bought := standing{selected: append(slices.Clone(here.selected), []int{group})}
			if slices.Contains(l.leftOut, view) || slices.Contains(here.selected[view], group) ||
				l.spec.MaxCost > 0 && l.cost(bought) > l.spec.MaxCost {
				continue
			}
			if next := l.try(here, view, group); next.score > here.score && len(next.selected[view]) > 0 {
				options = append(options, next)
			}
		}
	}
	return options
}

func (l *literal) floatBack(here standing) standing {
	for added := here.moved; ; {
		options := []standing{{score: -1}}
		for view, groups := range here.selected {
			for _, group := range groups {
				if group != added && (len(groups) > 1 || len(here.selected) < 3) {
					options = append(options, l.try(here, view, group))
				}
			}
		}
		best := slices.MinFunc(options, byScore)
		if best.score < here.score {
			return here
		}
		here = best
	}
}

func (l *literal) weigh(here standing) standing {
	for {
		best := standing{score: -1}
		for view, groups := range here.selected {
			if len(groups) == 0 || len(groups) == here.size() {
				continue
			}
			next := l.try(here, view, search.Nothing)
			if next.score > best.score || next.score == best.score && next.size() < best.size() {
				best = next
			}
		}
		gain := best.score - here.score
		if gain < 0 || gain <= 2000*int64(len(l.truth.Labels)) && best.size() == here.size() {
			return here
		}
		here = best
	}
}

func (l *literal) search(perCost bool) standing {
	views := len(l.run.Views)
	here := standing{selected: make([][]int, views), parts: make([]int, views)}
	if l.spec.MaxCost > 0 {
		here.score = l.try(here, 0, search.Nothing).score
	}
	for options := l.additions(here); options != nil; options = l.additions(here) {
		worth := func(s standing) float64 {
			bought := standing{selected: append(slices.Clone(here.selected), []int{s.moved})}
			return float64(s.score-here.score) / (l.cost(bought) - l.cost(here))
		}
		here = l.floatBack(slices.MinFunc(options, func(x, y standing) int {
			if perCost && worth(x) != worth(y) {
				return cmp.Compare(worth(y), worth(x))
			}
			if views == 2 && x.score == y.score { // a move of the second view alone comes first
				return cmp.Or(cmp.Compare(y.lead, x.lead), byScore(x, y))
			}
			return byScore(x, y)
		}))
		if views > 2 {
			here = l.weigh(here)
		}
	}
	return here
}

func (l *literal) check(seed uint64, got search.Outcome, want standing) {
	same := got.Score == want.score && slices.EqualFunc(got.Selected, want.selected, slices.Equal)
	for view, weight := range got.Weights() {
		same = same && math.Round(weight*1e6) == float64(want.millionths()[view])
	}
	if !same || len(want.selected) == 2 && got.Alpha != want.alpha {
		l.Fatalf("seed %d: got %v at %v, scoring %d; want %+v", seed, got.Selected, got.Weights(), got.Score, want)
	}
}

// papersRules has a plan follow the plain floating search, whatever its learner.
const papersRules = "learners: [bernoulli-nb]\nsplit: {train: 0.4, validation: 0.5, test: 0.1}\n"

// overlapping has groups that make each other needless.
const overlapping = `
groups:
  - {name: v0.low, columns: [v0.0, v0.1]}
  - {name: v0.even, columns: [v0.0, v0.2]}
  - {name: v0.odd, columns: [v0.1, v0.3]}
`

func TestMultiSFFSEqualsTheNestedLoops(t *testing.T) {
	removals, votes := 0, 0
	for seed := range uint64(12) {
		views := 4 + int(seed%2)
		plan := viewsPlan(views) + papersRules + "strategies: [multi-sffs]\nsearch: {floating: figueroa}\nmetric: " +
			[]string{"accuracy", "log-loss", "mrr", "accuracy"}[seed%4]
		d := newDriver(t, writeJob(t, viewRows(rand.New(rand.NewPCG(seed, 3)), 200, views), plan+overlapping))
		d.width = 2
		got, l := d.search(0).Search.Outcome(), newLiteral(d, 0)
		l.leftOut = got.LeftOut
		l.check(seed, got, l.search(false))
		if !slices.Contains(got.LeftOut, views-1) {
			t.Errorf("seed %d: the view of noise was let in", seed)
		}
		removals += len(got.Steps) - got.Rounds()
		if slices.Max(got.Weights()) < 0.5 {
			votes++
		}
	}
	if removals == 0 || votes < 4 {
		t.Errorf("the tables led to only %d removals, and %d votes of three views", removals, votes)
	}
}

func TestASearchWithinABudgetEqualsTheNestedLoops(t *testing.T) {
	won := map[bool]int{}
	for seed := range uint64(18) {
		r := rand.New(rand.NewPCG(seed, 4))
		views := []int{1, 2, 4}[seed%3]
		costs := map[string]float64{}
		for column := range 4 * views {
			costs[fmt.Sprintf("v%d.%d", column/4, column%4)] = float64(r.IntN(7 - column%4))
		}
		plan := viewsPlan(views) + papersRules + overlapping + fmt.Sprintf(`
strategies: [%s]
costs: %s
search: {floating: figueroa, max_cost: %d}
metric: %s
`, []string{"sffs", "dual-sffs", "multi-sffs"}[seed%3], marshal(t, costs), 6+r.IntN(4), []string{"mrr", "brier"}[seed%2])
		d := newDriver(t, writeJob(t, viewRows(r, 200, views), plan))
		state := d.finish(0)
		got, l := state.Search.Outcome(), newLiteral(d, 0)
		l.leftOut, l.columnCost = got.LeftOut, costs
		want, other := l.search(false), l.search(true)
		if want.score != other.score {
			won[other.score > want.score]++
		}
		if other.score > want.score || other.score == want.score && l.cost(other) < l.cost(want) {
			want = other
		}
		l.check(seed, got, want)
		if views > 2 && !slices.Contains(got.LeftOut, views-1) {
			t.Errorf("seed %d: the view of noise was let in", seed)
		}
		if run := d.result().Runs[0]; *run.Cost != l.cost(want) || *run.Steps[len(run.Steps)-1].Cost != *run.Cost {
			t.Errorf("seed %d: the run costs %v, want %v", seed, *run.Cost, l.cost(want))
		}
	}
	if won[false] == 0 || won[true] == 0 {
		t.Errorf("gain won %d times, and gain per cost %d", won[false], won[true])
	}
}
