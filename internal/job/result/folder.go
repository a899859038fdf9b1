package result

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
	"github.com/tandem-fs/tandem/storage"
)

// What Write puts in a job's folder. The details have the result's Format.
const (
	File        = "result.json"
	DetailsFile = "details.json"
	ModelsDir   = "models"
)

// parallelModels overlaps the waits for the store and the disk.
const parallelModels = 4

var unsafeInFileNames = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// ModelFile returns where a run's model lies in a job's folder, with forward slashes.
// The number keeps apart runs whose names differ only in case or punctuation.
func (r *Result) ModelFile(run int) string {
	return fmt.Sprintf("%s/%d-%.80s.json", ModelsDir, run+1, unsafeInFileNames.ReplaceAllString(r.Runs[run].Name, "."))
}

// Assemble gathers the outputs of a job's runs. A run without one counts as failed.
func Assemble(ctx context.Context, spec *job.Spec, states []job.RunState, blobs blob.Getter) (*Result, *Details, error) {
	all := make([]*Stored, len(spec.Runs))
	r := &Result{Format: Format, Name: spec.Name, Metric: spec.Metric, Warnings: spec.Warnings}
	var bestScore float64
	for i, run := range spec.Runs {
		l, output := spec.Learners[run.Learner], states[i].Output
		entry := Run{Name: run.Name, Learner: l.Name, Strategy: run.Strategy, Subset: run.Subset, Params: l.Params, Failed: output == nil}
		if run.Mixed != "" {
			entry.Learner, entry.Params = run.Mixed, map[string]any{}
		}
		if states[i].Stopped {
			entry.Stopped = "time"
		}
		if output != nil {
			text, err := blobs.Get(ctx, output.Figures)
			if err != nil {
				return nil, nil, err
			}
			stored, err := versioned.Decode[Stored](text, Format)
			if err != nil {
				return nil, nil, fmt.Errorf("the figures of %s: %w", run.Name, err)
			}
			all[i], entry.Findings, r.Baseline = stored, &stored.Findings, &stored.Baseline
			entry.Stability = newStability(spec, run, entry.Trials)
			if score := entry.Validation.Of(spec.Metric); r.Best == "" || metric.Named(spec.Metric).Better(score, bestScore) {
				r.Best, bestScore = run.Name, score
			}
		}
		r.Runs = append(r.Runs, entry)
	}
	r.judge(all)
	return r, newDetails(spec, all), nil
}

// Write puts the models and the details in dir and then result.json, each whole or not at all.
func Write(ctx context.Context, dir string, spec *job.Spec, states []job.RunState, blobs blob.Getter) (*Result, error) {
	r, details, err := Assemble(ctx, spec, states, blobs)
	if err != nil {
		return nil, err
	}
	folder, err := storage.Open(dir)
	if err != nil {
		return nil, err
	}
	put := func(name string, data []byte) error {
		return folder.Put(ctx, name, bytes.NewReader(data), int64(len(data)))
	}
	var models errgroup.Group
	models.SetLimit(parallelModels)
	for i, state := range states {
		if state.Output == nil {
			continue
		}
		models.Go(func() error {
			model, err := blobs.Get(ctx, state.Output.Model)
			if err != nil {
				return err
			}
			return put(r.ModelFile(i), model)
		})
	}
	if err := models.Wait(); err != nil {
		return nil, err
	}
	text, err := json.Marshal(details)
	if err != nil {
		return nil, err
	}
	if err := put(DetailsFile, append(text, '\n')); err != nil {
		return nil, err
	}
	if text, err = json.MarshalIndent(r, "", "  "); err != nil {
		return nil, err
	}
	return r, put(File, append(text, '\n'))
}

// Load reads the result in dir.
func Load(dir string) (*Result, error) {
	r, err := load[Result](filepath.Join(dir, File))
	if err == nil && !metric.Exists(r.Metric) {
		return nil, fmt.Errorf("%s has the metric %q, which this Tandem lacks: use the release that wrote it", dir, r.Metric)
	}
	return r, err
}

// LoadDetails reads the details in dir.
func LoadDetails(dir string) (*Details, error) { return load[Details](filepath.Join(dir, DetailsFile)) }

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
