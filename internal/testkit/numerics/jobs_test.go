package numerics

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// settings are keys of a plan. The runs that they make are recorded, so add a job rather than change one.
type settings map[string]any

// jobs returns plans by name. Every learner meets every strategy, and so does every metric.
// Only blend, which is too slow to search with, and multi-sffs, which needs more views, have jobs of their own.
func jobs(c catalogue) map[string]settings {
	// One learner for each way of scoring a candidate: from counts, by training, and from a Gram matrix.
	few := []string{"multinomial-nb", "pa1", "poly-svm"}
	all := map[string]settings{
		"validation-folds": {"split": settings{"validation_folds": 3}},
		"test-folds":       {"split": settings{"test_folds": 2}},
		"repeats-by-unit":  {"split": settings{"repeats": 2, "by": "unit"}},
		"refit":            {"refit": true, "seed": 7},
		"pudil":            {"search": settings{"floating": "pudil"}},
		"mlxtend":          {"search": settings{"floating": "mlxtend"}},
		"patience":         {"search": settings{"patience": 2, "min_gain": 0.01, "keep": "a0"}},
		"weights":          {"data": data(settings{"weight": "weight"})},
		"label-tree":       {"data": data(settings{"taxonomy": settings{"separator": ":"}})},
		"scales": {"learners": []settings{
			{"type": "pa1", "name": "minmax", "scale": "minmax"},
			{"type": "pa1", "name": "maxabs", "scale": "maxabs", "class_weight": "balanced"},
		}},
		"graphs": {
			"features": []settings{{"text": "note", "name": "b", "families": "graph", "graph": settings{"links": "order"}}},
			"learners": "hdag-svm", "strategies": "all",
		},
	}
	numbers := settings{"path": "dated.csv", "target": "amount", "category": "topic"}
	searchers := slices.DeleteFunc(slices.Clone(c.learners), func(typ string) bool { return typ == "blend" })
	if len(searchers) < len(c.learners) {
		all["blend"] = settings{"learners": "blend", "strategies": "all", "split": settings{"by": "unit"}}
		all["blend-rmse"] = settings{"learners": "blend", "strategies": "all", "data": numbers, "metric": "rmse"}
	}
	regressors := slices.DeleteFunc(slices.Clone(searchers), func(typ string) bool {
		return !learn.Regresses(job.Learner{Type: typ})
	})
	for _, name := range c.metrics {
		all[name] = settings{"metric": name}
		if metric.Named(name).Target == metric.Numbers {
			all[name] = settings{"metric": name, "data": numbers, "learners": []string{"ridge", "knn"}}
		}
	}
	if all["rmse"] != nil { // the first release has none of these
		all["rmse"]["learners"] = regressors
		all["shortlist"] = settings{"search": settings{"shortlist": 1}, "learners": []string{"pa1", "boosted-trees"}}
		all["leave-one-out"] = settings{
			"data": numbers, "learners": "ridge", "split": settings{"leave_one_out": true}, "strategies": "sffs",
		}
		all["time"] = settings{
			"data": data(settings{"path": "dated.csv"}), "split": settings{"time": "day", "validation_folds": 2},
		}
		all["validation-repeats"] = settings{"split": settings{"validation_folds": 2, "validation_repeats": 2}}
	}
	// MRR is the default, and log loss shows the smallest change of a probability.
	all["mrr"]["learners"] = searchers
	all["log-loss"]["learners"] = searchers

	ofTwoViews := slices.DeleteFunc(slices.Clone(c.strategies), func(name string) bool { return name == "multi-sffs" })
	if len(ofTwoViews) < len(c.strategies) {
		three := []settings{
			{"name": "numbers", "groups": "?0"}, {"name": "counts", "groups": "?1"}, {"name": "letters", "groups": "?2"},
		}
		all["three-views"] = settings{"views": three, "strategies": "multi-sffs"}
		all["costs"] = settings{
			"views": three, "strategies": []string{"sffs", "multi-sffs"},
			"costs": settings{"a*": 1, "b*": 2}, "search": settings{"max_cost": 4},
		}
	}

	for name, own := range all {
		all[name] = settings{
			"data":       data(nil),
			"views":      []settings{{"name": "left", "groups": "a*"}, {"name": "right", "groups": "b*"}},
			"learners":   few,
			"strategies": ofTwoViews,
		}
		maps.Copy(all[name], own)
	}
	if all["rmse"] != nil { // the first release has only the paper's defaults
		for _, plan := range all {
			plan["defaults"] = "paper"
		}
		all["defaults"] = settings{"data": data(settings{"exclude": []string{"note", "unit"}})}
		all["defaults-rmse"] = settings{
			"data":  settings{"path": "dated.csv", "target": "amount", "exclude": []string{"note", "unit", "class"}},
			"split": settings{"time": "day"},
		}
	}
	return all
}

func data(more settings) settings {
	keys := settings{"path": "table.csv", "label": "class", "category": "topic"}
	maps.Copy(keys, more)
	return keys
}

// writeTable makes up rows whose numbers, counts and texts each say a little about the class. Some values are missing.
func writeTable(t *testing.T, dir string) {
	t.Helper()
	random := rand.NewPCG(1, 2) // its bits are specified, whereas those of rand.Rand's methods may change
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	table := []byte("class,topic,unit,weight,note,a0,a1,a2,b0,b1,b2\n")
	for row := range 120 {
		class := []int{0, 1, 2, 0, 1}[row%5]
		hint := func() int {
			if below(3) == 0 {
				return class
			}
			return below(3)
		}
		table = fmt.Appendf(table, "%s,t%d,u%d,%d,the %s dog %s",
			[]string{"pet:cat", "pet:dog", "wild:emu"}[class], below(2), row/2, 1+below(3),
			[]string{"big", "old", "wet"}[hint()], []string{"runs", "sits", "eats"}[hint()])
		for range 2 {
			table = fmt.Appendf(table, ",%d.%02d,%s,%c", hint(), below(100),
				[]string{"0", "1", "4", ""}[hint()+below(2)], "xyz"[hint()])
		}
		table = append(table, '\n')
	}
	must(t, os.WriteFile(filepath.Join(dir, "table.csv"), table, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "dated.csv"), withAmountAndDay(table), 0o600))
}

// withAmountAndDay adds a number that follows the class, and a time.
func withAmountAndDay(table []byte) []byte {
	lines := bytes.Split(bytes.TrimSpace(table), []byte("\n"))
	wider := fmt.Appendf(nil, "%s,amount,day\n", lines[0])
	for row, line := range lines[1:] {
		wider = fmt.Appendf(wider, "%s,%d.%d,%d\n", line, row%5%3, row*7%10, row/3)
	}
	return wider
}
