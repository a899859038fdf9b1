package numerics

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// digests runs every job, and names each run "job learner/strategy".
func (p program) digests(t *testing.T) digests {
	t.Helper()
	dir := t.TempDir()
	writeTable(t, dir)
	all := digests{}
	for name, plan := range jobs(p.catalogue(t)) {
		text, err := json.Marshal(plan)
		must(t, err)
		path := filepath.Join(dir, name+".json")
		must(t, os.WriteFile(path, text, 0o600))
		var result struct {
			Metric string
			Runs   []run
		}
		p.decode(t, &result, "run", path, "--out", t.TempDir(), "--json", "--feature-cache", "off")
		for _, r := range result.Runs {
			all[name+" "+r.Name] = r.digest(t, result.Metric)
		}
	}
	return all
}

// A run has the parts of result.json that are pinned. A field that the result gains changes no digest.
// Nor does a new learner, metric or strategy, so adjusted p-values and other metrics' figures are left out.
type run struct {
	Name     string
	Selected []string
	Alpha    float64
	Steps    []struct {
		move
		Action     string
		ViewScores []float64 `json:"view_scores"`
		RunnersUp  []move    `json:"runners_up"`
	}
	Sizes   []move
	Experts []struct {
		Category          string
		Dropped, Selected []string
		Score             float64
	}
	Trials []struct {
		Selected     []string
		Alpha, Score float64
	}
	Stability struct{ Index float64 }
	Choice    *struct {
		Contenders []struct {
			Learner string
			Ranked  bool
			Size    int
			HeldOut float64 `json:"held_out"`
		}
	} `json:",omitempty"`
	Rivals []struct {
		Name     string
		Selected []string
		scores
	} `json:",omitempty"`

	scores
	AllGroups     scores     `json:"all_groups"`
	OverBaseline  pairedTest `json:"over_baseline"`
	OverAllGroups pairedTest `json:"over_all_groups"`
}

// A move's score is the search's integer over a constant, printed in full.
type move struct {
	Groups       []string
	Alpha, Score float64
}

type scores struct {
	Validation, Test map[string]any
}

type pairedTest struct {
	Difference, P float64
}

func (r run) digest(t *testing.T, metric string) string {
	t.Helper()
	if r.Validation[metric] == nil || r.Test[metric] == nil {
		t.Fatalf("%s has no figures of %s", r.Name, metric)
	}
	r.scores = r.only(metric)
	r.AllGroups = r.AllGroups.only(metric)
	for i, rival := range r.Rivals {
		r.Rivals[i].scores = rival.only(metric)
	}
	text, err := json.Marshal(r)
	must(t, err)
	return fmt.Sprintf("%.6x", sha256.Sum256(text))
}

func (s scores) only(metric string) scores {
	narrow := func(figures map[string]any) map[string]any {
		intervals, _ := figures["intervals"].(map[string]any)
		return map[string]any{"value": figures[metric], "interval": intervals[metric], "ties": figures["ties"]}
	}
	return scores{Validation: narrow(s.Validation), Test: narrow(s.Test)}
}
