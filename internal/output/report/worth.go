package report

import (
	"fmt"
	"slices"
)

func (jr *jobReport) worth(r *runReport) tabular {
	t := tabular{
		name: "worth", title: "What each group is worth",
		note: "The loss is how much worse the validation " + jr.metric + " is when the model is trained without the " +
			"group. Those rows chose it, so a small loss may be luck. A substitute is an unselected group that wins " +
			"back at least half of the loss in its place.",
		columns: slices.Concat(texts("view", "group"), []column{{axis: " "}},
			numbers("loss without it", "chosen in folds"), texts("substitutes")),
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
	return t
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
	for _, c := range r.Choice.Contenders {
		way := text(c.Way())
		if r.Choice.Won(c) {
			way.mark = markWinner
		}
		t.rows = append(t.rows, []cell{way, text(c.Learner), count(c.Size), optionalScore(c.HeldOut)})
	}
	return t
}

// sizeChanges is the table of sizes as the page shows it. Whole selections would grow with the square of the size.
func (jr *jobReport) sizeChanges(r *runReport) tabular {
	t := tabular{
		name: "sizes", title: "Best selection of each size",
		note: "Each row says how it differs from the one above, and " + markWinner + " marks the run's own size.",
		columns: slices.Concat(numbers("size"), texts("with", "without"), alphaColumn,
			jr.sizeScoreColumns()),
	}
	if !r.finished() {
		return t
	}
	for _, reason := range jr.Result.SizeReasons(r.Run) {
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
	return t
}

func (jr *jobReport) sizeChart(r *runReport) chart {
	validation := line{Class: "validation", Label: "validation"}
	heldOut := line{Class: "held-out", Label: "held out"}
	for _, best := range r.Sizes {
		validation.extend(float64(len(best.Groups)), best.Score)
		if best.HeldOut != nil {
			heldOut.extend(float64(len(best.Groups)), *best.HeldOut)
		}
	}
	c := chart{
		Title: capital(jr.metric) + " against size", XTitle: "groups", chosen: new(float64(len(r.Selected))),
		Note: "The best selection of each size. The upright line is the run's own.",
		x:    counting(max(int(slices.Max(validation.xs)), len(r.Selected))),
	}
	c.x.low = min(slices.Min(validation.xs), *c.chosen) - 0.5
	c.add(heldOut)
	c.add(validation)
	if len(heldOut.xs) > 0 {
		c.Note += " Held-out scores are of rows that their search did not see, and they chose the size."
	}
	return c
}

func (l *line) extend(x, y float64) {
	l.xs = append(l.xs, x)
	l.ys = append(l.ys, y)
}
