package main_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// A mixedTable has numbers with gaps, texts and a bag, and test rows with values that no other row has.
type mixedTable struct {
	dir string
	// labels are those of the rows in new.jsonl, which are the test rows without their labels.
	labels []string
}

func writeMixedTable(t *testing.T) mixedTable {
	m, random := mixedTable{dir: t.TempDir()}, rand.New(rand.NewPCG(3, 4))
	var all, tested strings.Builder
	for row := range 240 {
		class, part := row%3, []string{"train", "train", "validation", "test"}[row%4]
		hint := func() int { return (class + random.IntN(5)/3*random.IntN(3)) % 3 }
		cells := map[string]any{
			"id": fmt.Sprint("r", row), "site": fmt.Sprint("s", random.IntN(2)),
			"a0": float64(hint()) + random.Float64(), "a1": fmt.Sprint("v", hint()),
			"b0": []string{fmt.Sprint("w", hint()), fmt.Sprint("w", random.IntN(9))}, "b1": float64(hint()) * random.Float64(),
		}
		if row%11 == 0 {
			cells["a0"] = nil
		}
		label := []string{"bird:emu", "pet:cat", "pet:dog"}[class]
		if part == "test" {
			if row%5 == 0 {
				cells["a1"], cells["site"], cells["b1"] = "unseen", "unseen", 9
			}
			must(t, json.NewEncoder(&tested).Encode(cells))
			m.labels = append(m.labels, label)
		}
		cells["class"], cells["part"] = label, part
		must(t, json.NewEncoder(&all).Encode(cells))
	}
	writeFile(t, m.dir, "table.jsonl", all.String())
	writeFile(t, m.dir, "new.jsonl", tested.String())
	return m
}

// bearsOut runs a plan, and holds each run's predictions against its test figures.
func (m mixedTable) bearsOut(t *testing.T, dataKeys, planLines string, flags ...string) {
	plan := writeFile(t, m.dir, "plan.yaml",
		"data: {path: table.jsonl, label: class, id: id, category: site"+dataKeys+"}\n"+twoViews+"\n"+planLines)
	out := t.TempDir()
	var result struct {
		Best string
		Runs []struct {
			Name string
			Test map[string]any
		}
	}
	must(t, json.Unmarshal([]byte(tandem(t, append([]string{"run", plan, "--out", out, "--json"}, flags...)...).expect(t, 0).stdout), &result))
	// Some test rows are far out of range on purpose.
	predict := append([]string{"predict", out, beside(plan, "new.jsonl"), "--json", "--allow-shift=*"}, flags...)
	for _, run := range result.Runs {
		lines := tandem(t, append(predict, "--run", run.Name)...).expect(t, 0).stdout
		// The figures count a tie as wrong, while a prediction may win it.
		tied := run.Test["ties"].(float64) / float64(len(m.labels))
		slack := map[string]float64{"accuracy": tied, "mrr": tied}
		for name, got := range m.figures(t, lines) {
			if want := run.Test[name].(float64); got < want-1e-6 || got > want+slack[name]+1e-6 {
				t.Errorf("%s predicts with the %s %v, and reported %v", run.Name, name, got, want)
			}
		}
		if run.Name == result.Best && tandem(t, predict...).stdout != lines {
			t.Error("the default is not the best run")
		}
	}
}

func (m mixedTable) figures(t *testing.T, lines string) map[string]float64 {
	figures := map[string]float64{"accuracy": 0}
	decoder := json.NewDecoder(strings.NewReader(lines))
	share := 1 / float64(len(m.labels))
	for _, label := range m.labels {
		var row struct {
			Prediction string
			P          map[string]float64
		}
		must(t, decoder.Decode(&row))
		rank := 1.0
		for _, p := range row.P {
			if p > row.P[label] {
				rank++
			}
		}
		if row.Prediction == label {
			figures["accuracy"] += share
		}
		figures["mrr"] += share / rank
		figures["log-loss"] -= share * math.Log(max(row.P[label], 1e-15))
	}
	return figures
}

func TestPredictionsBearOutTheTestFigures(t *testing.T) {
	const (
		byColumn   = "split: {column: part}\n"
		paper      = "defaults: paper\n"
		strategies = "strategies: [sffs, dual-sffs, sbfs, cbtl, all]\n"
	)
	for name, c := range map[string]struct{ dataKeys, planLines string }{
		"every strategy": {"", byColumn + strategies + "learners: [multinomial-nb, l2r-lr-dual]"},
		"with refit":     {"", byColumn + strategies + "learners: [multinomial-nb, l2r-lr-dual]\nrefit: true"},
		"cross-validated": {
			"", strategies + "learners: [{type: arow, scale: minmax}]\nsplit: {column: part, validation_folds: 3}",
		},
		"on a label tree": {`, taxonomy: {separator: ":"}`, byColumn + strategies + paper + "learners: [gaussian-nb]"},
		"by default":      {"", byColumn + "strategies: [sffs, dual-sffs]\nsearch: {max_groups: 2}"},
		"by every learner": {
			"",
			byColumn + paper + "strategies: [dual-sffs]\nlearners: [paper, gaussian-nb, poly-svm, hdag-svm, snow]\nsearch: {max_steps: 2}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			writeMixedTable(t).bearsOut(t, c.dataKeys, c.planLines)
		})
	}
}
