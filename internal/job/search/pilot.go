package search

import "slices"

// A Pilot is one lane of a nested search that goes by itself, to show what the search will cost. It is never stored.
type Pilot struct {
	nested Nested
	lane   lane
}

// Pilots starts a lane for each searcher. Where folds can be withheld, it withholds the middle one,
// which matters in a split by time.
func (n Nested) Pilots() (pilots []Pilot) {
	fold := (len(n.Space.Split.Withholdings()) + 1) / 2
	for searcher := range n.searchers() {
		pilots = append(pilots, Pilot{n, n.settle(lane{Searcher: searcher, Fold: fold})})
	}
	return pilots
}

func (Pilot) kind() string { return "pilot" }

// Asks implements Search.
func (p Pilot) Asks() []Ask { return p.nested.asksOf(p.lane) }

// Finished implements Search.
func (p Pilot) Finished() bool { return p.lane.ended() }

// Tell implements Search.
func (p Pilot) Tell(id ID, answer Answer) Search {
	if slices.Contains(p.lane.Asking, id) {
		p.lane = p.nested.settle(p.nested.tell(p.lane, id, answer))
	}
	return p
}

// Outcome implements Search.
func (p Pilot) Outcome() Outcome {
	if p.lane.Search == nil {
		return Outcome{}
	}
	return p.lane.Search.Outcome()
}

// Lanes returns how many times the pilot's work its searcher does in the whole search.
func (p Pilot) Lanes() float64 {
	n := p.nested
	if p.lane.Fold == 0 {
		return 1
	}
	// Floating doubles the work of a lane on all folds. The first searcher always has one, and another if it wins.
	work := 2 * n.Space.Split.trainedFolds()
	if p.lane.Searcher > 0 {
		work /= float64(n.searchers())
	}
	for _, w := range n.Space.Split.Withholdings() {
		work += w.Search.trainedFolds()
	}
	return work / n.spaceOf(p.lane).Split.trainedFolds()
}

// trainedFolds adds up the folds that a split's frames train on. In a split by time the first period is one too.
func (s Split) trainedFolds() (folds float64) {
	for _, frame := range s.Frames() {
		if s.Kind == Forward {
			folds++
		}
		for fold := range s.Folds {
			if frame.Train.HasPart(FirstFoldPart + fold) {
				folds++
			}
		}
	}
	return folds
}
