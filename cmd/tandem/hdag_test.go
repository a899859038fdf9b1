package main_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheKernelExampleRunsAndPredicts(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	tandem(t, "run", "../../examples/hdag/plan.yaml", "--out", out).expect(t, 0)
	result := readFile(t, out, "result.json")
	if !strings.Contains(result, `"snow/all/W+N+S"`) || !strings.Contains(result, `"qacc"`) {
		t.Errorf("the result is %s", result)
	}
	predict := func(rows string) []string {
		return []string{"predict", out, writeFile(t, dir, "new.csv", "text\n"+rows), "--run", "hdag-svm/all/W+N+S"}
	}
	// The row has no entity, so that one of the model's layers is empty.
	if got := tandem(t, predict("電球を発明した人は誰ですか？\n")...).expect(t, 0).stdout; !strings.Contains(got, "NAME:PERSON,0.") {
		t.Errorf("a new row gave %s", got)
	}
	tandem(t, predict("誰？\n"+strings.Repeat("猫と", 400)+"\n")...).expect(t, 2, "line 3", "600 at most")
}
