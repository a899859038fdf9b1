package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// Kinds returns the columns that the model reads, as the kinds that they were in training.
func (s *Saved) Kinds() map[string]table.Kind {
	kinds := map[string]table.Kind{}
	if s.ID != "" {
		kinds[s.ID] = table.Text
	}
	if len(s.Experts) > 0 {
		kinds[s.Category] = table.Text
	}
	for _, column := range s.selected() {
		kinds[column.Name] = column.Kind
	}
	return kinds
}

// HasProfiles is false for the models of the first release, and for those without a column.
func (s *Saved) HasProfiles() bool {
	return slices.ContainsFunc(s.selected(), func(c Column) bool { return c.Profile != nil })
}

// selected lists each column that a view or an expert has, once. They all have the same keys and profile for it.
func (s *Saved) selected() []Column {
	var columns []Column
	seen := map[string]bool{}
	for _, view := range s.allViews() {
		for _, column := range view.Columns {
			if !seen[column.Name] {
				columns = append(columns, column)
				seen[column.Name] = true
			}
		}
	}
	return columns
}

// Select returns all that the model reads of a table: the ids if it has them, the category
// if there are experts, and the selected columns.
func (s *Saved) Select(t *table.Table) (columns []*table.Column, err error) {
	if ids := t.Column(s.ID); s.ID != "" && ids != nil {
		columns = append(columns, ids)
	}
	if len(s.Experts) > 0 && (s.Category != s.ID || columns == nil) {
		category := t.Column(s.Category)
		if category == nil {
			return nil, fmt.Errorf("%s has no column %q, which sends each row to its expert: "+
				"add it, with empty cells where the category is unknown", t.Path, s.Category)
		}
		columns = append(columns, category)
	}
	byName := t.ByName()
	var absent []string
	for _, encoding := range s.selected() {
		if column := byName[encoding.Name]; column != nil {
			columns = append(columns, column)
		} else {
			absent = append(absent, strconv.Quote(encoding.Name))
		}
	}
	const listed = 10
	if len(absent) > listed {
		absent = append(absent[:listed], fmt.Sprintf("or %d more", len(absent)-listed))
	}
	if absent != nil {
		return nil, fmt.Errorf("%s has no column %s, which the model selected: "+
			"add it, with empty cells where the value is unknown", t.Path, strings.Join(absent, ", "))
	}
	return columns, nil
}
