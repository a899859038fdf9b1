package eval

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// describe puts the run's outcome in names.
func (e *ending) describe() (findings result.Findings, err error) {
	run, outcome := e.run, e.found
	findings = result.Findings{
		Selected: result.Names(e.spec, slices.Concat(outcome.Selected...)), Alpha: result.Alpha(run, outcome.Alpha),
		Trials: e.trials, Unconverged: e.unconverged,
	}
	if findings.Missing, err = e.countMissing(e.groups()); err != nil {
		return findings, err
	}
	if run.Method().Experts {
		findings.Experts = e.describeExperts(outcome.Experts)
		return findings, nil
	}
	findings.Steps = result.NewSteps(e.spec, run, outcome.Steps)
	for _, record := range outcome.Sizes {
		findings.Sizes = append(findings.Sizes, result.NewMove(e.spec, run, slices.Concat(record.Selected...), record.Alpha, record.Score))
	}
	if len(run.Views) == 1 {
		return findings, nil
	}
	for side, view := range run.Views {
		l := e.spec.Learners[view.Learner]
		findings.Views = append(findings.Views, result.View{Name: view.Name, Learner: l.Name, Params: l.Params, Selected: result.Names(e.spec, outcome.Selected[side])})
	}
	return findings, e.addViewScores(findings.Steps)
}

func (s *session) describeExperts(experts []search.Expert) []result.Expert {
	categories := s.manifest.Header.Categories
	described := make([]result.Expert, len(experts))
	for i, e := range experts {
		described[i] = result.Expert{Category: categories[e.Category], Dropped: []string{}, Selected: result.Names(s.spec, e.Selected), Score: s.metric.Value(e.Score, e.Rows), Rows: e.Rows}
		for _, category := range e.Dropped {
			described[i].Dropped = append(described[i].Dropped, categories[category])
		}
	}
	return described
}

// addViewScores gives each step the score of each view alone.
func (e *ending) addViewScores(steps []result.Step) error {
	r, card := e.retrace(e.validationFrames(), e.validation), e.newCard()
	for i := range steps {
		p, err := r.after(i)
		if err != nil {
			return err
		}
		for side := range p.ballots {
			card.Reset()
			card.Add(p.labels, p.ballots[side:side+1], 0)
			steps[i].ViewScores = append(steps[i].ViewScores, e.metric.Of(card))
		}
	}
	return nil
}
