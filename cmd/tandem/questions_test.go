//go:build full

package main_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRawTRECQuestionsAreClassifiedWellAndAlikeByPredict(t *testing.T) {
	trec, err := filepath.Abs(filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "trec"))
	must(t, err)
	table, annotations := filepath.Join(trec, "questions.csv"), filepath.Join(trec, "questions.conllu.gz")
	plan := writeFile(t, t.TempDir(), "plan.yaml", fmt.Sprintf(`
data: {path: %q, label: coarse, id: id}
split: {column: split}
features: [{text: text, annotations: %q, families: [words, wordnet]}]
views:
  - name: question
    groups: [text.words.all, text.words.bigrams, "text.words.first?", text.words.outline, "text.wordnet.head.*"]
learners: [{type: pa1, c: 0.1, scale: none}]
strategies: [all]`, table, annotations))
	out := beside(plan, "out")
	var result struct {
		Runs []struct{ Validation struct{ Accuracy float64 } }
	}
	must(t, json.Unmarshal([]byte(tandem(t, "run", plan, "--out", out, "--json", "--feature-cache", "off").expect(t, 0).stdout), &result))
	reported := result.Runs[0].Validation.Accuracy
	if reported < 0.91 {
		t.Errorf("the validation accuracy is %v", reported)
	}

	tandem(t, "predict", out, table).expect(t, 2, "--annotations text=FILE")
	predictions := strings.Split(tandem(t, "predict", out, table, "--annotations", "text="+annotations).expect(t, 0).stdout, "\n")
	rows, err := csv.NewReader(strings.NewReader(readFile(t, table))).ReadAll()
	must(t, err)
	right, all := 0.0, 0.0
	for i, row := range rows {
		if row[1] != "validation" {
			continue
		}
		all++
		if strings.HasPrefix(predictions[i], row[0]+","+row[2]+",") {
			right++
		}
	}
	if math.Abs(right/all-reported) > 1e-6 {
		t.Errorf("predict is right in %v of the validation rows, and the job reported %v", right/all, reported)
	}
}
