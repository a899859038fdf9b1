package result

import (
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// A Grid sets learners against strategies, as Table 6 of Figueroa et al. 2018 does.
type Grid struct {
	// Split is "test", or "validation" if the job has no test rows.
	Split    string
	Learners []string
	// Strategies include their subset, as in "all/words".
	Strategies []string
	// Scores holds the job's metric by learner, then strategy. It is nil where no run finished.
	Scores [][]*float64
}

// Grid returns the scores of all runs.
func (r *Result) Grid() Grid {
	g := Grid{Split: "validation"}
	if r.Baseline != nil && r.Baseline.Test != nil {
		g.Split = "test"
	}
	column := func(run Run) string { return strings.TrimPrefix(run.Name, run.Learner+"/") }
	for _, run := range r.Runs {
		if !slices.Contains(g.Learners, run.Learner) {
			g.Learners = append(g.Learners, run.Learner)
		}
		if !slices.Contains(g.Strategies, column(run)) {
			g.Strategies = append(g.Strategies, column(run))
		}
	}
	for range g.Learners {
		g.Scores = append(g.Scores, make([]*float64, len(g.Strategies)))
	}
	for _, run := range r.Runs {
		if run.Failed || r.Final(&run.Splits) == nil {
			continue
		}
		row := g.Scores[slices.Index(g.Learners, run.Learner)]
		row[slices.Index(g.Strategies, column(run))] = new(r.Final(&run.Splits).Of(r.Metric))
	}
	return g
}

// Reference returns the strategy that the others are measured against: the default
// search of a single model, or the first if the job lacks that.
func (g Grid) Reference() string {
	for _, name := range g.Strategies {
		if strategy, _ := search.StrategyNamed(name); strategy.Default && !strategy.Votes() {
			return name
		}
	}
	return g.Strategies[0]
}
