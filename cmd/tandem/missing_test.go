package main_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// tellingGaps is a table of noise, but that lab is missing in 90% of one class and 10% of the other.
func tellingGaps(seed uint64, rows int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("class,n1,n2,lab\n")
	for row := range rows {
		lab := fmt.Sprintf("%.3f", 5+random.NormFloat64())
		if random.Float64() < []float64{0.9, 0.1}[row%2] {
			lab = ""
		}
		fmt.Fprintf(&text, "%c,%.3f,%.3f,%s\n", "pq"[row%2], random.Float64(), random.Float64(), lab)
	}
	return text.String()
}

func TestThatANumberIsMissingIsInformation(t *testing.T) {
	const rows = 400
	dir := t.TempDir()
	writeFile(t, dir, "t.csv", tellingGaps(1, rows))
	fresh := writeFile(t, dir, "new.csv", tellingGaps(2, rows))
	types := []string{"logistic", "lda", "knn", "gaussian-nb", "l2r-lr-dual"}
	plan := "data: {path: t.csv, label: class}\ndefaults: paper\nsearch: {max_steps: 1}\nlearners:\n" +
		"- {name: filled, type: logistic, missing_numbers: median}\n"
	for _, typ := range types {
		plan += fmt.Sprintf("- {type: %s, missing_numbers: flag}\n", typ)
	}
	out := t.TempDir()
	tandem(t, "run", writeFile(t, dir, "plan.yaml", plan), "--out", out).expect(t, 0, "logistic/sffs: step 1: add lab")
	accuracy := func(learner string) float64 {
		right := 0.0
		predicted := tandem(t, "predict", out, fresh, "--run", learner+"/sffs").expect(t, 0).stdout
		for row, record := range parseCSV(t, predicted)[1:] {
			if record[0][0] == "pq"[row%2] {
				right++
			}
		}
		return right / rows
	}
	for _, typ := range types {
		if got := accuracy(typ); got < 0.85 {
			t.Errorf("%s has the accuracy %v on new rows, want about 0.9", typ, got)
		}
	}
	if got := accuracy("filled"); got > 0.7 {
		t.Errorf("the median alone has the accuracy %v, so the table proves nothing", got)
	}
}
