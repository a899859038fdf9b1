package report

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
)

const lossTitle = "loss without it"

func (jr *jobReport) worth(r *runReport) tabular {
	t := tabular{
		name: "worth", title: "What each " + jr.noun + " is worth",
		note: "The loss is how much worse the validation " + jr.metric + " is when the model is trained without the " +
			jr.noun + ". Those rows chose it, so a small loss may be luck. Where " + jr.noun + "s overlap, it may be below 0.",
		columns: slices.Concat(texts("view", "group"), []column{{axis: " "}},
			numbers(lossTitle, "chosen in folds"), texts("substitutes")),
	}
	if slices.ContainsFunc(r.Worth, func(w result.Worth) bool { return w.Chosen != nil }) {
		t.note += " Chosen in folds is the share of the searches on other parts of the rows that kept it too."
	}
	if slices.ContainsFunc(r.Worth, func(w result.Worth) bool { return len(w.SubstituteNames()) > 0 }) {
		t.note += " A substitute is an unselected " + jr.noun + " that wins back at least half of the loss in its place."
	}
	for _, w := range r.Worth {
		var share float64
		if w.Loss > 0 {
			share = w.Loss / r.Worth[0].Loss
		}
		var chosen cell
		if w.Chosen != nil {
			chosen = cell{text: fmt.Sprintf("%.0f%%", 100**w.Chosen), exact: []float64{*w.Chosen}}
		}
		t.rows = append(t.rows, []cell{
			text(w.View), text(w.Group), bar(share), score(w.Loss), chosen, names(w.SubstituteNames()),
		})
	}
	return t.withBars(1, 3, "how much worse the validation "+jr.metric+" is without it")
}

func (jr *jobReport) sizeScoreColumns() []column {
	return numbers("cost", "validation "+jr.metric, "held-out "+jr.metric)
}

func (r runReport) choseSize() bool { return r.finished() && r.Choice != nil }

func (jr *jobReport) contenders(r *runReport) tabular {
	t := tabular{
		name: "contenders", title: "Ways to select",
		note: "Each was repeated without one fold at a time, and scored on that fold. " + markWinner + " marks the one " +
			"that gave the selection. The validation figures are its learner's, and the test figures the final model's.",
		columns: slices.Concat(texts("way", "learner"), numbers("size", "held-out "+jr.metric)),
	}
	if r.Choice == nil {
		return t
	}
	t.reason = jr.Result.WayReason(r.Run)
	for _, c := range r.Choice.Contenders {
		way := text(c.Way())
		if r.Choice.Won(c) {
			way.mark = markWinner
		}
		t.rows = append(t.rows, []cell{way, text(c.Learner), count(c.Size), optionalScore(c.HeldOut)})
	}
	return t
}

// sizesNote says where a finished run's selections of each size come from.
func (r runReport) sizesNote() string {
	if r.Choice != nil && r.Choice.Ranked {
		return "Each size takes the first in order of importance, so a search might find better ones."
	}
	return "Each size has the best selection that the search met."
}

// sizeChanges is the table of sizes as the page shows it. Whole selections would grow with the square of the size.
func (jr *jobReport) sizeChanges(r *runReport) tabular {
	t := tabular{
		name: "sizes", title: "The selection of each size",
		columns: slices.Concat(numbers("size"), texts("with", "without"), alphaColumn,
			jr.sizeScoreColumns()),
	}
	if !r.finished() {
		return t
	}
	t.note = r.sizesNote() + " Each row says how it differs from the one above, and " + markWinner +
		" marks the run's own size."
	if reason := jr.Result.SizeReason(r.Run); reason != "" {
		t.note += " " + reason
	}
	if len(r.SavedSizes()) > 1 {
		t.note += " tandem predict and transform take another by --size."
	}
	if r.Choice != nil && r.Choice.Learner != r.Learner {
		t.note += " The models of the other sizes are of " + r.Choice.Learner + ", which searched."
	}
	for i, best := range r.Sizes {
		size := count(len(best.Groups))
		if len(best.Groups) == len(r.Selected) {
			size.mark = markWinner
		}
		added, dropped := r.SizeChange(i)
		t.rows = append(t.rows, []cell{
			size, names(added), names(dropped), optional(best.Alpha, 2), amount(best.Cost), score(best.Score),
			optionalScore(best.HeldOut),
		})
	}
	return r.namingSearcher(t)
}
