package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

// soundInput has two large classes, and ten rows to a unit.
func soundInput() Input {
	by := textsBy(func(row int) int { return row / 10 })
	by.Name = "patient"
	data := &dataset.Dataset{Header: dataset.Header{Classes: []string{"a", "b"}}}
	data.Rows.Labels = byRow(func(row int) int32 { return int32(row % 2) })
	data.Rows.Units = slices.Clone(by.Codes)
	return Input{Data: data, Trials: []split.Trial{madeTrial()}, By: by, Origin: FromColumn}
}

func TestValuesFindsEachFlawAndNoOther(t *testing.T) {
	tear := func(in *Input) { in.Trials[0].Parts[35] = search.TestPart }
	addClass := func(in *Input, rows ...int) {
		in.Data.Header.Classes = append(in.Data.Header.Classes, "c")
		for _, row := range rows {
			in.Data.Rows.Labels[row] = 2
		}
	}
	for name, c := range map[string]struct {
		change func(in *Input)
		want   []string
	}{
		"nothing":         {func(*Input) {}, nil},
		"a missing label": {func(in *Input) { in.Data.Header.Classes[1] = " N/A" }, []string{`" N/A" (500 rows) counts as`}},
		"a rare class":    {func(in *Input) { addClass(in, 0) }, []string{`unreliable: "c" (1 row)`}},
		"an unseen class": {func(in *Input) { addClass(in, 600, 900) }, []string{"(2 rows)", `cannot predict them: "c"`}},
		"a torn unit":     {tear, []string{`column separates rows with the same "patient", so the figures may be too good: "3"`}},
		"torn by files": {func(in *Input) {
			tear(in)
			in.Origin = FromFiles
		}, []string{"the files separate"}},
		"ids": {func(in *Input) {
			in.Raw = slices.Repeat([]*table.Column{textsBy(func(row int) int { return row })}, 7)
		}, []string{`data.exclude: "", "", "", "", "" and 2 more`}},
		"two spellings": {func(in *Input) {
			in.Raw = []*table.Column{table.NewTexts("town", []string{"Bath", "York", "york "})}
		}, []string{`"York" and "york " in "town"`}},
	} {
		in := soundInput()
		c.change(&in)
		if got := Values(in); !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s gives %q, want %q", name, got, c.want)
		}
	}
}
