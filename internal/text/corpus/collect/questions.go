package collect

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
)

// The columns that evidence goes into.
const hitsColumn, capturesColumn = "hits", "captures"

// Questions is a table that is to be copied with its evidence.
type Questions struct {
	// Texts are what to search for.
	Texts   []string
	columns []*table.Column
	// numbersAsText has the number columns again as text, since an id may be 007 or too long for a float.
	numbersAsText map[string]*table.Column
}

// ReadQuestions reads a table whose named column holds the texts.
func ReadQuestions(ctx context.Context, path, column string, settings table.Settings) (*Questions, error) {
	textKinds := source.Texts(column)
	files, err := source.One(path, settings).Open(ctx, []string{column})
	if err != nil {
		return nil, err
	}
	t, _, err := files.Read(ctx, tablefile.Options{
		Kind: func(name string) table.Kind { return textKinds[name] },
		Skip: func(string) bool { return false },
	})
	if err != nil {
		return nil, err
	}
	texts := t.Column(column)
	if texts == nil {
		return nil, fmt.Errorf("%s has no column %q; give --query one of: %.300s",
			path, column, strings.Join(t.Names, ", "))
	}
	q := &Questions{Texts: make([]string, t.Rows), columns: t.Columns}
	for row := range q.Texts {
		q.Texts[row], _ = texts.Text(row)
	}
	for _, c := range t.Columns {
		if hasEvidenceName(c) && !holdsEvidence(c) {
			return nil, fmt.Errorf("%s has a column %q of its own, where the evidence would go; rename it", path, c.Name)
		}
	}
	columns := t.ByName()
	numbers, _, err := files.Read(ctx, tablefile.Options{
		Kind: func(string) table.Kind { return table.Text },
		Skip: func(name string) bool { return columns[name] == nil || columns[name].Kind != table.Number },
	})
	if err != nil {
		return nil, err
	}
	q.numbersAsText = numbers.ByName()
	return q, nil
}

func hasEvidenceName(c *table.Column) bool { return c.Name == hitsColumn || c.Name == capturesColumn }

// holdsEvidence reports whether a column has nothing but what an earlier collection wrote.
func holdsEvidence(c *table.Column) bool {
	return !slices.ContainsFunc(c.Numbers, func(n float64) bool { return !math.IsNaN(n) }) &&
		!slices.ContainsFunc(c.Keys, func(key string) bool { return !strings.HasPrefix(key, `{"version":`) })
}

// Write writes the table as JSON Lines, with new evidence in place of any old.
func (q *Questions) Write(w io.Writer, found *Found) error {
	columns := slices.DeleteFunc(slices.Clone(q.columns), hasEvidenceName)
	columns = append(columns, table.NewTexts(hitsColumn, found.Hits))
	if found.Captures != nil {
		columns = append(columns, table.NewTexts(capturesColumn, found.Captures))
	}
	members := make([]string, len(columns))
	for row := range q.Texts {
		for i, c := range columns {
			members[i] = cell(c.Name) + ":" + cell(q.value(c, row))
		}
		if _, err := fmt.Fprintf(w, "{%s}\n", strings.Join(members, ",")); err != nil {
			return err
		}
	}
	return nil
}

func (q *Questions) value(c *table.Column, row int) any {
	if c.Kind == table.Bag {
		bag := map[string]float64{}
		for i := c.Offsets[row]; i < c.Offsets[row+1]; i++ {
			bag[c.Keys[c.Codes[i]]] = c.Values[i]
		}
		return bag
	}
	text, present := c.Text(row)
	if !present {
		return nil
	}
	if c.Kind == table.Number {
		text, _ = q.numbersAsText[c.Name].Text(row)
		if json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	}
	return text
}
