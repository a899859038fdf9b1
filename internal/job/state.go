package job

import (
	"encoding/json"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A RunState is all that has been decided about one run. It is an immutable value that
// survives JSON. A run asks until its search ends, then waits for its output.
type RunState struct {
	Search search.Stored `json:"search"`
	Output *Output       `json:"output,omitempty"`
	// Stopped says that the time budget cut the search short.
	Stopped bool `json:"stopped,omitempty"`
	// Failure says why the run was given up.
	Failure string `json:"failure,omitempty"`
}

// An Output is what finishing a run stores.
type Output struct {
	Figures blob.Ref `json:"figures"`
	Model   blob.Ref `json:"model"`
	// Sizes is a model.Archive, if the run has models of other sizes.
	Sizes blob.Ref `json:"sizes,omitzero"`
}

// Start returns the first state of each run.
func (s *Spec) Start() []RunState {
	states := make([]RunState, len(s.Runs))
	for i, run := range s.Runs {
		var trials search.Trials
		for trial := range s.Trials {
			trials.Searches = append(trials.Searches, search.Stored{Search: s.NewSearch(run, trial)})
		}
		states[i].Search = search.Stored{Search: trials}
	}
	return states
}

// StartBytes estimates the size of what Start builds, as JSON. It builds one search of each run, not one per trial.
func (s *Spec) StartBytes() int64 {
	largest, experts := 0, 0
	for i, trial := range s.Trials {
		if count := trial.scoredCategories(); count > experts {
			largest = i
			experts = count
		}
	}
	var size int64
	for _, run := range s.Runs {
		text, _ := json.Marshal(search.Stored{Search: s.NewSearch(run, largest)}) // every search survives JSON
		size += int64(len(text))
		if run.Method().Experts {
			const bytesPerGroup = 6 // each expert's first ask lists them all, to be digested
			size += int64(experts) * int64(len(run.Views[0].Groups)) * bytesPerGroup
		}
	}
	return size * int64(len(s.Trials))
}

func (t Trial) scoredCategories() int {
	count := 0
	for _, rows := range t.CategoryRows {
		if rows > 0 {
			count++
		}
	}
	return count
}

// NewSearch returns a run's search in one trial, before its first answer.
func (s *Spec) NewSearch(run Run, trial int) search.Search {
	strategy, rows := run.Method(), s.Trials[trial]
	setup := search.Setup{
		Space: search.Space{Split: s.Validation(trial), Views: run.views(), Metric: s.Metric, Rows: rows.ValidationRows},
		Rules: s.Rules, Sources: rows.Sources, CategoryRows: rows.CategoryRows,
	}
	setup.Rules.Backward = strategy.Backward
	if s.MaxCost > 0 {
		setup.Space.Prices = s.Prices
	}
	if s.Scorer != nil {
		return search.Scored{Floating: search.NewFloating(setup.Space, setup.Rules), Rules: s.Scorer.Rules}
	}
	setup.Rules.Plateau = s.plateauMetric(run)
	if run.Nesting != nil {
		return search.NewNested(strategy, setup, *run.Nesting)
	}
	return strategy.Start(setup)
}

// plateauMetric returns search.Rules.Plateau. A plan that names its floating rule has none. Neither has a job that was
// submitted under numerics 1, whose answers must still be those to its first asks when the log is replayed.
func (s *Spec) plateauMetric(run Run) string {
	named := s.ToTheLetter || s.Pudil && run.Nesting == nil
	if named || s.FirstNumerics() < 2 || !s.Scoring().Counts {
		return ""
	}
	return metric.LogLoss
}

func (r Run) views() (views []search.View) {
	for _, view := range r.Views {
		views = append(views, view.View)
	}
	return views
}

// Ended reports whether the run has its output or has failed.
func (r RunState) Ended() bool { return r.Output != nil || r.Failure != "" }

// Asks lists the run's open asks. If there are none and it has not ended, it is ready to finish.
func (r RunState) Asks() []search.Ask {
	if r.Ended() || r.Stopped {
		return nil
	}
	return r.Search.Asks()
}

// Tell returns the state after an answer, which must list a move. Telling it twice is harmless.
func (r RunState) Tell(id search.ID, answer search.Answer) RunState {
	r.Search = search.Stored{Search: r.Search.Tell(id, answer)}
	return r
}

// Stop ends the search with what it has found so far. One that has ended stays as it is.
func (r RunState) Stop() RunState {
	r.Stopped = r.Stopped || !r.Ended() && !r.Search.Finished()
	return r
}

// Brief returns the state without what the search needs to go on, for showing its progress.
func (r RunState) Brief() RunState {
	r.Search = search.Stored{Search: search.Summary(r.Search.Outcome())}
	return r
}
