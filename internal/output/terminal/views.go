package terminal

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// viewAndCostTables returns a run's vote and its cost, as far as it has them.
func viewAndCostTables(r *result.Result, run result.Run) []string {
	tables := viewTables(run)
	if run.Cost != nil {
		tables = append(tables, note(r.CostInWords(run.Cost)))
	}
	return tables
}

// viewTables has one table that says how a run's vote came out, or none if it has no vote.
func viewTables(run result.Run) []string {
	weights := run.Weights()
	if len(run.Views) == 0 || len(weights) != len(run.Views) {
		return nil
	}
	rows := [][]string{{"", "view", "weight", "groups"}}
	for i, view := range run.Views {
		groups := nameList(view.Selected)
		if view.LeftOut {
			groups = "(left out: no better than noise)"
		}
		rows = append(rows, []string{"", cmp.Or(view.Name, strconv.Itoa(i+1)), fmt.Sprintf("%.2f", weights[i]), groups})
	}
	return []string{align(rows)}
}
