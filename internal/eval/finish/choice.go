package finish

import (
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// describeChoice adds what the withheld rows said, if the search was nested, to findings that have their Sizes.
func describeChoice(data *fit.Data, outcome search.Outcome, findings *result.Findings) {
	choice := outcome.Choice
	if choice == nil {
		return
	}
	rows := 0
	for _, split := range choice.Withheld {
		scored, _ := data.Scored(split)
		rows += len(scored)
	}
	heldOut := func(points int64) *float64 {
		if rows == 0 {
			return nil
		}
		return new(data.Spec.Scoring().Value(points, rows))
	}
	describe := func(c search.Contender) result.Contender {
		return result.Contender{
			Learner: data.Spec.Learners[c.Learner].Name, Ranked: c.Ranked, Size: c.Size, HeldOut: heldOut(c.HeldOut),
		}
	}
	findings.Choice = &result.Choice{Contender: describe(choice.Contender)}
	for _, c := range choice.Contenders {
		findings.Choice.Contenders = append(findings.Choice.Contenders, describe(c))
	}
	for i, record := range outcome.Sizes {
		findings.Sizes[i].HeldOut = heldOut(record.HeldOut)
	}
}
