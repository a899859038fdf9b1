package search

// Fixed is no search at all: it scores every group of its space, once.
type Fixed struct {
	Space  Space `json:"space"`
	Scored *Move `json:"scored,omitempty"`
}

func startFixed(s Setup) Search { return Fixed{Space: s.Space} }

func (Fixed) kind() string { return "fixed" }

// Asks implements Search.
func (f Fixed) Asks() []Ask {
	if f.Scored != nil {
		return nil
	}
	ask := Ask{Split: f.Space.Split, Metric: f.Space.Metric}
	for _, view := range f.Space.Views {
		ask.Sides = append(ask.Sides, Side{Learner: view.Learner, Base: view.Groups})
	}
	return []Ask{ask}
}

// Finished implements Search.
func (f Fixed) Finished() bool { return f.Scored != nil }

// Tell implements Search.
func (f Fixed) Tell(id ID, answer Answer) Search {
	if f.Scored == nil && f.Asks()[0].ID() == id {
		f.Scored = &answer.Best[0]
	}
	return f
}

// Outcome implements Search.
func (f Fixed) Outcome() Outcome {
	var outcome Outcome
	for _, view := range f.Space.Views {
		outcome.Selected = append(outcome.Selected, view.Groups)
	}
	if f.Scored != nil {
		outcome.Score = f.Scored.Score
		outcome.Alpha = f.Scored.Alpha
	}
	return outcome
}
