package learn

import (
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/text/hdag"
)

// ReadsGraphs reports whether a learner compares graphs, where others see their attributes as bags.
func ReadsGraphs(l job.Learner) bool { return kinds[l.Type].graphKernel != nil }

// FirstRefusedGraph returns the first of a column's graphs that a learner cannot take, and why.
func FirstRefusedGraph(l job.Learner, graphs [][]byte) (row int, err error) {
	if !ReadsGraphs(l) {
		return 0, nil
	}
	for row, graph := range graphs {
		if err := hdag.CheckLayer(graph); err != nil {
			return row, err
		}
	}
	return 0, nil
}

// NeedsStrips is job.Learner.Strips, for a resolved learner on some columns.
func NeedsStrips(l job.Learner, columns []*table.Column) bool {
	if !ReadsGraphs(l) || len(columns) == 0 {
		return false
	}
	attributes := make([]float64, columns[0].Rows())
	for _, c := range columns {
		for row := range c.Graphs {
			for _, count := range c.Values[c.Offsets[row]:c.Offsets[row+1]] {
				attributes[row] += count
			}
		}
	}
	return kinds[l.Type].graphKernel(l.Params).Costly(attributes)
}
