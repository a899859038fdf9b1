//go:build full && linux

package faults

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

// The job has many steps that cost next to nothing. Bayes refits where pa1 passes margins through the store.
const (
	rows           = 150
	classes        = 3
	columnsPerView = 5

	planText = `
data: {path: data.csv, label: label, exclude: amount}
views: [{name: left, groups: ["left*"]}, {name: right, groups: ["right*"]}]
learners:
  - pa1
  - multinomial-nb
  - bernoulli-nb
  - {type: multinomial-nb, name: smooth-multinomial, smoothing: 4}
  - {type: bernoulli-nb, name: smooth-bernoulli, smoothing: 4}
strategies: [sffs, dual-sffs]
search: {max_steps: %d, patience: 10}
`
	// The regression shortlists, passes predictions through the store, and has as many runs.
	regressionText = `
defaults: paper
data: {path: data.csv, target: amount, exclude: label}
views: [{name: left, groups: ["left*"]}, {name: right, groups: ["right*"]}]
learners:
  - ridge
  - knn
  - {type: boosted-trees, trees: 5}
  - {type: ridge, name: firm-ridge, penalty: 50}
  - {type: knn, name: wide-knn, neighbors: 15}
strategies: [sffs, dual-sffs]
search: {max_steps: %d, patience: 10, shortlist: 3}
`
	// The defaults run several searches at once within one run, and finish with a blend and its rivals.
	defaultsText = `
data: {path: data.csv, label: label, exclude: amount}
split: {test: 0.2}
search: {max_steps: %d}
`
	// Four views vote, of which one is noise. A blend holds models that refit and one that does not.
	viewsText = `
data: {path: data.csv, label: label, exclude: amount}
views:
  - {name: near, groups: ["near*"], learner: pa1}
  - {name: middle, groups: ["middle*"]}
  - {name: far, groups: ["far*"]}
  - {name: noise, groups: ["noise*"]}
learners: [bernoulli-nb, {type: bernoulli-nb, name: smooth-bernoulli, smoothing: 4}]
strategies: [sffs, multi-sffs]
search: {max_steps: %d, patience: 10`
	withoutBudget = "}\n"
	withBudget    = `, max_cost: 20}
costs: {"*": 2, "*0": 3}
`
)

// A reference is a job, and what it comes to on one machine with nothing going wrong.
type reference struct {
	plan   string
	result []byte
	// answers counts the steps that each run commits, whether it takes their moves or not.
	answers []int
}

// newReference makes a job of some twenty steps for each of rounds.
func newReference(t *testing.T, lab *netlab.Lab, random *rand.Rand, plan string, rounds int) reference {
	dir := t.TempDir()
	ref := reference{plan: filepath.Join(dir, "plan.yaml")}
	out := filepath.Join(dir, "out")
	lab.WriteFile(filepath.Join(dir, "data.csv"), generateTable(random))
	lab.WriteFile(ref.plan, fmt.Appendf(nil, plan, rounds))
	lab.Command(netlab.Binary(), "run", ref.plan, "--out", out, "--threads", "1")
	ref.result = netlab.ReadFile(t, filepath.Join(out, "result.json"))
	var stats jobdir.Stats
	netlab.Check(t, json.Unmarshal(netlab.ReadFile(t, filepath.Join(out, "stats.json")), &stats))
	for _, run := range stats.Runs {
		if run.Failure != "" {
			t.Fatalf("%s fails without a fault: %s", run.Name, run.Failure)
		}
		ref.answers = append(ref.answers, run.Asks)
	}
	return ref
}

// generateTable returns counts, each column of which leans a little towards one class, and hints.
func generateTable(random *rand.Rand) []byte {
	var table strings.Builder
	table.WriteString("label,amount")
	for column := range columnsPerView {
		fmt.Fprintf(&table, ",left%d,right%[1]d,near%[1]d,middle%[1]d,far%[1]d,noise%[1]d", column)
	}
	for row := range rows {
		label := row % classes
		fmt.Fprintf(&table, "\nclass%d,%g", label, float64(label)+float64(row%7)/8)
		for column := range 2 * columnsPerView {
			bound := 3
			if column%classes == label {
				bound++
			}
			fmt.Fprint(&table, ",", random.IntN(bound))
			if column%2 == 1 {
				writeHints(&table, random, label)
			}
		}
	}
	return []byte(table.String())
}

// writeHints writes three cells that mostly name the class, and one that names any.
func writeHints(table *strings.Builder, random *rand.Rand, label int) {
	for view := range 4 {
		hint := random.IntN(classes)
		if view < 3 && random.IntN(5) < 3 {
			hint = label
		}
		fmt.Fprint(table, ",hint", hint)
	}
}
