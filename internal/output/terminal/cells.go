package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tandem-fs/tandem/internal/job/result"
)

func figure(x float64) string { return result.FormatScore(x) }

// A format words the scores of one column, all with the same decimals.
type format func(float64) string

// formatOf returns that of a column with a score, or nil, for each of some things.
func formatOf[T any](things []T, score func(T) *float64) format {
	var scores []float64
	for _, thing := range things {
		if x := score(thing); x != nil {
			scores = append(scores, *x)
		}
	}
	return result.ColumnFormat(scores)
}

// formatOfRuns returns that of one metric, in every table of all runs.
func formatOfRuns(r *result.Result, metric string) format {
	return formatOf(r.Runs, func(run result.Run) *float64 {
		if run.Failed {
			return nil
		}
		return new(cmp.Or(run.Test, &run.Validation).Of(metric))
	})
}

func (f format) optional(x *float64) string {
	if x == nil {
		return "-"
	}
	return f(*x)
}

func costCell(r *result.Result, cost *float64) string {
	if cost == nil {
		return "-"
	}
	return r.NotingBudget(result.FormatCost(*cost), cost)
}

func (f format) signed(x float64) string {
	if x < 0 {
		return f(x)
	}
	return "+" + f(x)
}

// nameList joins names, and counts those that would make the line too long to read.
func nameList(names []string) string {
	const most = 20
	if len(names) > most+1 { // "and 1 more" would be no shorter than the name
		return fmt.Sprintf("%s and %d more", nameList(names[:most]), len(names)-most)
	}
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = quoteIfNeeded(name)
	}
	return cmp.Or(strings.Join(shown, ", "), "-")
}

func align(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = quoteIfNeeded(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // a Builder takes every write
	}
	_ = table.Flush()
	return text.String()
}

// quoteIfNeeded quotes a name that would move the cursor or break the table.
func quoteIfNeeded(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return strconv.Quote(name)
	}
	return name
}
