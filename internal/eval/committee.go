package eval

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/learner"
)

// A committee is the models that a search has chosen in one trial: one per view, and its experts.
type committee struct {
	*session
	run   job.Run
	trial int
	found search.Outcome
}

// A poll is how a committee's views voted on some rows of the table.
type poll struct {
	rows, labels []int32
	ballots      []metric.Posterior
	alpha        int
}

// cardOf pools the rows of some polls.
func (s *session) cardOf(polls ...poll) *metric.Predictions {
	card := s.newCard()
	for _, p := range polls {
		card.Add(p.labels, p.ballots, p.alpha)
	}
	return card
}

func (c committee) validationFrames() []search.Frame { return c.spec.ValidationFrames(c.trial) }

// testFrames is empty if the trial has no test rows.
func (c committee) testFrames() []search.Frame {
	if c.spec.Trials[c.trial].TestRows == 0 {
		return nil
	}
	return []search.Frame{c.spec.TestFrame(c.trial)}
}

// A predictor returns the probabilities that a learner, trained on some groups, gives the frames' scored rows.
type predictor func(frames []search.Frame, learner int, groups []int) ([]float64, error)

// predict is the predictor that the search itself used.
func (s *session) predict(frames []search.Frame, learner int, groups []int) ([]float64, error) {
	if len(frames) == 0 {
		return nil, nil
	}
	v, err := s.newValidator(frames, learner, nil)
	if err != nil {
		return nil, err
	}
	return v.probabilities(groups)
}

// poll has each view, and then each expert, classify the scored rows of some frames.
func (c committee) poll(frames []search.Frame, predict predictor) (poll, error) {
	p := poll{alpha: c.found.Alpha}
	for _, of := range frames {
		f := c.frame(of, job.Learner{})
		p.rows, p.labels = append(p.rows, f.score...), append(p.labels, f.labels...)
	}
	for side, view := range c.run.Views {
		probabilities, err := predict(frames, view.Learner, c.found.Selected[side])
		if err != nil {
			return p, err
		}
		for _, expert := range c.found.Experts {
			own, err := predict(trainingOn(frames, expert.Sources(c.spec.Trials[c.trial].Sources)), view.Learner, expert.Selected)
			if err != nil {
				return p, err
			}
			for i, row := range p.rows {
				if c.categoryOf(row) == expert.Category {
					copy(probabilities[i*c.classes():], own[i*c.classes():][:c.classes()])
				}
			}
		}
		p.ballots = append(p.ballots, metric.NewPosterior(probabilities, p.labels, c.classes()))
	}
	return p, nil
}

// save trains the models that outlive the job, and polls them on the trial's test rows.
func (c committee) save() (*model.Saved, poll, error) {
	var trained []model.View
	test, err := c.poll([]search.Frame{c.spec.TestFrame(c.trial)}, func(frames []search.Frame, learner int, groups []int) ([]float64, error) {
		probabilities, view, err := c.train(frames[0], learner, groups)
		trained = append(trained, view)
		return probabilities, err
	})
	if err != nil {
		return nil, test, err
	}
	views := len(c.run.Views)
	saved := &model.Saved{Format: model.Format, Run: c.run.Name, Header: c.manifest.Header, Alpha: c.found.Alpha, Views: trained[:views]}
	for i, expert := range c.found.Experts {
		saved.Experts = append(saved.Experts, model.Expert{Category: c.manifest.Header.Categories[expert.Category], View: trained[views+i]})
	}
	return saved, test, nil
}

// train returns one model's probabilities of a frame's scored rows, and its saved form.
func (s *session) train(of search.Frame, which int, groups []int) ([]float64, model.View, error) {
	view := model.View{Learner: s.spec.Learners[which]}
	l, err := learn.Build(view.Learner, s.plugins)
	if err != nil {
		return nil, view, err
	}
	f := s.frame(of, view.Learner)
	t := s.newTrainer(f, l, nil)
	t.stored = s.gramsOf(which, of)
	trained, err := t.fit(t.scratch, s.columnsOf(groups))
	defer learner.Recycle(trained)
	if err != nil {
		return nil, view, s.blame(err, which, groups)
	}
	s.counts.Fits++
	for _, index := range s.columnsOf(groups) {
		column, err := s.column(index)
		if err != nil {
			return nil, view, err
		}
		view.Columns = append(view.Columns, model.FitEncoder(column, f.encode, f.scale).Encoding())
	}
	err = view.SetModel(trained)
	return t.scratch, view, err
}

// groups lists what any of the models has selected, with repeats.
func (c committee) groups() []int {
	groups := slices.Concat(c.found.Selected...)
	for _, expert := range c.found.Experts {
		groups = append(groups, expert.Selected...)
	}
	return groups
}

// trainingOn returns the frames with their training rows narrowed to some categories.
func trainingOn(frames []search.Frame, categories []int) []search.Frame {
	frames = slices.Clone(frames)
	for i := range frames {
		frames[i].Train.Categories = categories
	}
	return frames
}
