// Package scored makes a job whose subsets are scored by the submitter's own code. It takes a request from
// the Python package where other jobs take a plan and a table.
package scored

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// plugin is the one that scores on a cluster.
const plugin = "sklearn"

// A request is one line of JSON. The problem's bytes follow it, and then the table of Rater.
type request struct {
	Groups   []job.Group `json:"groups"`
	Keep     []int       `json:"keep"`
	Backward bool        `json:"backward"`
	Floating bool        `json:"floating"`
	// Size is the number of groups at which the search ends.
	Size  int                `json:"size"`
	Rules search.ScoredRules `json:"rules"`
	// ProblemBytes is 0 if the caller itself scores.
	ProblemBytes int `json:"problem_bytes"`
	// PluginParams are those of the learner that scores on a cluster.
	PluginParams map[string]any `json:"plugin_params"`
	Rater        *rater         `json:"rater"`
}

// A rater is the built-in learner that serves as a twin, or else ranks for a shortlist.
type rater struct {
	Type      string         `json:"type"`
	Params    map[string]any `json:"params"`
	Metric    string         `json:"metric"`
	Positive  *int           `json:"positive"`
	Twin      *job.Twin      `json:"twin"`
	Shortlist int            `json:"shortlist"`
	Table     shape          `json:"table"`
}

// Read reads a request, and stores the job's data.
func Read(ctx context.Context, in *bufio.Reader, blobs blob.Store, threads int) (*job.Spec, error) {
	line, err := in.ReadBytes('\n')
	if err != nil {
		return nil, fmt.Errorf("reading the request: %w", err)
	}
	var r request
	if err := json.Unmarshal(line, &r); err != nil {
		return nil, fmt.Errorf("reading the request: %w", err)
	}
	spec := r.spec()
	spec.Scorer.Problem, err = readProblem(ctx, in, blobs, r.ProblemBytes)
	if err != nil {
		return nil, err
	}
	// Every job has prepared data. Without a rater it is one row, which nothing reads.
	data := &dataset.Dataset{Header: dataset.Header{Regression: true}, Rows: dataset.Rows{Labels: []int32{0}}}
	if r.Rater != nil {
		data, err = r.Rater.Table.read(in)
		if err != nil {
			return nil, fmt.Errorf("reading the table: %w", err)
		}
		if err := r.Rater.addTo(spec, data); err != nil {
			return nil, err
		}
	}
	spec.Data, err = dataset.Write(ctx, blobs, data, threads)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	return job.ParseSpec(text) // which checks it
}

func readProblem(ctx context.Context, in io.Reader, blobs blob.Store, size int) (blob.Ref, error) {
	problem := make([]byte, max(size, 0))
	if _, err := io.ReadFull(in, problem); err != nil {
		return blob.Ref{}, fmt.Errorf("reading the problem: %w", err)
	}
	return blobs.Put(ctx, blob.Data, problem)
}

func (r request) spec() *job.Spec {
	view := job.View{View: search.View{Learner: job.ScoringLearner, Keep: r.Keep}}
	for group := range r.Groups {
		view.Groups = append(view.Groups, group)
	}
	rules := search.Rules{Patience: search.Endless, Pudil: true, Strict: true, Straight: !r.Floating}
	strategy := search.SFFS
	if r.Backward {
		strategy = search.SBFS
		rules.MinGroups = r.Size
	} else {
		rules.MaxGroups = r.Size
	}
	return &job.Spec{
		Format: job.Format, Numerics: job.Numerics, Name: "selection", Classes: 1, Metric: metric.R2, Rules: rules,
		Groups:   r.Groups,
		Learners: []job.Learner{{Name: plugin, Type: "plugin", Plugin: plugin, Params: r.PluginParams}},
		Runs:     []job.Run{{Name: plugin + "/" + strategy, Strategy: strategy, Views: []job.View{view}}},
		Trials:   []job.Trial{{Folds: 1, ValidationRows: 1}},
		Scorer:   &job.Scorer{Rules: r.Rules},
	}
}

// addTo makes each of the caller's splits a shuffle with one fold, so they need not be a partition of the rows.
func (r *rater) addTo(spec *job.Spec, data *dataset.Dataset) error {
	learner, err := learn.Resolve(r.Type, r.Type, r.Params)
	if err != nil {
		return err
	}
	spec.Learners = append(spec.Learners, learner)
	spec.Classes = data.Header.Outputs()
	spec.Metric = r.Metric
	spec.Positive = r.Positive
	spec.Scorer.Twin = r.Twin
	spec.Split.ValidationRepeats = len(data.Rows.Partitions)

	view := &spec.Runs[0].Views[0]
	view.Shortlist = r.Shortlist
	view.Approximate = r.Shortlist > 0

	trial := job.Trial{Folds: 1, TrainRows: len(data.Rows.Labels)}
	for _, parts := range data.Rows.Partitions {
		trial.TrainRows = min(trial.TrainRows, count(parts, search.TrainPart))
		trial.ValidationRows += count(parts, search.FirstFoldPart)
	}
	spec.Trials[0] = trial
	return nil
}

func count(parts []uint16, part uint16) (rows int) {
	for _, own := range parts {
		if own == part {
			rows++
		}
	}
	return rows
}
