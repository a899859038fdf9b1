package terminal

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// Headline says what the best run selected, and ends with an empty line. It is empty if that run made no one selection.
func Headline(r *result.Result, details *result.Details) string {
	index, err := r.Find("")
	if err != nil {
		return ""
	}
	best := r.Runs[index]
	if !best.Selects() || len(best.Experts) > 0 {
		return ""
	}
	offered, noun := len(details.Plan.Groups), "column"
	if offered != details.Data.Columns {
		noun = "group"
	}
	among := humanize.Comma(int64(offered)) + " " + english.PluralWord(offered, noun, "")
	var names []string
	for _, name := range best.Selected {
		if !slices.Contains(names, name) { // several views may have it
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "Selected none of " + among + ".\n\n"
	}
	if best.Cost != nil {
		among += " (" + r.CostInWords(best.Cost) + ")"
	}
	return fmt.Sprintf("Selected %d of %s: %s\n\n", len(names), among, nameList(names))
}

// note is a line under one of a run's tables.
func note(text string) string { return "  " + text + "\n" }

// sizeNotes explain the table of sizes, if it has held-out scores.
func sizeNotes(r *result.Result, run result.Run) string {
	if run.Sizes[0].HeldOut == nil {
		return ""
	}
	notes := note("Held-out: each fold is scored by a search that did not see it, and that may have taken other columns than these.")
	for _, reason := range r.SizeReasons(run) {
		notes += note(reason)
	}
	return notes
}

func worthNotes(run result.Run) string {
	notes := note("Loss without it: how much worse the validation score gets. Where columns overlap, it may be below 0.")
	if slices.ContainsFunc(run.Worth, func(w result.Worth) bool { return len(w.Substitutes) > 0 }) {
		notes += note("A substitute wins back that percentage of the loss, in the column's place.")
	}
	return notes
}

// trialsNote explains why a rival with the run's own selection may have another test score.
func trialsNote(run result.Run) string {
	if len(run.Trials) == 0 {
		return ""
	}
	text := "Each test fold or repeat made its own selection, so a rival may end with the same columns and score otherwise.\n"
	if run.Cost != nil {
		text += "A rival's cost is that of its dearest selection.\n"
	}
	return text
}
