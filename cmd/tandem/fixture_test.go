package main_test

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

// unpackJobOfNumerics2 returns a folder with a table, a plan, the job that numerics 2 made of them (less its report),
// and what that job predicted. It has three views, costs, rivals and a nested search. It is never written again.
func unpackJobOfNumerics2(t *testing.T) string {
	archive, err := zip.OpenReader("testdata/job-numerics-2.zip")
	must(t, err)
	defer archive.Close()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, archive))
	return dir
}

func TestAJobOfNumerics2StillPredictsAndIsRestoredFromItsState(t *testing.T) {
	dir := unpackJobOfNumerics2(t)
	job, table := filepath.Join(dir, "job"), filepath.Join(dir, "table.csv")
	checkPredictions := func() {
		for want, flag := range map[string]string{
			"best.csv": "--run=lda/sffs", "size-1.csv": "--size=1", "views.csv": "--run=lda/multi-sffs",
		} {
			if got := tandem(t, "predict", job, table, flag).expect(t, 0).stdout; got != readFile(t, dir, want) {
				t.Errorf("%s gives\n%s", flag, got)
			}
		}
	}
	checkPredictions()

	const model = "models/1-lda.sffs.json"
	writeFile(t, job, model, readFile(t, job, model)+" ") // which only the checksums can tell
	tandem(t, "predict", job, table).expect(t, 2, "is damaged")
	tandem(t, "resume", job).expect(t, 0)
	checkPredictions()
}

func TestTheResultsOfNumerics2AreReadWhole(t *testing.T) {
	job := filepath.Join(unpackJobOfNumerics2(t), "job")
	for name, load := range map[string]func() (any, error){
		"result.json":  func() (any, error) { return jobdir.LoadResult(job) },
		"details.json": func() (any, error) { return jobdir.LoadDetails(job) },
		"stats.json":   func() (any, error) { return jobdir.LoadStats(job) },
	} {
		loaded, err := load()
		must(t, err)
		text, err := json.Marshal(loaded)
		must(t, err)
		var got, want any
		must(t, json.Unmarshal(text, &got))
		must(t, json.Unmarshal([]byte(readFile(t, job, name)), &want))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s comes back as %s", name, text)
		}
	}
}
