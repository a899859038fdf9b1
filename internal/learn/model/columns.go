package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/plan"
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
			return nil, fmt.Errorf("%s has no column %q, which sends each row to its expert: %s",
				t.Path, s.Category, s.adviseOnAbsent(t, []string{s.Category}))
		}
		columns = append(columns, category)
	}
	byName := t.ByName()
	var absent []string
	for _, encoding := range s.selected() {
		if column := byName[encoding.Name]; column != nil {
			columns = append(columns, column)
		} else {
			absent = append(absent, encoding.Name)
		}
	}
	if absent != nil {
		return nil, fmt.Errorf("%s has no column %s, which the model selected: %s",
			t.Path, listNames(absent), s.adviseOnAbsent(t, absent))
	}
	return columns, nil
}

func listNames(names []string) string {
	const listed = 10
	var quoted []string
	for _, name := range names[:min(len(names), listed)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > listed {
		quoted = append(quoted, fmt.Sprintf("or %d more", len(names)-listed))
	}
	return strings.Join(quoted, ", ")
}

func digits(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// adviseOnAbsent says how to supply columns that a table lacks. Most often it has them, under other names or none.
func (s *Saved) adviseOnAbsent(t *table.Table, absent []string) string {
	known := s.Kinds()
	for _, name := range s.Names {
		known[name] = table.Text
	}
	unknown := slices.DeleteFunc(slices.Clone(t.Names), func(name string) bool { return known[name] != "" })
	const searched = 10 // bounds the time for a wide table
	for _, name := range absent[:min(len(absent), searched)] {
		// A name with other digits, as s2 has beside s1, is more likely a column of its own.
		alike := slices.DeleteFunc(slices.Clone(unknown), func(other string) bool { return digits(other) != digits(name) })
		if near, found := plan.Nearest(name, alike); found {
			return fmt.Sprintf("if its column %q is %q, correct the name, or for delimited text or a workbook "+
				"set --rename %q, where N is that column's position", near, name, "N="+name)
		}
	}
	if len(unknown) == len(t.Names) {
		return fmt.Sprintf("it has none of the job's names. If its first line is data, set --header none. "+
			"Name each column by its position N, as in --rename %q", "N="+absent[0])
	}
	return fmt.Sprintf("export it again with that column, or if delimited text or a workbook has it by another name, "+
		"set --rename %q, where N is its position", "N="+absent[0])
}
