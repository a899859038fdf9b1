//go:build full

package knn

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
)

// madelonScript writes a table of Madelon's design (Guyon 2003): 5 columns that place 32 clusters on a cube's corners,
// 15 mixtures of them, and 480 of noise. It deals the clusters to the two classes itself, because
// make_classification would deal them in turn, and then one column would tell the classes apart.
const madelonScript = `
import json, sys
import numpy as np
from sklearn.datasets import make_classification

x, cluster = make_classification(
    4000, 500, n_informative=5, n_redundant=15, n_classes=32, n_clusters_per_class=1,
    flip_y=0.02, class_sep=2, shuffle=False, random_state=3,
)
random = np.random.default_rng(3)
rows, columns = random.permutation(4000), random.permutation(500)
labels = random.permutation(32)[cluster] % 2
with open(json.load(sys.stdin), "w") as table:
    print(*(f"real{c}" if c < 20 else f"noise{c}" for c in columns), "y", "part", sep=",", file=table)
    for i, row in enumerate(rows):
        values = ",".join(f"{value:.4f}" for value in x[row, columns].tolist())
        print(values, f"c{labels[row]}", "train" if i < 2000 else "test", sep=",", file=table)
print("null")
`

const madelonPlan = `
defaults: paper
data: {path: madelon.csv, label: y}
split: {column: part, validation_folds: 5}
learners: [knn]
strategies: [sffs, all]
subsets: [{name: real, groups: ["real*"]}]
metric: accuracy
`

func TestASearchFindsTheRealColumnsOfMadelon(t *testing.T) {
	dir := t.TempDir()
	python.Ask[any](t, filepath.Join(dir, "madelon.csv"), "-c", madelonScript)
	plan := filepath.Join(dir, "plan.yaml")
	if err := os.WriteFile(plan, []byte(madelonPlan), 0o600); err != nil {
		t.Fatal(err)
	}
	tandem := exec.CommandContext(t.Context(), "go", "run", "github.com/tandem-fs/tandem/cmd/tandem",
		"run", plan, "--out", filepath.Join(dir, "out"), "--json")
	tandem.Stderr = t.Output()
	printed, err := tandem.Output()
	if err != nil {
		t.Fatal(err)
	}
	var result struct {
		Runs []struct {
			Selected []string
			Test     struct{ Accuracy float64 }
		}
	}
	if err := json.Unmarshal(printed, &result); err != nil || len(result.Runs) != 2 {
		t.Fatalf("%d runs, error %v", len(result.Runs), err)
	}
	search, ideal := result.Runs[0], result.Runs[1]
	if noise := strings.Count(strings.Join(search.Selected, " "), "noise"); noise > 1 {
		t.Errorf("the search selected %v", search.Selected)
	}
	if ideal.Test.Accuracy < 0.88 || search.Test.Accuracy < ideal.Test.Accuracy-0.02 {
		t.Errorf("the accuracy is %v, and %v on the real columns", search.Test.Accuracy, ideal.Test.Accuracy)
	}
}
