package result

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

var unsafeInFileNames = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// ModelFile returns where a run's model lies in a job's folder, with forward slashes.
// The number keeps apart runs whose names differ only in case or punctuation.
func (r *Result) ModelFile(run int) string {
	return fmt.Sprintf("models/%d-%.80s.json", run+1, unsafeInFileNames.ReplaceAllString(r.Runs[run].Name, "."))
}

// Assemble gathers the outputs of a job's runs. A run without one counts as failed.
func Assemble(ctx context.Context, spec *job.Spec, states []job.RunState, blobs blob.Getter) (*Result, *Details, error) {
	stored := make([]*Stored, len(states))
	for i, state := range states {
		if state.Output == nil {
			continue
		}
		text, err := blobs.Get(ctx, state.Output.Figures)
		if err != nil {
			return nil, nil, err
		}
		stored[i], err = versioned.Decode[Stored](text, Format)
		if err != nil {
			return nil, nil, err
		}
	}
	r, details := New(spec, states, stored)
	return r, details, nil
}

// Load reads the result in dir.
func Load(dir string) (*Result, error) {
	r, err := load[Result](filepath.Join(dir, "result.json"))
	if err == nil && !metric.Exists(r.Metric) {
		return nil, fmt.Errorf("%s has the metric %q, which this Tandem lacks: use the release that wrote it", dir,
			r.Metric)
	}
	return r, err
}

func load[T any](path string) (*T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	value, err := versioned.Decode[T](text, Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
