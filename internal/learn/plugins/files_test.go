//go:build unix

package plugins

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
)

func arrowFiles(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.arrows"))
	return paths
}

func TestAColumnIsWrittenOnce(t *testing.T) {
	h := openFake(t)
	l, err := h.Learner("fake", nil)
	must(t, err)
	fit := func(rows ...[]float64) {
		p := learnertest.Random(1, 2, 1, 2)
		p.X = learnertest.Matrix(rows...)
		_, err := learnertest.Predict(t.Context(), l, p, p.X)
		must(t, err)
	}
	fit([]float64{1, 2}, []float64{3, 4})
	first, long := arrowFiles(h.files.dir), time.Unix(1e9, 0)
	for _, path := range first {
		must(t, os.Chtimes(path, long, long))
	}
	fit([]float64{5, 1, 2}, []float64{6, 3, 4})
	if all := arrowFiles(h.files.dir); len(first) != 3 || len(all) != 4 {
		t.Errorf("%d files and then %d, want the labels, two columns and then one more", len(first), len(all))
	}
	for _, path := range first {
		if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(long) {
			t.Errorf("%s was written again", path)
		}
	}
}

func TestTheBudgetSparesFilesInUse(t *testing.T) {
	f := newFiles(t.TempDir(), 3*diskBlock)
	columns := protocol.SplitMatrix(learnertest.Matrix([]float64{1, 2, 3, 4, 5})).Files
	must(t, f.with(columns[:1], func() error {
		must(t, f.with(columns, func() error {
			if n := len(arrowFiles(f.dir)); n != 5 {
				t.Errorf("%d files while all five are in use", n)
			}
			return nil
		}))
		want := []string{f.path(columns[0].Name), f.path(columns[4].Name)}
		if got := arrowFiles(f.dir); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("got %v, want the file in use and the latest, %v", got, want)
		}
		return nil
	}))
}

func TestMatricesSurviveTheirFiles(t *testing.T) {
	f := newFiles(t.TempDir(), fileBudget)
	x := learnertest.Random(1, 20, 9, 3).X
	x.Columns = []int32{0, 0, 4, 4, 5, 9, 9} // wide columns, and some without features
	split := protocol.SplitMatrix(x)
	must(t, f.with(split.Files, func() error {
		got, err := protocol.ReadMatrix(split.In(f.dir))
		if !reflect.DeepEqual(got, x) {
			t.Errorf("got %v, want %v", got, x)
		}
		return err
	}))
}

func TestSavedFormat(t *testing.T) {
	data, err := os.ReadFile("testdata/saved-1.bin")
	must(t, err)
	s, weights, err := decodeSaved(data)
	if err != nil || s != (shape{3, 7}) || string(weights) != "weights" || !slices.Equal(encodeSaved(s, weights), data) {
		t.Errorf("got %v, %q, %v", s, weights, err)
	}
	data[0] = 2
	_, _, err = decodeSaved(data)
	wantError(t, err, "has format 2")
}
