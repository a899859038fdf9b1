// Package model holds a run's saved model, and predicts by it after the job has ended.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

// Format is the version of a saved model.
const Format = 1

// Saved is a run's final model. It is stored as JSON and needs nothing else of its job.
type Saved struct {
	Format int    `json:"format"`
	Run    string `json:"run"`
	dataset.Header
	// Alpha is the first of two views' weight in hundredths.
	Alpha int    `json:"alpha"`
	Views []View `json:"views"`
	// Vote takes the place of Alpha among three or more views.
	Vote *search.Vote `json:"vote,omitempty"`
	// Experts serve the rows of their categories in place of Views.
	Experts []Expert `json:"experts,omitempty"`
	// CategoryProfile describes the category column, if there are experts.
	CategoryProfile *Profile `json:"category_profile,omitempty"`
	// Names lists all of the job's columns if some had their names from their positions in the file.
	Names []string `json:"names,omitempty"`
}

// An Expert is the model of one value of the category column.
type Expert struct {
	Category string `json:"category"`
	View
}

// A View is one learner trained on some columns.
type View struct {
	Learner job.Learner `json:"learner"`
	Columns []Column    `json:"columns"`
	Weights []byte      `json:"weights"`
	// Priors says that there was nothing to learn from, so that Weights holds the class frequencies or the mean.
	Priors bool `json:"priors,omitempty"`
}

// A Column is one that a view reads.
type Column struct {
	encode.Encoding
	// Profile is nil in the models of the first release.
	Profile *Profile `json:"profile,omitempty"`
}

// Describe notes what the model must know of its job's table beyond the views' own columns.
func (s *Saved) Describe(manifest *dataset.Manifest, rows *dataset.Rows) error {
	if len(s.Experts) > 0 {
		categories := make([]string, len(rows.Categories))
		for row, code := range rows.Categories {
			if code >= 0 {
				categories[row] = s.Categories[code]
			}
		}
		s.CategoryProfile = NewProfile(table.NewTexts(s.Category, categories), numeric.Sequence(nil, len(categories)))
	}
	if s.Source == nil {
		return nil
	}
	var source struct{ Files []table.Settings }
	if err := json.Unmarshal(s.Source, &source); err != nil {
		return err
	}
	if slices.ContainsFunc(source.Files, func(f table.Settings) bool { return f.Header < 0 || len(f.Rename) > 0 }) {
		for _, column := range manifest.Columns {
			s.Names = append(s.Names, column.Name)
		}
	}
	return nil
}

// Parse decodes a saved model.
func Parse(text []byte) (*Saved, error) {
	s, err := versioned.Decode[Saved](text, Format)
	if err != nil {
		return nil, fmt.Errorf("the model cannot be read: %w", err)
	}
	if (len(s.Classes) < 2) != s.Regression || !s.weighsItsViews() {
		return nil, errors.New("the model is damaged: it needs two classes or a target, and views with weights from 0 to 1")
	}
	for _, view := range s.allViews() {
		if err := view.Learner.Tree.Check(s.Outputs()); err != nil {
			return nil, fmt.Errorf("the model is damaged: %w", err)
		}
		for _, column := range view.Columns {
			if column.Divisors != nil && len(column.Divisors) != max(len(column.Keys), 1) {
				return nil, fmt.Errorf("the model is damaged: the scaling of %q does not fit its features", column.Name)
			}
		}
	}
	return s, nil
}

func (s *Saved) weighsItsViews() bool {
	if s.Vote != nil {
		return s.Vote.Fits(len(s.Views))
	}
	return 1 <= len(s.Views) && len(s.Views) <= 2 && 0 <= s.Alpha && s.Alpha <= vote.Steps
}

func (s *Saved) allViews() []View {
	views := slices.Clone(s.Views)
	for _, expert := range s.Experts {
		views = append(views, expert.View)
	}
	return views
}
