package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

// soundInput has two large classes.
func soundInput() Input {
	data := &dataset.Dataset{Header: dataset.Header{Classes: []string{"a", "b"}}}
	data.Rows.Labels = byRow(func(row int) int32 { return int32(row % 2) })
	return Input{Data: data, Trials: []split.Trial{madeTrial()}}
}

func TestTheClassesShowEachFlawAndNoOther(t *testing.T) {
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
		"a rare class":    {func(in *Input) { addClass(in, 0) }, []string{`unreliable: "c" (1 row)`}},
		"an unseen class": {func(in *Input) { addClass(in, 600, 900) }, []string{"(2 rows)", `cannot predict them: "c"`}},
	} {
		in := soundInput()
		c.change(&in)
		if got := classes(in); !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s gives %q, want %q", name, got, c.want)
		}
	}
}
