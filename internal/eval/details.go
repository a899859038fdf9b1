package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

func (s *session) describeData() result.Data {
	h := s.manifest.Header
	return result.Data{Rows: s.manifest.Rows, Columns: len(s.manifest.Columns), Label: h.Label, Classes: h.Classes, Category: h.Category, Categories: h.Categories}
}

// details breaks down the cards of the run's polls.
func (e *ending) details(cards result.Predictions) (d result.RunDetails, err error) {
	d.Validation = e.breakDown(cards.Validation, e.validation)
	if !e.run.Method().Experts {
		for _, step := range e.found.Steps {
			d.Candidates = append(d.Candidates, step.Candidates)
		}
		d.Rounds = e.rounds()
	}
	if len(cards.Test.Rows) == 0 {
		return d, nil
	}
	d.Test = new(e.breakDown(cards.Test, e.tests...))
	d.ClassCorrelation = correlate(d.Validation.Classes, d.Test.Classes, func(p result.ClassPart) (float64, int) { return p.MRR, p.Rows })
	d.CategoryCorrelation = correlate(d.Validation.Categories, d.Test.Categories, func(p result.CategoryPart) (float64, int) { return p.Score, p.Rows })
	d.TestBySteps, err = e.testBySteps(len(d.Candidates))
	return d, err
}

func (e *ending) rounds() (rounds int) {
	for _, c := range e.committees {
		rounds += c.found.Rounds()
	}
	return rounds
}

// correlate compares a figure of the parts that have rows in both splits.
func correlate[P any](validation, test []P, figure func(P) (value float64, rows int)) *float64 {
	var xs, ys []float64
	for i := range validation {
		x, xRows := figure(validation[i])
		if y, yRows := figure(test[i]); xRows > 0 && yRows > 0 {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	return stats.Pearson(xs, ys)
}

// breakDown describes one split: some polls, and their card.
func (s *session) breakDown(card *metric.Predictions, polls ...poll) result.Breakdown {
	rows := rowsOf(polls)
	b := result.Breakdown{Confusion: card.Confusion()}
	if len(polls[0].ballots) == 2 {
		for _, points := range s.byAlpha(polls...) {
			b.ByAlpha = append(b.ByAlpha, s.metric.Value(points, len(rows)))
		}
	}
	b.Classes = make([]result.ClassPart, s.classes())
	precision, f1 := card.ByClass()
	for class, part := range cut(card, rows, s.rows.Labels) {
		b.Classes[class] = result.ClassPart{Part: describePart(part), Precision: precision[class], F1: f1[class]}
	}
	b.Categories = make([]result.CategoryPart, len(s.manifest.Header.Categories))
	for category, part := range cut(card, rows, s.rows.Categories) {
		if category >= 0 {
			b.Categories[category] = result.CategoryPart{Part: describePart(part), Score: s.metric.Of(part)}
		}
	}
	byJudges := cut(card, rows, s.rows.Judges)
	drawnLast := func(x, y int32) int { return cmp.Compare(uint32(x), uint32(y)) }
	for _, judges := range slices.SortedFunc(maps.Keys(byJudges), drawnLast) {
		if judges != 0 {
			b.Judges = append(b.Judges, result.JudgesPart{Judges: int(max(judges, 0)), Drawn: judges == dataset.Drawn, Part: describePart(byJudges[judges])})
		}
	}
	return b
}

// cut parts a card of some rows of the table by the values of a column, which may be nil.
func cut(card *metric.Predictions, rows, column []int32) map[int32]*metric.Predictions {
	if column == nil {
		return nil
	}
	positions := map[int32][]int32{}
	for i, row := range rows {
		positions[column[row]] = append(positions[column[row]], int32(i))
	}
	parts := make(map[int32]*metric.Predictions, len(positions))
	for value, own := range positions {
		parts[value] = &metric.Predictions{Classes: card.Classes}
		parts[value].AddFrom(card, own)
	}
	return parts
}

func describePart(card *metric.Predictions) result.Part {
	return result.Part{Rows: len(card.Rows), MRR: metric.Named(metric.MRR).Of(card), Accuracy: metric.Named(metric.Accuracy).Of(card)}
}
