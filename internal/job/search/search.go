// Package search holds the selection strategies as pure state machines. A search asks
// for scores and is told answers; it never sees a matrix, a worker or a clock.
package search

import (
	"encoding/json"
	"fmt"
)

// A Search is an immutable value, so a snapshot may be written while the job moves on.
type Search interface {
	// Asks lists the open asks.
	Asks() []Ask
	// Finished reports whether there are none, without building them.
	Finished() bool
	// Tell returns the search after an answer. An answer to no open ask changes nothing.
	Tell(id ID, answer Answer) Search
	// Outcome returns what the search has found so far.
	Outcome() Outcome

	kind() string
}

// An Outcome is a selection and the way to it.
type Outcome struct {
	// Selected lists each side's groups in order of their latest addition.
	Selected [][]int `json:"selected"`
	Alpha    int     `json:"alpha,omitempty"`
	Score    int64   `json:"score"`
	Steps    []Step  `json:"steps,omitempty"`
	// Sizes holds the best selection of each size, under Pudil's rule.
	Sizes []Record `json:"sizes,omitempty"`
	// Experts serve their categories' rows in place of Selected.
	Experts []Expert `json:"experts,omitempty"`
	// Trials holds the outcomes of the searches that were run only for their test figures.
	Trials []Outcome `json:"trials,omitempty"`
}

// A Step is a move that was taken, and the moves that came closest to it.
type Step struct {
	Move
	Remove    bool   `json:"remove,omitempty"`
	RunnersUp []Move `json:"runners_up,omitempty"`
}

// Apply returns the selection after the step.
func (s Step) Apply(selected [][]int) [][]int {
	next := make([][]int, len(selected))
	for side, groups := range selected {
		next[side] = toggle(groups, s.Groups[side])
	}
	return next
}

// Stored wraps a search so that it keeps its kind through JSON.
type Stored struct{ Search }

type envelope[State any] struct {
	Kind  string `json:"kind"`
	State State  `json:"state"`
}

var decoders = map[string]func([]byte) (Search, error){
	Floating{}.kind(): decode[Floating],
	Fixed{}.kind():    decode[Fixed],
	Transfer{}.kind(): decode[Transfer],
	Summary{}.kind():  decode[Summary],
	Trials{}.kind():   decode[Trials],
}

func decode[S Search](state []byte) (Search, error) {
	var s S
	err := json.Unmarshal(state, &s)
	return s, err
}

// MarshalJSON implements json.Marshaler.
func (s Stored) MarshalJSON() ([]byte, error) {
	return json.Marshal(envelope[Search]{s.kind(), s.Search})
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stored) UnmarshalJSON(data []byte) error {
	var e envelope[json.RawMessage]
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	decode, ok := decoders[e.Kind]
	if !ok {
		return fmt.Errorf("unknown kind of search %q: a newer Tandem wrote it", e.Kind)
	}
	var err error
	s.Search, err = decode(e.State)
	return err
}
