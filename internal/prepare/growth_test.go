package prepare

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/plan"
)

// checkLinear fails if resolving a plan of size 4n allocates much over four times what one of size n does.
func checkLinear(t *testing.T, n int, planOfSize func(n int) *plan.Plan) {
	t.Helper()
	allocated := func(p *plan.Plan) (bytes, objects uint64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustResolve(t, p)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc, after.Mallocs - before.Mallocs
	}
	bytes, objects := allocated(planOfSize(n))
	moreBytes, moreObjects := allocated(planOfSize(4 * n))
	if moreBytes > 6*bytes || moreObjects > 6*objects {
		t.Errorf("size %d takes %d bytes in %d objects, and size %d takes %d in %d",
			n, bytes, objects, 4*n, moreBytes, moreObjects)
	}
}

func TestPreparingIsLinearInTheFolds(t *testing.T) {
	csv := "y,category,weight,x\n"
	for row := range 1200 {
		csv += fmt.Sprintf("%d,%d,%d,%d\n", row%3, row%5, row%2, row%7)
	}
	const data = "data: {path: t.csv, label: y, category: category, weight: weight}\nstrategies: cbtl\n"
	for _, split := range []string{"{validation_folds: %d, test_folds: 20}", "{validation_folds: 1000, test_folds: %d}"} {
		checkLinear(t, 250, func(n int) *plan.Plan { return planOver(t, csv, data+fmt.Sprintf("split: "+split, n)) })
	}
}

func TestPreparingIsLinearInTheCopies(t *testing.T) {
	checkLinear(t, 500, func(n int) *plan.Plan {
		var csv strings.Builder
		csv.WriteString("y,patient_id,a,b,c\n")
		for row := range n {
			fmt.Fprintf(&csv, "%d,%d,%d.5,%[3]d.25,%[3]d.75\n", row/2%2, row/4, row/2)
		}
		return planOver(t, csv.String(), "data: {path: t.csv, label: y}")
	})
}

// The plan has a pattern for every ten columns, and their ranges take turns between two starts.
func TestPreparingIsLinearInTheColumns(t *testing.T) {
	checkLinear(t, 1000, func(n int) *plan.Plan {
		var csv, groups strings.Builder
		csv.WriteString("y")
		for i := range n / 2 {
			fmt.Fprintf(&csv, ",a%d,b%[1]d", i)
			if i%10 == 0 {
				fmt.Fprintf(&groups, "- {name: g%d, columns: [a%[1]d-%d, b%[1]d-%d]}\n", i, i+9)
			}
		}
		for row := range 10 {
			fmt.Fprintf(&csv, "\n%d%s", row%2, strings.Repeat(fmt.Sprintf(",%d,w%[1]d", row%3), n/2))
		}
		return planOver(t, csv.String(), "data: {path: t.csv, label: y}\ngroups:\n"+groups.String())
	})
}
