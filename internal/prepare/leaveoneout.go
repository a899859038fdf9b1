package prepare

import (
	"fmt"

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

// checkLeaveOneOutUnits refuses the rows of a unit, which would be predicted by each other.
func checkLeaveOneOutUnits(rows labeledTable, together rowUnits, trials []split.Trial, r *report) {
	if together.all == nil {
		return
	}
	open := split.OutsideTest(trials[len(trials)-1].Parts) // the last trial sees every row that another does
	first := map[int32]int{}
	for _, row := range open {
		unit := together.all[row]
		other, seen := first[unit]
		if !seen || unit == units.None {
			first[unit] = row
			continue
		}
		relation := "seems to be a copy of"
		if of := together.ofColumn; of != nil && of[row] != units.None && of[row] == of[other] {
			relation = fmt.Sprintf("has the same %q as", together.by.Name)
		}
		r.failIn(rows.Place(row), "this row %s row %d, and each would be predicted by the other: "+
			"if they are separate cases %s, %s", relation, other+1, orIndependent, orFolds)
		return
	}
}
