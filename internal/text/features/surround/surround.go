// Package surround makes the columns of what lies around a question: its date, its asker, and
// what the web and its archive had on it. An entry gives the same columns whatever the rows.
package surround

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/plan"
)

// Annotate returns one document for each text.
type Annotate = func(ctx context.Context, texts []string) ([]annotation.Document, error)

// Sources returns the raw columns that Columns reads, and the kinds to read them as.
func Sources(f plan.Feature) map[string]table.Kind {
	kinds := map[string]table.Kind{f.Date: table.Text, f.Web: table.Text, f.Archive: table.Text}
	if a := f.Asker; a != nil {
		for _, name := range []string{a.Gender, a.Level, a.Joined, a.Links} {
			kinds[name] = table.Text
		}
		for _, name := range []string{a.Points, a.Answers, a.BestAnswers, a.Questions} {
			kinds[name] = table.Number
		}
	}
	delete(kinds, "")
	return kinds
}

// Columns returns an entry's date, asker, web or archive columns. The table holds its Sources.
func Columns(
	ctx context.Context, f plan.Feature, t *table.Table, annotate Annotate, threads int,
) ([]*table.Column, error) {
	parser, err := newDateParser(f.Layout)
	if err != nil {
		return nil, fmt.Errorf("features: %s: %w", f.Name, err)
	}
	if f.Asker != nil {
		return askerColumns(f.Name, *f.Asker, t, parser)
	}
	dates, err := readCells(t, f.Date, parser.read)
	switch {
	case err != nil:
		return nil, err
	case f.Web != "":
		return webColumns(ctx, f, t, dates, annotate, threads)
	case f.Archive != "":
		return archiveColumns(f, t, dates)
	}
	return dateColumns(f.Name, dates), nil
}

// readCells parses a column of text. Blank cells give nil, as do marks such as NA that parse refuses,
// and all if no column is named.
func readCells[T any](t *table.Table, name string, parse func(cell string) (T, error)) ([]*T, error) {
	values := make([]*T, t.Rows)
	if name == "" {
		return values, nil
	}
	column := t.Column(name)
	for row := range values {
		cell, _ := column.Text(row)
		cell = strings.TrimSpace(cell)
		if cell == "" {
			continue
		}
		value, err := parse(cell)
		if err != nil && table.MarksMissing(cell) {
			continue
		}
		if err != nil {
			return nil, cellError(t, row, name, err)
		}
		values[row] = &value
	}
	return values, nil
}

func cellError(t *table.Table, row int, column string, err error) error {
	return fmt.Errorf("%s, column %q: %w", t.Place(row), column, err)
}

// texts makes a column of one text for each value that is there.
func texts[T any](name string, values []*T, text func(*T) string) *table.Column {
	cells := make([]string, len(values))
	for row, value := range values {
		if value != nil {
			cells[row] = text(value)
		}
	}
	return table.NewTexts(name, cells)
}

// numbers makes a column of one number for each value that is there.
func numbers[T any](name string, values []*T, number func(*T) float64) *table.Column {
	cells := make([]float64, len(values))
	for row, value := range values {
		cells[row] = math.NaN()
		if value != nil {
			cells[row] = number(value)
		}
	}
	return table.NewNumbers(name, cells)
}

// bags makes a column that counts some strings for each value that is there.
func bags[T any](name string, values []*T, entries func(*T) []string) *table.Column {
	cells := make([]map[string]float64, len(values))
	for row, value := range values {
		if value != nil {
			cells[row] = map[string]float64{}
			for _, entry := range entries(value) {
				cells[row][entry]++
			}
		}
	}
	return table.NewBags(name, cells)
}

// hosts returns the hosts of the links that have one, in lower case and without "www.".
func hosts(links ...string) (found []string) {
	for _, link := range links {
		if !strings.Contains(link, "://") {
			link = "http://" + link
		}
		if parsed, err := url.Parse(link); err == nil {
			if host := strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www."); host != "" {
				found = append(found, host)
			}
		}
	}
	return found
}
