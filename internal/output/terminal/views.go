package terminal

import (
	"fmt"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// viewAndCostTables returns a run's weights and its cost, as far as it has them.
func viewAndCostTables(run result.Run) (tables []string) {
	if rows := viewRows(run); rows != nil {
		tables = append(tables, align(rows))
	}
	if run.Cost != nil {
		tables = append(tables, align([][]string{{"", "cost: " + result.FormatCost(*run.Cost)}}))
	}
	return tables
}

// viewRows lists the views of a vote among three or more. It is nil for any other run.
func viewRows(run result.Run) [][]string {
	if len(run.Views) == 0 || run.Views[0].Weight == nil {
		return nil
	}
	rows := [][]string{{"", "view", "weight", "groups"}}
	for i, weight := range run.Weights() {
		view := run.Views[i]
		groups := nameList(view.Selected)
		if view.LeftOut {
			groups = "(left out: no better than noise)"
		}
		rows = append(rows, []string{"", view.Name, fmt.Sprintf("%.2f", weight), groups})
	}
	return rows
}
