package prepare

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/prepare/split"
	"github.com/tandem-fs/tandem/internal/prepare/units"
	"github.com/tandem-fs/tandem/plan"
)

const orFolds = "or use split.validation_folds in place of split.leave_one_out"

// checkLeaveOneOutLearners refuses the learners that would need a fit for each row.
func checkLeaveOneOutLearners(p *plan.Plan, set learnerSet, r *report) {
	if p.Has("data.taxonomy") {
		r.failAt("data.taxonomy", "a taxonomy would need a fit for each row that is left out: remove it, %s", orFolds)
	}
	for _, l := range set.entries() {
		if !learn.LeavesOneOut(l.Learner) {
			r.failAt(l.key, "%s would need a fit for each row that is left out: use %s, %s",
				l.Name, typesThat(learn.LeavesOneOut), orFolds)
		}
	}
}

// checkLeaveOneOutRows refuses the rows that cannot be left out one at a time: those of a unit, which would
// be predicted by each other, and those without a weight, which are in no fit to be left out of.
func checkLeaveOneOutRows(
	p *plan.Plan, rows labeledTable, data *dataset.Dataset, together rowUnits, trials []split.Trial, r *report,
) {
	open := split.OutsideTest(trials[len(trials)-1].Parts) // the last trial sees every row that another does
	if weights := data.Rows.Weights; weights != nil {
		if i := slices.IndexFunc(open, func(row int) bool { return weights[row] == 0 }); i >= 0 {
			r.failIn(rows.Place(open[i]), "the weight %q is 0, so the row is in no fit to be left out of: "+
				"remove such rows, %s", p.Data.Weight, orFolds)
		}
	}
	if together.all == nil {
		return
	}
	first := map[int32]int{}
	for _, row := range open {
		unit := together.all[row]
		other, seen := first[unit]
		if !seen || unit == units.None {
			first[unit] = row
			continue
		}
		relation := "seems to be a copy of"
		if together.by != nil && together.ofColumn[row] == together.ofColumn[other] {
			relation = fmt.Sprintf("has the same %q as", together.by.Name)
		}
		r.failIn(rows.Place(row), "this row %s row %d, and each would be predicted by the other: "+
			"if they are separate cases %s, %s", relation, other+1, orIndependent, orFolds)
		return
	}
}
