//go:build full && linux

package plugins

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
)

// installPython installs the Python plugin. Each process first adds its id to the file that is returned.
func installPython(t *testing.T) (dir, log string) {
	source, err := filepath.Abs("../../../python")
	must(t, err)
	log = filepath.Join(t.TempDir(), "log")
	script := fmt.Sprintf("echo $$ >> %q\nPYTHONPATH=%q exec python3 -m tandem.plugin.sklearn", log, source)
	return install(t, t.TempDir(), "sklearn", script), log
}

func TestPythonConformance(t *testing.T) {
	dir, _ := installPython(t)
	h := open(t, dir)
	l, err := h.Learner("sklearn", map[string]any{
		"estimator": "sklearn.ensemble.ExtraTreesClassifier", "params": map[string]any{"n_estimators": 10.0},
	})
	must(t, err)
	learnertest.Run(t, l)

	_, err = h.Learner("sklearn", map[string]any{"estimator": "collections.Counter"})
	wantError(t, err, "outside the allowed modules (sklearn)")
}
