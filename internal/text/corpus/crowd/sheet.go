package crowd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/spelling"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// Columns name the columns of a file of votes. An empty name stands for the field's own, in lower case.
// The file may lack a category that is not named.
type Columns struct{ Item, Judge, Label, Category string }

// A sheet holds the cells of a file of votes. A row with an empty label is no vote.
type sheet struct {
	items, judges, labels, categories []string
	place                             func(row int) string
}

func readSheet(ctx context.Context, path string, names Columns, settings table.Settings) (*sheet, error) {
	item, judge, label := cmp.Or(names.Item, "item"), cmp.Or(names.Judge, "judge"), cmp.Or(names.Label, "label")
	wanted := []string{item, judge, label}
	isCategory := func(name string) bool { return spelling.Fold(name) == "category" }
	if names.Category != "" || !slices.ContainsFunc(wanted, isCategory) {
		wanted = append(wanted, cmp.Or(names.Category, "category"))
	}
	kinds := source.Texts(wanted...)
	if len(kinds) < len(wanted) {
		return nil, errors.New("two of --item, --judge, --label and --category name one column; give each its own")
	}
	t, err := source.One(path, settings).Read(ctx, nil, item, kinds, 0)
	if err != nil {
		return nil, err
	}
	s := &sheet{place: t.Place, categories: make([]string, t.Rows)}
	var errs []error
	for i, name := range wanted {
		role := []string{"item", "judge", "label", "category"}[i]
		into := []*[]string{&s.items, &s.judges, &s.labels, &s.categories}[i]
		column := t.Column(name)
		if column == nil {
			if role != "category" || names.Category != "" {
				errs = append(errs, fmt.Errorf("%s has no column %q; give --%s one of: %.300s",
					path, name, role, strings.Join(t.Names, ", ")))
			}
			continue
		}
		*into = trimmedCells(column)
		if row := slices.Index(*into, ""); row >= 0 && role != "category" {
			errs = append(errs, fmt.Errorf("%s: the %s is empty; fill it in or delete the vote", t.Place(row), role))
		}
	}
	return s, errors.Join(errs...)
}

// invisible matches what copying and exporting leave in a cell unseen: a terminal's colour codes, NUL,
// soft hyphens, zero-width spaces and marks of direction or byte order.
var invisible = regexp.MustCompile(`\x1b\[[0-9;]*m|[\x00\x{ad}\x{200b}\x{200e}\x{200f}\x{feff}]`)

func trimmedCells(column *table.Column) []string {
	cells := make([]string, column.Rows())
	for row := range cells {
		text, _ := column.Text(row)
		cells[row] = strings.TrimSpace(invisible.ReplaceAllString(text, ""))
	}
	return cells
}

// clearLabels takes back the votes whose label is a word for a missing value.
func (s *sheet) clearLabels(isMissing func(string) bool) {
	for row, label := range s.labels {
		if isMissing(label) {
			s.labels[row] = ""
		}
	}
}

var twoCapitals = regexp.MustCompile(`^[A-Z]{2}$`)

// checkMarks refuses a mark such as NA where it may be a value as well as the lack of one.
func (s *sheet) checkMarks() error {
	const fix = "or give --spellings keep to take it as it stands"
	isCode := func(label string) bool { return label != "NA" && twoCapitals.MatchString(label) }
	if row := slices.Index(s.labels, "NA"); row >= 0 && slices.ContainsFunc(s.labels, isCode) {
		return fmt.Errorf("%s: the label NA stands among other codes of two letters; "+
			"give --missing NA if it is no vote, %s", s.place(row), fix)
	}
	for _, ids := range [][]string{s.items, s.judges} {
		if row := slices.IndexFunc(ids, table.MarksMissing); row >= 0 {
			return fmt.Errorf("%s: %q may mean that the item or the judge is not known; fill it in, %s",
				s.place(row), ids[row], fix)
		}
	}
	return nil
}

// mergeSpellings spells alike what is one thing. Ids may well differ in case alone, so such items
// are merged only on request.
func (s *sheet) mergeSpellings(evenItemsInCase bool) error {
	items := respell(s.items)
	for row, item := range s.items {
		if !evenItemsInCase && item != items[row] && differInCase(item, items[row]) {
			return fmt.Errorf("%s: the item %.60q differs from %.60q only in case; "+
				"give --spellings merge if they are one item, or --spellings keep if they are two",
				s.place(row), item, items[row])
		}
	}
	s.items = items
	s.judges = respell(s.judges)
	s.labels = respell(s.labels)
	s.categories = respell(s.categories)
	return nil
}
