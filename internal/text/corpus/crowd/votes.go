package crowd

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// Votes are the contents of a file of votes.
type Votes struct {
	// Items come in the order of their first votes.
	Items []Item
	// Repeats counts the votes of judges who had voted on the item before.
	Repeats int
}

// Read reads a table with the columns item, judge and label, and perhaps category.
func Read(ctx context.Context, path string, settings table.Settings) (*Votes, error) {
	required := []string{"item", "judge", "label"}
	t, err := source.One(path, settings).Read(ctx, nil, "item", source.Texts(append(required, "category")...), 0)
	if err != nil {
		return nil, err
	}
	for _, name := range required {
		if t.Column(name) == nil {
			return nil, fmt.Errorf("%s has no column %q; votes need the columns item, judge and label", path, name)
		}
	}
	votes := new(Votes)
	places := map[string]int{}
	voted := map[[2]string]bool{}
	columns := t.ByName()
	for row := range t.Rows {
		cell := func(name string) (text string) {
			if column := columns[name]; column != nil {
				text, _ = column.Text(row)
			}
			return strings.TrimSpace(text)
		}
		if i := slices.IndexFunc(required, func(name string) bool { return cell(name) == "" }); i >= 0 {
			return nil, fmt.Errorf("%s: the %s is empty; fill it in or delete the vote", t.Place(row), required[i])
		}
		id, judge, category := cell("item"), cell("judge"), cell("category")
		if _, known := places[id]; !known {
			places[id] = len(votes.Items)
			votes.Items = append(votes.Items, Item{ID: id, Category: category})
		}
		item := &votes.Items[places[id]]
		if category != item.Category {
			return nil, fmt.Errorf("%s: item %q is in the category %q here and %q above; give it one",
				t.Place(row), id, category, item.Category)
		}
		if voted[[2]string{id, judge}] {
			votes.Repeats++
		}
		voted[[2]string{id, judge}] = true
		item.Votes = append(item.Votes, cell("label"))
	}
	return votes, nil
}

// Lookalikes returns the first two labels that differ only in case, width or a final full stop, if any do.
func (v *Votes) Lookalikes() (one, other string, found bool) {
	spellings := map[string]string{}
	for _, item := range v.Items {
		for _, label := range item.Votes {
			key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
			if first, known := spellings[key]; known && first != label {
				return first, label, true
			}
			spellings[key] = label
		}
	}
	return "", "", false
}

// WriteCSV writes the columns item, label, judges and status.
func WriteCSV(w io.Writer, verdicts []Verdict) error {
	rows := [][]string{{"item", "label", "judges", "status"}}
	for _, v := range verdicts {
		rows = append(rows, []string{
			table.SpreadsheetText(v.Item), table.SpreadsheetText(v.Label), strconv.Itoa(v.Judges), string(v.Status),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
